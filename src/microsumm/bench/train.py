"""Train a supervised ensemble on events that have reference summaries."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from microsumm.bench.dataset import Event, read_dataset
from microsumm.corpus import Corpus
from microsumm.ensembles.model import is_model
from microsumm.ensembles.supervised import Example, Supervised, Trained
from microsumm.errors import OptionError
from microsumm.methods import Budget
from microsumm.metrics.rouge import Scorer
from microsumm.output import check_output
from microsumm.pipeline.request import Request
from microsumm.progress import track
from microsumm.read.options import ReadOptions


def train(
    dataset: str | PathLike[str],
    method: str | Supervised = "learn2summ",
    output: str | PathLike[str] | None = None,
    *,
    k: int | None = None,
    words: int | None = None,
    seed: int = 0,
    keep_copies: bool = False,
    **options: Any,
) -> Trained:
    """Learn from a data set. The result can be given to `summarize` as its `method`.

    Args:
        dataset: a folder of events with their references.
        method: "learn2summ" or "weighted-voting".
        output: where to save the model, for the method's `model` option.
        k: posts in each base summary; those of the event's longest reference unless given.
        words: the most words in each base summary, instead of `k`.
        seed: the same data set and seed give the same model.
        keep_copies: do not merge reposts and other copies.
        options: the method's options, and reading options such as `text_column`.
    """
    reading = ReadOptions.popped_from(options)
    options = options.pop("options", {}) | options
    request = Request(k=k, words=words, method=method, options=options, seed=seed)
    learner = request.summarizer
    if not isinstance(learner, Supervised):
        raise OptionError(
            f"{request.method_name} learns nothing. Train learn2summ or weighted-voting."
        )
    if learner.model:
        raise OptionError("Training starts afresh and takes no model; name the new one as output.")
    if output is not None:
        # A model may be kept in its data set's folder, and replaced there.
        check_output(Path(output), [] if is_model(Path(output)) else [Path(dataset)])
    events = read_dataset(dataset, reading)
    trained = learner.fit(examples(events, request, keep_copies=keep_copies), seed)
    if output is not None:
        trained.save(output)
    return trained


def examples(
    events: Iterable[Event], request: Request, *, keep_copies: bool, yardstick: str = "standard"
) -> list[Example]:
    """Each at the requested length, or else at that of its references."""
    return [
        Example(
            event.name,
            Corpus.from_posts(event.posts.frame, keep_copies=keep_copies),
            request.budget if request.k or request.words else Budget(event.length),
            Scorer(event.references, yardstick),
        )
        for event in track(events, "Preparing events")
    ]

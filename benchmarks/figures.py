"""How often key figures are right, and how long they take: python -m benchmarks.figures [TASK...]

score      the events that the model is fitted to, and the written cases
set-aside  the invented events and small cases set aside, which is only for a finished design
fit        fit the models to all other events, small cases and invented plots, and write them
cross      score those events, each by a model that was fitted without it
time       finding and settling, on synthetic posts and on posts that are nothing but counts

The first two go by whichever microsumm is on the path.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

import polars as pl

from benchmarks.events import Event, events, folds, invented_events, posts_in
from benchmarks.figure_labels import (
    SCORE_HEADER,
    Case,
    Shown,
    Verdict,
    event_cases,
    score_row,
    verdicts,
)
from benchmarks.figure_stories import posts_of, stories, written_cases
from benchmarks.harness import print_table, run_named, seconds
from microsumm.figures import find_claims, key_figures

if TYPE_CHECKING:
    from benchmarks.figure_fit import Example

_STORY_VERSIONS = 20


def _cases(event: Event) -> list[Case]:
    return list(event_cases(event, posts_in(event.path)))


def _fitted_events() -> dict[str, list[Event]]:
    """The errors on the public events that were set aside have been read, so they are no test."""
    return {"public": events(set_aside=None), "invented": invented_events()}


def shown_for(case: Case) -> list[Shown]:
    """Figures of the first release have no kind, place or unit."""
    return [
        Shown(
            getattr(figure, "kind", figure.label),
            getattr(figure, "place", None) or "",
            (getattr(figure, "unit", None) or "").strip("%"),
            figure.current.value,
        )
        for figure in key_figures(find_claims(case.posts), case.posts["text"])
    ]


def _judged(cases: Iterable[Case]) -> Iterator[Verdict]:
    return (verdict for case in cases for verdict in verdicts(case, shown_for(case)))


def _print_scores(groups: dict[str, Iterable[Verdict]]) -> None:
    rows = ([name, *score_row(judged)] for name, judged in groups.items())
    print_table(["cases", *SCORE_HEADER], rows)


def _judged_events(found: Iterable[Event]) -> Iterator[Verdict]:
    return _judged(case for event in found for case in _cases(event))


def score() -> None:
    groups = {name: _judged_events(found) for name, found in _fitted_events().items()}
    _print_scores(groups | {"written cases": _judged(written_cases("required"))})


def set_aside() -> None:
    events_aside = _judged_events(invented_events(set_aside=True))
    small = {name: _judged(written_cases(name)) for name in ("set-aside", "set-aside-hard")}
    _print_scores({"invented events": events_aside} | small)


@cache
def _examples(among: tuple[Event, ...]) -> dict[Event | None, list["Example"]]:
    """Each event's, as it is read by networks that have not seen it; under None, the small ones."""
    from benchmarks.figure_fit import event_examples, plot_examples
    from benchmarks.figure_reading import FOLDS, read_by

    examples: dict[Event | None, list[Example]] = {}
    for event in among:
        with read_by(folds(among, FOLDS)(event), among):
            examples[event] = list(event_examples(_cases(event)))
    with read_by(among, among):
        small = chain(stories(_STORY_VERSIONS), written_cases("fitted"))
        return examples | {None: list(plot_examples(small))}


@cache
def _fitted(training: tuple[Event, ...], among: tuple[Event, ...]) -> dict[str, Any]:
    from benchmarks import figure_fit

    return figure_fit.fit(chain(*(_examples(among)[event] for event in (None, *training))))


@contextmanager
def _settled_by(training: tuple[Event, ...], among: tuple[Event, ...]) -> Iterator[None]:
    from benchmarks.figure_reading import read_by
    from microsumm.figures.model import Model

    model = Model.from_json(_fitted(training, among))
    with read_by(training, among), patch("microsumm.figures.settle.shipped_model", lambda: model):
        yield


def fit() -> None:
    from benchmarks.figure_reading import write
    from microsumm.figures.model import MODEL_FILE

    every = tuple(chain(*_fitted_events().values()))
    write(every)
    MODEL_FILE.write_text(json.dumps(_fitted(every, every), separators=(",", ":")) + "\n", "utf-8")


def development_figures() -> AbstractContextManager[None]:
    """To score a digest or a brief on the public events set aside, which the shipped models saw."""
    development = (*events(), *invented_events())
    return _settled_by(development, development)


def cross() -> None:
    from benchmarks.figure_reading import FOLDS

    groups = _fitted_events()
    every = tuple(chain(*groups.values()))
    judged: dict[Event, list[Verdict]] = {}
    for event in every:
        with _settled_by(folds(every, FOLDS)(event), every):
            judged[event] = list(_judged_events([event]))
    totals = {name: chain(*map(judged.__getitem__, found)) for name, found in groups.items()}
    _print_scores({event.name: judged[event] for event in every} | totals)


def _timing_row(name: str, posts: pl.DataFrame) -> list[str]:
    claims = find_claims(posts)
    finding = seconds(lambda: find_claims(posts))
    settling = seconds(lambda: key_figures(claims, posts["text"]))
    return [name, f"{len(claims):,}", f"{finding:.3f}", f"{settling:.3f}"]


def time() -> None:
    from benchmarks.synthetic import synthetic_files

    inputs = {f"{n:,} posts": posts_in(synthetic_files(n)) for n in (2_000, 100_000, 1_000_000)}
    for counts in (3_000, 30_000):
        text = ", ".join(f"{n} dead in Harbury" for n in range(2, counts))
        texts = [f"{opening} {text}" for opening in ("Flood:", "Latest:", "Police say")]
        inputs[f"3 posts of {counts:,} counts"] = posts_of(texts, timed=True)
    header = ["input", "claims", "finding (s)", "settling (s)"]
    print_table(header, (_timing_row(*named) for named in inputs.items()))


if __name__ == "__main__":
    run_named(score, set_aside, fit, cross, time, default="score")

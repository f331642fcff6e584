"""Run several methods on a file or a data set, side by side."""

from collections.abc import Iterable
from itertools import product
from os import PathLike
from os.path import isdir
from pathlib import Path
from typing import Any

import numpy as np

from microsumm.bench import findings
from microsumm.bench.dataset import Event, check_no_references, is_dataset, read_dataset
from microsumm.bench.entrants import Entrants, entrants
from microsumm.bench.evaluate import Written, reference_lines
from microsumm.bench.held_out import without_leaks
from microsumm.bench.report import Report
from microsumm.bench.train import examples
from microsumm.bench.trials import Trial, try_method
from microsumm.corpus import Corpus
from microsumm.errors import OptionError
from microsumm.methods import Budget, Method
from microsumm.metrics.rouge import signature
from microsumm.pipeline.request import Request
from microsumm.progress import track
from microsumm.read.options import ReadOptions
from microsumm.read.sources import read_posts


def compare(
    posts: Any,
    methods: Entrants | None = None,
    *,
    references: "Written | Iterable[Written] | None" = None,
    k: int | None = None,
    words: int | None = None,
    seed: int = 0,
    keep_copies: bool = False,
    yardstick: str = "standard",
    **options: Any,
) -> Report:
    """Lengths, times and overlaps and, where there are references, scores and significance.

    Args:
        posts: a data set's folder, or whatever `summarize` takes.
        methods: names such as "lsa" or "engraphsumm:similarity=text", `Method` objects, or a
            dict of these by label. The others are tested against the first.
        references: reference summaries of the posts, as for `evaluate`.
        k: how many posts; those of the longest reference, or else 20, unless given.
        words: the most words that a summary may have, instead of `k`.
        seed: the same input and seed give the same summaries.
        keep_copies: do not merge reposts and other copies.
        yardstick: as for `evaluate`.
        options: options for every method that has them, and reading options.
    """
    reading = ReadOptions.popped_from(options)
    chosen = entrants(methods, options.pop("options", {}) | options)
    request = Request(k=k, words=words, seed=seed, method=next(iter(chosen.values())))
    folder, notices = _folder(posts), []
    if folder and is_dataset(folder):
        if references is not None:
            raise OptionError(f"{folder} is a data set, which brings its own references.")
        events = read_dataset(folder, reading)
    else:
        if folder:
            check_no_references(folder)
        if folder and references is None:
            notices.append("The folder has no references, so all of its files were read as posts.")
        lines = () if references is None else tuple(reference_lines(references, reading))
        events = [Event("input", read_posts(posts, reading), lines)]
    notices += [notice for event in events for notice in event.posts.notices]
    if references is None and not events[0].references:
        corpus = Corpus.from_posts(events[0].posts.frame, keep_copies=keep_copies)
        trials = {
            label: [_timed(method, corpus, request.budget, seed)]
            for label, method in track(chosen.items(), "Comparing methods")
        }
        return findings.unscored(trials, notices)
    prepared = examples(events, request, keep_copies=keep_copies, yardstick=yardstick)
    fair, changes = without_leaks(chosen, prepared, seed)
    trials = {label: [] for label in fair}
    for label, place in track(list(product(fair, range(len(events)))), "Comparing methods"):
        example = prepared[place]
        trials[label].append(_timed(fair[label][place], example.corpus, example.budget, seed))
    signed = signature(yardstick, (len(event.references) for event in events))
    return findings.scored(trials, prepared, signed, [*notices, *changes])


def _folder(posts: Any) -> Path | None:
    if isinstance(posts, list | tuple) and len(posts) == 1 and isinstance(posts[0], PathLike):
        posts = posts[0]
    # Unlike Path.is_dir, os.path.isdir takes a post that is too long for a name.
    return Path(posts) if isinstance(posts, str | PathLike) and isdir(posts) else None  # noqa: PTH112


def _timed(method: Method, corpus: Corpus, budget: Budget, seed: int) -> Trial:
    """On a corpus that shares only the words, so that no method gains from another's work."""
    part = corpus.take(np.arange(len(corpus)))
    _ = part.stems
    return try_method(method, part, budget, seed)

"""Many more cases from the labelled events: any start of one, with any share of its posts.

The right value is the last of the figure's steps, in labels/figure-steps.toml, that they report.
"""

import math
import tomllib
import zlib
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from benchmarks.figure_labels import LABELS, Case, Truth
from microsumm.figures import find_claims
from microsumm.figures.questions import Question
from microsumm.figures.settle import open_questions

_ENDS = 10
_SHARES = (1, 0.5, 0.25, 0.1, 0.05)
_UNTIMED = 0.15  # Of the samples.
# The labels mostly take a count this close to the latest as equally right.
_CLOSE = 0.05
_WELL_SUPPORTED = 3  # Reports.


def thinned(cases: Sequence[Case]) -> Iterator[tuple[Question, Truth]]:
    """`cases` are one event's cut-offs. A figure without steps is left out, unless the labels
    never have it, so that any value is wrong."""
    whole = cases[-1]
    labelled = tomllib.loads((LABELS / "figure-steps.toml").read_text("utf-8")).get(whole.event, {})
    known = {(truth.kind, truth.place.lower()) for case in cases for truth in case.truths}
    for question in _samples(whole.posts, np.random.default_rng(zlib.crc32(whole.event.encode()))):
        kind, place = question.kind, question.place or ""
        steps = labelled.get(f"{kind} in {place}" if place else kind)
        if steps is not None or (kind, place.lower()) not in known:
            yield question, truth_of(question, steps or "")


def truth_of(question: Question, steps: str) -> Truth:
    told = question.reports.filter(as_read="stated")["value"].to_numpy()
    current: list[float] = []
    onset = 0
    for step in (list(map(float, step.split("/"))) for step in steps.split()):
        turns = np.flatnonzero(np.isin(told, step))
        # A count has not fallen to a value that was only told before it.
        if len(turns) and (turns[-1] > onset or max(step) > max(current, default=-1)):
            current, onset = step, turns[0]
    close = 0 if question.kind == "magnitude" else _CLOSE
    right = [[value * (1 - close), value * (1 + close)] for value in current]
    well_supported = np.isin(told, current).sum() >= _WELL_SUPPORTED
    return Truth(question.kind, question.place or "", "", right, well_supported)


def _samples(posts: pl.DataFrame, rng: np.random.Generator) -> Iterator[Question]:
    posts = posts.with_columns(index=pl.int_range(pl.len(), dtype=posts["index"].dtype))
    claims = find_claims(posts)
    for part in range(_ENDS):
        end = math.ceil(len(posts) * (part + rng.random()) / _ENDS)
        for share in _SHARES:
            sample = claims.filter(pl.col("index").is_in(np.flatnonzero(rng.random(end) < share)))
            if rng.random() < _UNTIMED:
                sample = sample.with_columns(time=pl.lit(None, claims["time"].dtype))
            yield from open_questions(sample, posts["text"].head(end))

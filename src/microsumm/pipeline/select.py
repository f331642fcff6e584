"""Choose rows for a request: its query, pinned and dropped posts, and timeline periods."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.relate import query_match, repeats
from microsumm.errors import OptionError
from microsumm.methods import Method, run
from microsumm.methods.run import renumber
from microsumm.pipeline.filters import require_times
from microsumm.pipeline.request import Request
from microsumm.progress import track
from microsumm.types import Ints, Mask, Selection

MOST_PERIODS = 2_000


def matching(corpus: Corpus, request: Request) -> Mask:
    """The posts that match the query, closely if enough do."""
    if not request.query:
        return np.ones(len(corpus), dtype=bool)
    match = query_match(corpus, request.query)
    for share in (1.0, 0.5, 0.0):
        allowed = (match >= share * match.max()) & (match > 0)
        if allowed.sum() >= 3 * request.budget.expected_posts(corpus):
            break
    return allowed


def candidates(corpus: Corpus, request: Request, dropped: Sequence[int]) -> Mask:
    if not (allowed := matching(corpus, request)).any():
        raise OptionError(f"No post has a word of the query {request.query!r}.")
    allowed[list(dropped)] = False
    return allowed


def choose(corpus: Corpus, request: Request, allowed: Mask, pinned: Sequence[int]) -> Selection:
    budget = request.budget
    left = budget.size - int(budget.costs(corpus)[list(pinned)].sum())
    if left < 0:
        raise OptionError("The pinned posts alone are longer than the summary may be.")
    selection = _choose_among(corpus, request, np.flatnonzero(allowed), pinned, left)
    return replace(
        selection,
        rows=[*pinned, *selection.rows],
        reasons=selection.reasons | dict.fromkeys(pinned, "Pinned."),
        front=tuple(replace(other, rows=(*pinned, *other.rows)) for other in selection.front),
    )


def choose_new(corpus: Corpus, request: Request, rows: Ints, shown: Sequence[int]) -> Selection:
    """The best of `rows` that do not repeat what the reader has been shown."""
    if not len(rows):
        return Selection([])
    part = corpus.take(np.r_[shown, rows].astype(np.int64), whole=corpus)
    new = rows[~repeats(part, range(len(shown)))[len(shown) :]]
    return _choose_among(corpus, request, new, shown, request.budget.size)


def periods(corpus: Corpus, allowed: Mask, period: timedelta) -> pl.DataFrame:
    """The `start` of each period that has posts, and their `rows`."""
    found = (
        corpus.posts.select(start=pl.col("time").dt.truncate(period))
        .with_row_index("rows")
        .filter(allowed)
        .drop_nulls()
        .group_by("start")
        .agg("rows")
        .sort("start")
    )
    if len(found) > MOST_PERIODS:
        raise OptionError(
            f"That makes {len(found):,} periods, and a timeline has at most {MOST_PERIODS:,}. "
            "Use a longer period, or since and until."
        )
    return found


def choose_timeline(
    corpus: Corpus, request: Request, allowed: Mask, period: timedelta
) -> dict[datetime, Selection]:
    require_times(corpus.posts, "timelines")
    shown: list[int] = []
    timeline = {}
    for start, rows in track(periods(corpus, allowed, period).rows(), "Summarizing periods"):
        worthy = _worth_reading(corpus, request.summarizer, np.array(rows))
        timeline[start] = choose_new(corpus, request, worthy, shown)
        shown += timeline[start].rows
    return timeline


def _worth_reading(corpus: Corpus, method: Method, rows: Ints) -> Ints:
    """A quiet period gets few lines rather than poor ones. A busy one has enough that are good."""
    busy = len(rows) > (method.limit() or len(rows))
    return rows if busy else rows[method.worth_reading(corpus.part(rows))]


def _choose_among(
    corpus: Corpus, request: Request, rows: Ints, known: Sequence[int], size: int
) -> Selection:
    if not len(rows):
        return Selection([])
    rows = np.union1d(rows, known).astype(np.int64)
    # A small part is a topic or a period, and what is common in it is what matters.
    whole = corpus if 2 * len(rows) > len(corpus) else None
    part = corpus if len(rows) == len(corpus) else corpus.part(rows, whole=whole)
    budget = replace(request.budget, size=size, known=tuple(np.searchsorted(rows, known).tolist()))
    rng = np.random.default_rng(request.seed)
    return renumber(run(request.summarizer, part, budget, rng), rows)

"""Choose rows for a request: its query, pinned posts, and timeline periods."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.repeats import repeats
from microsumm.corpus.search import query_match
from microsumm.errors import OptionError
from microsumm.findings import Findings
from microsumm.methods import run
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


def candidates(corpus: Corpus, request: Request) -> Mask:
    if not (allowed := matching(corpus, request)).any():
        raise OptionError(f"No post has a word of the query {request.query!r}.")
    return allowed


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


class Selector:
    """Runs a request's method, which is told what was found in the posts."""

    def __init__(self, findings: Findings, request: Request) -> None:
        self._corpus, self._request = findings.corpus, request
        self._method = request.summarizer.given(findings)

    def best(self, allowed: Mask, pinned: Sequence[int] = ()) -> Selection:
        budget = self._request.budget
        left = budget.size - int(budget.costs(self._corpus)[list(pinned)].sum())
        if left < 0:
            raise OptionError("The pinned posts alone are longer than the summary may be.")
        selection = self._among(np.flatnonzero(allowed), pinned, left)
        return replace(
            selection,
            rows=[*pinned, *selection.rows],
            reasons=selection.reasons | dict.fromkeys(pinned, "Pinned."),
            front=tuple(replace(other, rows=(*pinned, *other.rows)) for other in selection.front),
        )

    def news(self, rows: Ints, shown: Sequence[int]) -> Selection:
        """The best of `rows` that do not repeat what the reader has been shown."""
        if not len(rows):
            return Selection([])
        part = self._corpus.take(np.r_[shown, rows].astype(np.int64), whole=self._corpus)
        new = rows[~repeats(part, range(len(shown)))[len(shown) :]]
        return self._among(new, shown, self._request.budget.size)

    def timeline(self, allowed: Mask, period: timedelta) -> dict[datetime | None, Selection]:
        require_times(self._corpus.posts, "timelines")
        shown: list[int] = []
        timeline: dict[datetime | None, Selection] = {}
        found = periods(self._corpus, allowed, period)
        for start, rows in track(found.rows(), "Summarizing periods"):
            timeline[start] = self.news(self.worth_reading(np.array(rows)), shown)
            shown += timeline[start].rows
        return timeline

    def worth_reading(self, rows: Ints) -> Ints:
        """A quiet period gets few lines rather than poor ones. A busy one has enough good ones."""
        busy = len(rows) > (self._method.limit() or len(rows))
        return rows if busy else rows[self._method.worth_reading(self._corpus.take(rows))]

    def _among(self, rows: Ints, known: Sequence[int], size: int) -> Selection:
        if not len(rows):
            return Selection([])
        corpus, rows = self._corpus, np.union1d(rows, known).astype(np.int64)
        # A small part is a topic or a period, and what is common in it is what matters.
        whole = corpus if 2 * len(rows) > len(corpus) else None
        part = corpus if len(rows) == len(corpus) else corpus.take(rows, whole=whole)
        known = tuple(np.searchsorted(rows, known).tolist())
        budget = replace(self._request.budget, size=size, known=known)
        rng = np.random.default_rng(self._request.seed)
        return renumber(run(self._method, part, budget, rng), rows)

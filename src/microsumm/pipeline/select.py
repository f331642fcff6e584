"""Choose rows for a request: its query, pinned posts, and timeline periods."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.bag import nearest
from microsumm.corpus.repeats import repeats
from microsumm.corpus.search import search
from microsumm.errors import OptionError
from microsumm.findings import Findings
from microsumm.methods import Budget, run
from microsumm.methods.run import renumber
from microsumm.pipeline.filters import require_times
from microsumm.pipeline.request import Request
from microsumm.progress import track
from microsumm.types import Ints, Mask, Selection

MOST_PERIODS = 2_000
# To compare each period with all lines before it takes quadratic time, which shows from here on.
_ALL_LINES = 200
_LATEST_LINES, _LINES_FOR_A_POST = 10, 4


def matching(corpus: Corpus, request: Request) -> Mask:
    return corpus.derived(search, request.query or "").rows


def periods(corpus: Corpus, allowed: Mask, period: timedelta) -> pl.DataFrame:
    """The `start` of each period that has posts, and their `rows`.

    A post belongs to the period of its first copy.
    """
    found = (
        corpus.posts.select(start=pl.col("first_time").dt.truncate(period))
        .with_row_index("rows")
        .filter(allowed)
        .group_by("start")
        .agg("rows")
        .sort("start", nulls_last=True)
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
        return self._beside(pinned, np.flatnonzero(allowed), (), self._request.budget)

    def news(self, rows: Ints, shown: Sequence[int], pinned: Sequence[int] = ()) -> Selection:
        """The best of `rows` that do not repeat what the reader has been shown."""
        if len(rows):
            part = self._corpus.take(np.r_[shown, rows].astype(np.int64), whole=self._corpus)
            rows = rows[~repeats(part, range(len(shown)))[len(shown) :]]
        # A period or an update is not filled up with rewordings, unless they match a query.
        budget = self._request.budget
        exact = budget.exact and bool(self._request.query)
        return self._beside(pinned, rows, shown, replace(budget, exact=exact))

    def timeline(
        self, allowed: Mask, period: timedelta, pinned: Sequence[int] = ()
    ) -> dict[datetime | None, Selection]:
        """What is new in each period, and then among the posts that have no time."""
        corpus = self._corpus
        require_times(corpus.posts, "timelines")
        is_pinned = np.isin(np.arange(len(corpus)), pinned)
        shown: list[int] = []
        timeline = {}
        for start, listed in track(
            periods(corpus, allowed | is_pinned, period).rows(), "Summarizing periods"
        ):
            rows = np.array(listed)
            own_pins, rows = rows[is_pinned[rows]].tolist(), rows[~is_pinned[rows]]
            # Whoever asks for a topic wants to see it, however slight the post.
            rows = rows if self._request.query else self.worth_reading(rows)
            timeline[start] = self.news(rows, self._bearing_on(rows, shown), own_pins)
            shown += timeline[start].rows
        return timeline

    def _bearing_on(self, rows: Ints, shown: list[int]) -> list[int]:
        """Of a long timeline's lines, the latest and those most like the posts, in their order."""
        if len(shown) <= _ALL_LINES or not len(rows):
            return shown
        vectors = self._corpus.tfidf
        _, likeness = nearest(vectors[shown], vectors[rows])
        likeness[-_LATEST_LINES:] = np.inf
        room = _LATEST_LINES + _LINES_FOR_A_POST * len(rows)
        return [shown[at] for at in np.sort(np.argsort(-likeness, kind="stable")[:room])]

    def superseded(self, shown: Sequence[int]) -> dict[int, int]:
        """For each of these rows that is out of date, the `index` of the post that made it so."""
        found = self._method.superseded(self._corpus, shown) if len(shown) else {}
        return {old: self._corpus.posts["index"][new] for old, new in found.items()}

    def worth_reading(self, rows: Ints) -> Ints:
        """A quiet period gets few lines rather than poor ones. A busy one has enough good ones."""
        if not len(rows):
            return rows
        busy = len(rows) > (self._method.limit() or len(rows))
        return rows if busy else rows[self._method.worth_reading(self._corpus.take(rows))]

    def _beside(
        self, pinned: Sequence[int], rows: Ints, shown: Sequence[int], budget: Budget
    ) -> Selection:
        left = budget.size - int(budget.costs(self._corpus)[list(pinned)].sum())
        if left < 0:
            raise OptionError("The pinned posts alone are longer than the summary may be.")
        selection = self._among(rows, [*shown, *pinned], replace(budget, size=left))
        return replace(
            selection,
            rows=[*pinned, *selection.rows],
            reasons=selection.reasons | dict.fromkeys(pinned, "Pinned."),
            front=tuple(replace(other, rows=(*pinned, *other.rows)) for other in selection.front),
        )

    def _among(self, rows: Ints, known: Sequence[int], budget: Budget) -> Selection:
        if not len(rows):
            return Selection([])
        corpus, rows = self._corpus, np.union1d(rows, known).astype(np.int64)
        # A small part is a topic or a period, and what is common in it is what matters.
        whole = corpus if 2 * len(rows) > len(corpus) else None
        part = corpus if len(rows) == len(corpus) else corpus.take(rows, whole=whole)
        known = tuple(np.searchsorted(rows, known).tolist())
        budget = replace(budget, known=known)
        rng = np.random.default_rng(self._request.seed)
        return renumber(run(self._method, part, budget, rng), rows)

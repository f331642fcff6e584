"""Posts that are read and prepared once, to be summarized many times."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

import numpy as np
import polars as pl
from propcache import cached_property

from microsumm.corpus import Corpus
from microsumm.corpus.copies import described
from microsumm.methods import Budget
from microsumm.pipeline.filters import left_out, narrow, narrows
from microsumm.pipeline.present import present, volume
from microsumm.pipeline.request import Request
from microsumm.pipeline.select import candidates, choose, choose_timeline
from microsumm.progress import report
from microsumm.render.outline import count_of
from microsumm.summary import FrontSummary, InputCounts, Summary
from microsumm.types import Figure, Post, PostTable, Selection


class Prepared:
    def __init__(self, table: PostTable, *, keep_copies: bool = False) -> None:
        self.table = table
        self.keep_copies = keep_copies
        self._last_narrowed: tuple[Any, Prepared] | None = None

    @cached_property
    def _described(self) -> pl.DataFrame:
        report("Merging copies")
        return described(self.table.frame)

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus.from_posts(self._described, keep_copies=self.keep_copies)

    @property
    def figures(self) -> tuple[Figure, ...]:
        """Kept with the corpus, as their claims are, where a method can look them up."""
        from microsumm.figures import key_figures

        claims = self.corpus.shared("claims", lambda: self._claims)
        return self.corpus.shared("figures", lambda: key_figures(claims, self.table.frame["text"]))

    @cached_property
    def _claims(self) -> pl.DataFrame:
        from microsumm.figures import find_claims

        return find_claims(self.table.frame)

    @cached_property
    def volume(self) -> tuple[tuple[datetime, int], ...]:
        return volume(self.table.frame["time"])

    @property
    def counts(self) -> InputCounts:
        used = len(self.table.frame)
        return InputCounts(used + self.table.skipped, used, self.table.skipped)

    def summarize(self, k: int | None = None, **keywords: Any) -> Summary:
        """Takes the keywords of `microsumm.summarize`, but for those about reading."""
        return self.answer(Request.from_keywords(k=k, **keywords))

    def answer(self, request: Request) -> Summary:
        return (self._narrowed(request) if narrows(request) else self)._summary(request)

    def _narrowed(self, request: Request) -> "Prepared":
        key, last = (request.time_range, request.language), self._last_narrowed
        if last is None or last[0] != key:
            # What is known of single posts carries over, if it has been worked out.
            frame = narrow(vars(self).get("_described", self.table.frame), request)
            outside = len(self.table.frame) - len(frame)
            notices = self.table.notices + left_out(outside, kept=len(frame))
            table = PostTable(frame, self.table.skipped + outside, notices)
            narrowed = Prepared(table, keep_copies=self.keep_copies)
            if "_claims" in vars(self):
                kept = pl.col("index").is_in(frame["index"].implode())
                vars(narrowed)["_claims"] = self._claims.filter(kept)
            last = self._last_narrowed = key, narrowed
        return last[1]

    def _summary(self, request: Request) -> Summary:
        corpus, pinned = self.corpus, self._rows_of(request.pin)
        figures = self.figures if request.summarizer.with_figures else ()
        report("Choosing posts")
        allowed = candidates(corpus, request, self._rows_of(request.drop))
        selections: dict[Any, Selection] = {}
        if request.period:
            selections |= choose_timeline(corpus, request, allowed, request.period)
        else:
            selections[None] = choose(corpus, request, allowed, pinned)
        posts = [
            replace(post, period=start)
            for start, selection in selections.items()
            for post in present(corpus, selection, explain=request.explain)
        ]
        notices = [notice for selection in selections.values() for notice in selection.notices]
        notices += self._unknown([*request.pin, *request.drop])
        front: tuple[FrontSummary, ...] = ()
        if not request.period:
            notices += _shortfall(posts, request.budget, int(allowed.sum()), request.query)
            front = self._front(selections[None], explain=request.explain)
        report("Choosing posts", 1, 1)
        return Summary(
            method=request.method_name,
            posts=posts,
            input=self.counts,
            figures=figures,
            front=front,
            notices=tuple(dict.fromkeys((*self.table.notices, *notices))),
            volume=self.volume if request.explain else (),
        )

    def _front(self, selection: Selection, *, explain: bool) -> tuple[FrontSummary, ...]:
        return tuple(
            FrontSummary(a.objectives, present(self.corpus, Selection([*a.rows]), explain=explain))
            for a in selection.front
        )

    def _unknown(self, indexes: list[int]) -> list[str]:
        if not indexes:
            return []
        known = self.table.frame["index"]
        unknown = set(indexes).difference(known.filter(known.is_in(indexes)))
        return [f"No post in use has the index {i}, to pin or drop." for i in sorted(unknown)]

    def _rows_of(self, indexes: Sequence[int]) -> list[int]:
        """The rows that stand for input posts. Posts that were narrowed away have none."""
        if not indexes:
            return []
        found = self.table.frame.select(pl.col("index").is_in(list(indexes))).to_series()
        assert self.corpus.row_of_input is not None
        return np.unique(self.corpus.row_of_input[found.to_numpy()]).tolist()


def _shortfall(posts: list[Post], budget: Budget, available: int, query: str | None) -> list[str]:
    if budget.in_words:
        return [] if posts else [f"No post is short enough for {budget.size:,} words."]
    if available >= budget.size:
        return []
    found = count_of(available, "distinct post") + (" for the query" if query else "")
    return [f"Asked for {budget.size:,} posts, but found only {found}."]

"""Posts that are read once, to be asked about many times."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from os import PathLike
from typing import Any

import numpy as np
import polars as pl
from propcache import cached_property

from microsumm.brief_report import Brief
from microsumm.corpus import Corpus
from microsumm.corpus.copies import copy_groups, merge_copies, with_copy_keys
from microsumm.corpus.retold import OWN_LETTERS, letters_of, quoted_words, without_frame
from microsumm.corpus.returns import split_returns
from microsumm.embed.sentences import EncoderLike
from microsumm.errors import OptionError, checks_keywords
from microsumm.findings import Findings, Survey
from microsumm.methods import Method
from microsumm.pipeline.brief_request import DEFAULT_WORDS, BriefRequest
from microsumm.pipeline.filters import Filters, left_out
from microsumm.pipeline.places import places_of
from microsumm.pipeline.request import Request
from microsumm.pipeline.summary import summary_of
from microsumm.pipeline.themes import ThemeRequest, themes_of
from microsumm.pipeline.view import View
from microsumm.place_report import Places
from microsumm.progress import report
from microsumm.registry import DEFAULT_METHOD
from microsumm.result import InputCounts, Scope
from microsumm.summary import Summary
from microsumm.theme_report import Themes
from microsumm.types import PostTable

# Enough for someone on the page to go back and forth between two time ranges.
_KEPT_VIEWS = 4


class Prepared:
    def __init__(
        self,
        table: PostTable,
        *,
        keep_copies: bool = False,
        survey: Survey | None = None,
        outside: int = 0,
    ) -> None:
        """With a `survey`, the table is the shortlist or a sample of a larger input.

        `outside` counts posts that the request's filters have kept out of the table already.
        """
        self._outside = outside
        self.table, self.keep_copies, self._survey = table, keep_copies, survey
        self._views: dict[Filters, View] = {}

    @checks_keywords
    def brief(
        self,
        words: int = DEFAULT_WORDS,
        *,
        title: str | None = None,
        timezone: str | None = None,
        since_brief: Brief | str | PathLike[str] | None = None,
        writer: str | None = None,
        writer_model: str | None = None,
        seed: int = 0,
        query: str | None = None,
        since: str | date | None = None,
        until: str | date | None = None,
        language: str | None = None,
        place: str | None = None,
        pin: Sequence[int] = (),
        drop: Sequence[int] = (),
        encoder: EncoderLike | None = None,
    ) -> Brief:
        """As `microsumm.brief`, without the arguments that `prepare` has taken."""
        return self.briefed(Request.of(locals()), BriefRequest.of(locals()))

    def summarize(
        self,
        k: int | None = None,
        method: str | Method = DEFAULT_METHOD,
        *,
        words: int | None = None,
        title: str | None = None,
        seed: int = 0,
        query: str | None = None,
        since: str | date | None = None,
        until: str | date | None = None,
        language: str | None = None,
        place: str | None = None,
        every: str | timedelta | None = None,
        pin: Sequence[int] = (),
        drop: Sequence[int] = (),
        explain: bool = False,
        encoder: EncoderLike | None = None,
        **options: Any,
    ) -> Summary:
        """As `microsumm.summarize`, without the arguments that `prepare` has taken."""
        return self.answer(Request.of(locals()))

    @checks_keywords
    def themes(
        self,
        n: int | None = None,
        *,
        by: str | None = None,
        encoder: EncoderLike | None = None,
        title: str | None = None,
        seed: int = 0,
        query: str | None = None,
        since: str | date | None = None,
        until: str | date | None = None,
        language: str | None = None,
        place: str | None = None,
        drop: Sequence[int] = (),
    ) -> Themes:
        """As `microsumm.themes`, without the arguments that `prepare` has taken."""
        request, asked = Request.of(locals()), ThemeRequest(n, by)
        return themes_of(self.view(request), request, asked)

    @checks_keywords
    def places(
        self,
        k: int | None = None,
        *,
        title: str | None = None,
        seed: int = 0,
        query: str | None = None,
        since: str | date | None = None,
        until: str | date | None = None,
        language: str | None = None,
        place: str | None = None,
        drop: Sequence[int] = (),
    ) -> Places:
        """As `microsumm.places`, without the arguments that `prepare` has taken."""
        request = Request.of(locals())
        return places_of(self.view(request), request)

    def answer(self, request: Request) -> Summary:
        view = self.view(request)
        return summary_of(view, request, self.pinned(view, request))

    def briefed(self, request: Request, asked: BriefRequest) -> Brief:
        from microsumm.pipeline.brief import brief_of

        view = self.view(request)
        if asked.earlier and request.drop:
            dropped = pl.col("index").is_in(self._dropped(request.drop).implode())
            texts = self.table.frame.filter(dropped)["text"]
            asked = replace(asked, earlier=asked.earlier.without(set(texts)))
        return brief_of(view, request, asked, self.pinned(view, request))

    def pinned(self, view: View, request: Request) -> list[int]:
        """A row for each pin."""
        found = (self._rows_to_pin(view, index) for index in request.pin)
        return sorted({rows[0] for rows in found if rows})

    def _rows_to_pin(self, view: View, index: int) -> list[int]:
        """The post's own, or those of its copies if it was filtered out."""
        return view.rows_of([index]) or view.rows_of(self.copies_of([index]))

    def view(self, request: Request) -> View:
        """Where every command starts."""
        view, named = self._filtered(request.filters), [*request.pin, *request.drop]
        known = self.table.frame["index"]
        unknown = sorted(set(named).difference(known.filter(known.is_in(named))))
        notices = [f"No post in use has the index {i}, to pin or drop." for i in unknown]
        notices += [
            f"Post {i} is filtered out or dropped, so there is none to pin."
            for i in request.pin
            if i not in unknown and not self._rows_to_pin(view, i)
        ]
        if title := (request.title or "").strip():
            view = replace(view, title=title)
        return replace(view, notices=(*view.notices, *notices)) if notices else view

    def has_posts_for(self, request: Request) -> bool:
        """A live source may have none yet, or none about the place."""
        if self.table.frame.is_empty():
            return False
        place = request.filters.place
        return not place or bool(
            self._filtered(replace(request.filters, place=None)).rows_about(place).any()
        )

    def copies_of(self, indexes: Sequence[int]) -> pl.Series:
        """The indexes of these posts and of all their copies, whatever the filters."""
        known = self.table.frame["index"]
        if not indexes:
            return known.clear()
        groups = self._copy_groups
        return known.filter(groups.is_in(groups.filter(known.is_in(indexes)).implode()))

    def _dropped(self, indexes: Sequence[int]) -> pl.Series:
        """With their copies, and whatever passes on their words with a remark or other tags."""
        known, words = self.table.frame["index"], self._unflagged
        own = words.filter(known.is_in(indexes) & (words.str.len_chars() >= OWN_LETTERS))
        return self.copies_of([*indexes, *known.filter(words.is_in(own.implode()))])

    @cached_property
    def _unflagged(self) -> pl.Series:
        """Without such as "URGENT:". Any other label may be a denial, or another town."""
        from microsumm.briefing.labels import listed

        flag = f"(?:{'|'.join(sorted(listed('flags')))})"
        quoted = quoted_words(self.table.frame["text"])
        return letters_of(without_frame(quoted, rf"^(?:{flag}(?: {flag})*[.!:|]+ )+"))

    @cached_property
    def _copy_groups(self) -> pl.Series:
        return copy_groups(self._keyed)

    @cached_property
    def _keyed(self) -> pl.DataFrame:
        return with_copy_keys(self.table.frame)

    def _filtered(self, filters: Filters) -> View:
        if (view := self._views.get(filters)) is None:
            if filters.theme:
                view = self._filtered(replace(filters, theme=None)).within(filters.theme)
            elif filters.place:
                view = self._filtered(replace(filters, place=None)).at(filters.place)
            else:
                view = self._dropping(filters) if filters.drop else self._merged(filters)
            # Replaced whole, since other threads may be reading it. The first view is come back to.
            kept = [*self._views.items(), (filters, view)]
            self._views = dict([kept[0], *kept[-_KEPT_VIEWS:]])
        return view

    def _merged(self, filters: Filters) -> View:
        table, whole = self.table, self._views.get(Filters())
        report("Merging copies")
        # Posts that are filtered out need no keys, but keys that exist are worth keeping.
        posts = filters.apply(self._keyed if whole or filters == Filters() else table.frame)
        outside = self._outside + len(table.frame) - len(posts)
        notices = table.notices + left_out(outside, kept=len(posts))
        posts = with_copy_keys(posts)
        merged, rows = merge_copies(posts, keep_copies=self.keep_copies)
        report("Merging copies", 1, 1)
        corpus = Corpus(merged)
        corpus, rows = split_returns(corpus, posts, rows)
        notices += _sample_notice(corpus)
        findings = Findings(corpus, posts, self._survey, whole.findings if whole else None)
        used, skipped = self._survey.used if self._survey else len(posts), table.skipped + outside
        asked = Scope(
            since=filters.since,
            until=filters.until,
            language=filters.language,
            private=table.private,
        )
        return View(findings, rows, InputCounts(used + skipped, used, skipped), asked, notices)

    def _dropping(self, filters: Filters) -> View:
        view = self._filtered(replace(filters, drop=()))
        kept = np.ones(len(view.corpus), dtype=bool)
        kept[view.rows_of(self._dropped(filters.drop))] = False
        if not kept.any():
            raise OptionError("Every post is dropped.")
        return view.only(kept)


def _sample_notice(corpus: Corpus) -> tuple[str, ...]:
    notice = (
        f"Based on {int(corpus.support.sum()):,} of the {corpus.total:,} posts: a random sample "
        "and the rare ones. Numbers of posts are estimates, except those of copies."
    )
    return (notice,) if corpus.is_sample else ()

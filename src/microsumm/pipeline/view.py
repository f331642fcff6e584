"""The posts that a request is about, merged and ready to be analysed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from difflib import get_close_matches
from functools import partial

import numpy as np
import polars as pl
from propcache import cached_property

from microsumm.corpus import Corpus
from microsumm.corpus.corpus import weights_of
from microsumm.corpus.search import search
from microsumm.embed.meaning import MOST_ENCODED, about
from microsumm.embed.sentences import EncoderLike
from microsumm.errors import OptionError
from microsumm.findings import Findings
from microsumm.pipeline.filters import ThemePosts
from microsumm.pipeline.present import volume
from microsumm.render.outline import count_of
from microsumm.result import InputCounts, Scope
from microsumm.types import Figure, Ints, Mask

_SUGGESTED = 5


@dataclass(frozen=True, eq=False)
class View:
    findings: Findings
    rows: Ints
    """For each of `posts`, the row of the corpus that stands for it."""
    input: InputCounts
    asked: Scope
    notices: tuple[str, ...]
    title: str | None = None
    """The user's own."""
    event: "View | None" = None
    """Where these posts are one side of an event: all of its posts."""

    @property
    def posts(self) -> pl.DataFrame:
        """Every post, copies included."""
        return self.findings.posts

    @property
    def corpus(self) -> Corpus:
        return self.findings.corpus

    @cached_property
    def scope(self) -> Scope:
        span = self.posts.select(first=pl.min("first_time"), last=pl.max("time"))
        return replace(self.asked, title=self.title or self.asked.title, **span.row(0, named=True))

    @cached_property
    def volume(self) -> tuple[tuple[datetime, int], ...]:
        survey = self.findings.survey
        if survey and not self.findings.event:
            return survey.volume
        return volume(self.posts["time"], pl.Series(weights_of(self.posts)))

    def notices_on(self, figures: Sequence[Figure]) -> list[str]:
        """What a report with key figures has to say of them."""
        notices = [unread] if (unread := self.findings.unread_notice) else []
        if figures and self.scope.is_narrowed:
            notices.append(
                "The key figures are the whole event's, not those of the matching posts."
            )
        return notices

    def rows_of(self, indexes: Sequence[int] | pl.Series) -> list[int]:
        """The rows that stand for input posts. Posts that were filtered out have none."""
        found = self.posts["index"].is_in(pl.Series(indexes, dtype=pl.Int64).implode())
        return np.unique(self.rows[found.to_numpy()]).tolist()

    def searched(
        self, query: str | None, encoder: EncoderLike | None = None
    ) -> "tuple[View, Mask]":
        """The rows that match, and this view with word of how many do."""
        if encoder is None:
            matches = self.corpus.derived(search, query or "")
        else:
            matches = search(self.corpus, query or "", partial(about, self.corpus, encoder=encoder))
        if not query:
            return self, matches.rows
        if not matches.rows.any():
            raise OptionError(f"No post matches the query {query!r}.")
        matched = self.corpus.count(matches.rows)
        notice = f"The query matches {matched:,} of {count_of(self.corpus.count())}"
        if matches.missing:
            left_out = " and ".join(f"“{word}”" for word in matches.missing)
            notice += f", loosened: no post has all its words, so {left_out} had to go"
        if encoder is not None and len(self.corpus) > MOST_ENCODED:
            notice += f"; only the {MOST_ENCODED:,} most copied were searched by meaning"
        asked = replace(self.asked, query=query, matched=matched, loosened=bool(matches.missing))
        return replace(self, asked=asked, notices=(*self.notices, f"{notice}.")), matches.rows

    def matching(self, query: str | None) -> "View":
        """With just the posts that match."""
        view, rows = self.searched(query)
        return view if rows.all() else view.only(rows)

    def side(self, kept: Mask) -> "View":
        """With just these rows, but with the key figures and the places of the whole event."""
        if kept.all():
            return self

        def narrowed() -> tuple[Findings, Ints]:
            view = self.only(kept)
            return replace(view.findings, event=self.findings.event or self.findings), view.rows

        findings, rows = self.corpus.lately((self.findings, kept.tobytes()), narrowed)
        return replace(self, findings=findings, rows=rows, event=self.event or self)

    def rows_about(self, place: str) -> Mask:
        """The rows with a copy that names the place, or a place within it."""
        rows = np.zeros(len(self.corpus), dtype=bool)
        rows[self.rows[self.findings.geography.about(place)]] = True
        return rows

    def at(self, place: str) -> "View":
        """With just the posts about a place, and word of how many those are."""
        if not (rows := self.rows_about(place)).any():
            named = [found.name for found in self.findings.geography.places]
            like = get_close_matches(place.title(), named, _SUGGESTED)
            hint = f"They name {', '.join(named[:_SUGGESTED]) or 'no place'}."
            hint = f"Did you mean {' or '.join(like)}?" if like else hint
            raise OptionError(f"No post is about {place!r}. {hint}")
        matched, total = self.corpus.count(rows), self.corpus.count()
        counted = " at hand" if total < self.input.used and self.findings.survey else ""
        notice = f"About {place}: {matched:,} of {count_of(total)}{counted}."
        asked = replace(self.asked, place=place)
        return replace(self.side(rows), asked=asked, notices=(*self.notices, notice))

    def within(self, theme: ThemePosts) -> "View":
        """With just the posts of a theme, and word of how many those are."""
        rows = np.zeros(len(self.corpus), dtype=bool)
        rows[self.rows_of(theme.members)] = True
        if not rows.any():
            raise OptionError(f"No post of the theme “{theme.label}” is left by the other filters.")
        matched, total = self.corpus.count(rows), self.corpus.count()
        notice = f"In this theme: {matched:,} of {count_of(total)}."
        asked = replace(self.asked, theme=theme.label)
        return replace(self.side(rows), asked=asked, notices=(*self.notices, notice))

    def only(self, kept: Mask) -> "View":
        """With just these rows of the corpus, as if the others had never been posted."""
        corpus = self.corpus.take(np.flatnonzero(kept), whole=self.corpus.whole)
        posts = self.posts.filter(kept[self.rows])
        findings = replace(self.findings, corpus=corpus, posts=posts, wider=self.findings)
        return replace(
            self, findings=findings, rows=(kept.cumsum() - 1)[self.rows[kept[self.rows]]]
        )

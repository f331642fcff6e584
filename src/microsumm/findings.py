"""What is found in the posts, as typed values that the methods and the reports share."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

import polars as pl
from propcache import cached_property

from microsumm.corpus import Corpus
from microsumm.corpus.corpus import Whole
from microsumm.topics.find import Grouping, find_themes
from microsumm.types import Figure

if TYPE_CHECKING:
    from microsumm.geo import Geography


@dataclass(frozen=True)
class Survey:
    """What is known of a large input, of which only a shortlist is at hand."""

    used: int
    """Its posts, copies included."""
    counts: Whole | None
    """Its word counts, unless the shortlist's own are to serve."""
    claims: pl.DataFrame
    sample: pl.Series
    """Texts from all over it."""
    volume: tuple[tuple[datetime, int], ...] = ()


@dataclass(frozen=True, eq=False)
class Findings:
    """Each is worked out on first use, so that a run pays only for what it shows."""

    corpus: Corpus
    posts: pl.DataFrame
    """The posts of the corpus before their copies were merged."""
    survey: Survey | None = None
    wider: "Findings | None" = None
    """Those of more posts, these among them, whose work on single posts carries over."""
    event: "Findings | None" = None
    """Where these posts are one side of an event, as those about one place are: those of it all."""

    @classmethod
    def of(cls, corpus: Corpus) -> "Findings":
        return cls(corpus, corpus.posts)

    @cached_property
    def claims(self) -> pl.DataFrame:
        from microsumm.figures import find_claims

        if self.wider is None:
            return find_claims(self.posts)
        return self.wider.claims.filter(pl.col("index").is_in(self.posts["index"].implode()))

    @cached_property
    def figures(self) -> tuple[Figure, ...]:
        from microsumm.figures import key_figures

        if self.event:
            return self.event.figures
        if self.survey is None:
            return key_figures(self.claims, self.posts["text"])
        return key_figures(self.survey.claims, self.survey.sample)

    @cached_property
    def unread_notice(self) -> str | None:
        """That much of the input is in a language whose figures are not read, if it is."""
        from microsumm.figures import unread_notice

        return unread_notice(self.corpus.languages)

    @cached_property
    def themes(self) -> Grouping:
        """Those that `microsumm themes` gives with no options."""
        return find_themes(self.corpus)

    @cached_property
    def geography(self) -> "Geography":
        """Its rows are those of `posts`."""
        from microsumm.geo import find_places

        if self.event is None:
            return find_places(self.posts["text"])
        kept = self.event.posts["index"].is_in(self.posts["index"].implode())
        return self.event.geography.take(kept.to_numpy())

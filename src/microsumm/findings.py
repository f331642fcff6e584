"""What is found in the posts, as typed values that the methods and the reports share."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from operator import call
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from propcache import cached_property

from microsumm.corpus import Corpus
from microsumm.corpus.corpus import weights_of
from microsumm.text.chunks import in_threads
from microsumm.topics.find import Grouping, find_themes
from microsumm.types import Figure

if TYPE_CHECKING:
    from microsumm.geo import Geography


@dataclass(frozen=True)
class Survey:
    """What is known of a large input, of which only a shortlist or a sample is at hand."""

    used: int
    """Its posts, copies included."""
    claims: pl.DataFrame | None = None
    sample: pl.Series | None = None
    """Texts from all over it. Where the posts at hand have weights, neither is needed."""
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
        from microsumm.figures import estimated, find_claims

        if self.wider is None:
            claims = find_claims(self.posts)
            return estimated(claims, self.posts) if "chance" in self.posts else claims
        return self.wider.claims.filter(pl.col("index").is_in(self.posts["index"].implode()))

    @cached_property
    def scoped_claims(self) -> pl.DataFrame:
        from microsumm.figures import scoped

        whole = self.event or self
        return scoped(whole.claims, whole._judged_claims)

    @cached_property
    def _judged_claims(self) -> pl.DataFrame:
        from microsumm.figures import judged

        return judged(self.all_claims, self.sample)

    @cached_property
    def figures(self) -> tuple[Figure, ...]:
        from microsumm.figures import settled, with_own_copies

        if self.event:
            return self.event.figures
        figures = settled(self._judged_claims, self.sample) if len(self.all_claims) else ()
        if "chance" in self.posts:
            return tuple(with_own_copies(figure, self.posts) for figure in figures)
        return figures

    def figures_beside(self, work: Callable[[], object]) -> tuple[Figure, ...]:
        """They keep only one core busy, so other work can be done meanwhile."""
        in_threads(call, [lambda: self.figures, work], "Finding key figures")
        return self.figures

    @property
    def all_claims(self) -> pl.DataFrame:
        """With those of posts that are not at hand, if they are known."""
        return self.survey.claims if self.survey and self.survey.claims is not None else self.claims

    @cached_property
    def sample(self) -> pl.Series:
        """The texts of all posts, or of a fair sample."""
        if self.survey is None:
            return self.posts["text"]
        if self.survey.sample is not None:
            return self.survey.sample
        passed = weights_of(self.posts).cumsum()
        return self.posts["text"].gather(
            passed.searchsorted(np.linspace(0, passed[-1], len(passed)))
        )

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

"""A digest of posts that are about no disaster: their themes are its sections."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from microsumm.corpus import Corpus
from microsumm.findings import Findings
from microsumm.topics.find import CHATTER
from microsumm.types import Floats, Ints

MIN_POSTS = 30
"""Fewer distinct posts are read as quickly without headings."""
CHATTER_FACTOR = 0.2
"""What posts in no theme count for. Some are worth a line, but together they are no subject."""
_OUT_OF_TURN = 1e-3
"""Not zero, in case the theme whose turn it is has no post that fits the budget."""
_LEAST_TYPICALITY = 0.05


@dataclass(frozen=True, eq=False)
class ThemeSections:
    themes: Ints
    """Of each row. `CHATTER` is -1, and so the last of `names` and `weights`."""
    typicality: Floats
    names: list[str]
    weights: Floats

    @classmethod
    def of(cls, corpus: Corpus, findings: Findings) -> "ThemeSections | None":
        """For `findings.corpus` or a part of it, unless it has too few posts or themes."""
        if len(findings.corpus) < MIN_POSTS or len((found := findings.themes).sizes) < 2:
            return None
        names = [*found.labels, "other"]
        # A shortlist is weighed by the posts that it was drawn from.
        drawn_from = corpus.whole if corpus.whole is corpus.parent and corpus.parent else corpus
        # By the people who wrote, more than by the copies: one viral joke is not the main theme.
        voices = 1 + np.log(drawn_from.support)
        themes = found.themes[drawn_from.rows_in(findings.corpus)]
        weights = np.bincount(themes % len(names), voices, len(names)).astype(float)
        weights[CHATTER] *= CHATTER_FACTOR
        rows = corpus.rows_in(findings.corpus)
        return cls(found.themes[rows], found.typicality[rows], names, weights)

    def preference(self, shown: Sequence[int]) -> Floats:
        """A factor for each post's score, by which themes take turns (the Sainte-Laguë method).

        A theme's first turn is firm. Its later ones may go to a much better post of another.
        """
        lines = np.bincount(self.themes[list(shown)] % len(self.names), minlength=len(self.names))
        claims = self.weights / (2 * lines + 1)
        turn = claims[:CHATTER].argmax()
        factors = (claims / claims.max())[self.themes]
        if not lines[turn]:
            factors[self.themes != turn] *= _OUT_OF_TURN
        # A theme's first line has to be plainly about it.
        opening = (lines == 0)[self.themes] & (self.themes != CHATTER)
        return factors * np.where(opening, self.typicality.clip(min=_LEAST_TYPICALITY) ** 2, 1)

    def sections(self, rows: Sequence[int]) -> dict[int, str]:
        return {row: self.names[self.themes[row]] for row in rows}

    @property
    def order(self) -> tuple[str, ...]:
        return tuple(self.names[i] for i in np.argsort(-self.weights[:CHATTER], kind="stable"))

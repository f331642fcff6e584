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
_SEPARATE = 0.8
_OUT_OF_TURN = 1e-3
"""Not zero, in case the theme whose turn it is has no post that fits the budget."""


@dataclass(frozen=True, eq=False)
class ThemeSections:
    themes: Ints
    typicality: Floats
    """Both for each row."""
    labels: list[str]
    ranked: Ints
    """The themes that have posts here, the largest first."""

    @classmethod
    def of(
        cls, corpus: Corpus, findings: Findings, least: int = MIN_POSTS
    ) -> "ThemeSections | None":
        """For `findings.corpus` or a part of it, unless it has too few posts or themes."""
        if len(findings.corpus) < least or len((found := findings.themes).sizes) < 2:
            return None
        # A shortlist is weighed by the posts that it was drawn from.
        shortlisted = corpus.whole is corpus.parent and corpus is not findings.corpus
        drawn_from = corpus.parent if corpus.parent and shortlisted else corpus
        themes = found.themes[drawn_from.rows_in(findings.corpus)]
        # By those who wrote, more than by the copies: one viral joke is not the main theme.
        voices = np.bincount(themes + 1, (1 + np.log(drawn_from.support)) / drawn_from.chances)[1:]
        rows, ranked = corpus.rows_in(findings.corpus), np.argsort(-voices, kind="stable")
        present = ranked[np.isin(ranked, found.themes[rows])]
        return cls(found.themes[rows], found.typicality[rows], found.labels, present)

    def preference(self, shown: Sequence[int], lines: int) -> Floats | float:
        """A factor for each post's score, with which the largest themes get a line each, in turn.

        That takes up to half of the `lines`. The others go to whatever adds most: sharing all out
        by the themes' sizes cost a tenth of ROUGE-2.
        """
        largest = self.ranked[: (lines + 1) // 2]
        waiting = largest[~np.isin(largest, self.themes[list(shown)])]
        if not len(waiting):
            return 1.0
        # A theme's first line has to be plainly about it.
        return np.where(self.themes == waiting[0], self.typicality**2, 0) + _OUT_OF_TURN

    def sections(self, rows: Sequence[int]) -> dict[int, str]:
        themes = zip(rows, self.themes[list(rows)], strict=True)
        return {row: "other" if theme == CHATTER else self.labels[theme] for row, theme in themes}

    def are_separate(self, corpus: Corpus) -> bool:
        """Whether the words that its posts share are nearly all of one theme each."""
        uses = corpus.terms.presence.T @ (self.themes[:, None] == self.ranked).astype(float)
        shared = uses[uses.sum(axis=1) > 1]
        return bool(shared.max(axis=1, initial=0).sum() > _SEPARATE * shared.sum())

    def headings(self, rows: Sequence[int], least: int) -> dict[int, str]:
        """The `sections` of those whose theme has so many posts."""
        named = np.flatnonzero(np.bincount(self.themes + 1)[1:] >= least)
        return self.sections([row for row in rows if self.themes[row] in named])

    @property
    def order(self) -> tuple[str, ...]:
        return tuple(self.labels[theme] for theme in self.ranked)

"""Which posts are out of date: closed and reopened, ordered and lifted, reported and denied.

Two clauses are opposed if they take opposite sides on one state or claim, of the same subject.
"""

import numpy as np
from scipy.sparse import csr_array

from microsumm.corpus import Corpus
from microsumm.corpus.bag import dense_row
from microsumm.corpus.wording import STATES, Wording
from microsumm.digest.statements import Statements
from microsumm.types import Ints, Mask

_ORDERED, _AT_LARGE, _MISSING = map(list(STATES).index, ("ordered", "at_large", "missing"))
# The share of one subject, by idf, that the other has to hold.
_MIN_OVERLAP = 0.6
# With no listed state to go by, two claims have to share this many uncommon terms as well.
_MIN_CLAIM_TERMS = 2


class States:
    """Get one by `corpus.derived(States, with_claims)`."""

    def __init__(self, corpus: Corpus, with_claims: bool) -> None:
        """Without claims only listed states count, as where to deny a post is to disagree."""
        self._with_claims = with_claims
        self._corpus, self._said = corpus, Statements(corpus)
        self._order, self._idf = corpus.derived(Wording).order, corpus.derived(Wording).idf
        self._totals = (self._said.subjects @ self._idf).clip(min=1e-9)
        self._opposed: dict[int, tuple[Ints, bool]] = {}

    def superseding(self, row: int) -> Ints:
        """The rows that put this one out of date or deny it, oldest first.

        Some may be superseded in turn.
        """
        others, _ = self._opposed_to(row)
        if self._is_straggler(row):
            return others
        later = others[self._order[others] > self._order[row]]
        return later[:0] if len(later) and self._is_straggler(later[-1]) else later

    def superseded_by(self, row: int) -> Ints:
        """The earlier rows that this one puts out of date or denies."""
        others, _ = self._opposed_to(row)
        earlier = others[self._order[others] < self._order[row]]
        return earlier[:0] if self._is_straggler(row) else earlier

    def _is_straggler(self, row: int) -> bool:
        """Whether it only passes on a state that more posts had already seen change.

        That is likely of a repost, and of a state that seldom comes back, such as being at large.
        """
        others, final = self._opposed_to(row)
        before = others[self._order[others] < self._order[row]]
        if not len(before) or not (final or self._corpus.posts["repost"][int(row)]):
            return False
        allies, _ = self._opposed_to(before[-1])
        since = allies[self._order[allies] > self._order[before[0]]]
        outnumbered = self._corpus.support[since].sum() < self._corpus.support[before].sum()
        return outnumbered and (final or len(since) < len(allies))

    def _opposed_to(self, row: int) -> tuple[Ints, bool]:
        """In the order of posting; and whether any of them ends the post's state for good."""
        if row not in self._opposed:
            said, opposed, final = self._said, np.zeros(len(self._corpus), dtype=bool), False
            for clause in range(*np.searchsorted(said.post, [row, row + 1])):
                states, claims = self._opposed_clauses(clause)
                opposed[said.post[states.any(axis=1) | claims]] = True
                ends = (states & said.ended)[:, [_AT_LARGE, _MISSING]]
                final |= bool(ends.any() or (claims & said.denies).any())
            opposed[row] = False
            self._opposed[row] = np.flatnonzero(opposed)[np.argsort(self._order[opposed])], final
        return self._opposed[row]

    def _opposed_clauses(self, clause: int) -> tuple[Mask, Mask]:
        """For each other clause: on which of `STATES` it is opposed, and whether on a claim."""
        said, subject = self._said, dense_row(self._said.subjects, clause)
        states = (said.ended & said.begun[clause]) | (said.begun & said.ended[clause])
        claims = said.negated @ dense_row(said.affirmed, clause) > 0
        claims |= said.affirmed @ dense_row(said.negated, clause) > 0
        claims &= self._with_claims
        if not (states.any() or claims.any()):
            return states, claims

        def lacking(part: csr_array) -> tuple[Mask, Mask]:
            """Whether this clause's part has what each other clause lacks, and the reverse."""
            mine = dense_row(part, clause)
            return said.subjects @ mine < mine.sum(), part @ (1 - subject) > 0

        shared = said.subjects @ (subject * self._idf)
        holds_mine = shared >= _MIN_OVERLAP * self._totals[clause]
        holds_theirs = shared >= _MIN_OVERLAP * self._totals
        later = self._order[said.post] > self._order[said.post[clause]]
        named = np.diff(said.names.indptr) > 0
        # An order that is lifted for one of two places still stands.
        mine_left, theirs_left = lacking(said.listed_names)
        partial = np.where(later, mine_left & named, theirs_left & named[clause])
        differ = partial | np.logical_and(*lacking(said.names))
        my_head_left, their_head_left = lacking(said.heads)
        differ |= my_head_left & their_head_left

        close = holds_mine & holds_theirs
        same_name = said.names @ dense_row(said.names, clause) > 0
        # The later post has to speak of the thing that the earlier state was of.
        same_thing = said.heads @ dense_row(said.heads, clause) > 0
        same_thing |= ~np.where(later, my_head_left, their_head_left)
        loose = same_thing & (holds_mine | holds_theirs | same_name)
        # Warnings are retold long after they end, so only close wording brings one back.
        ends_later = np.where(later[:, None], said.ended, said.ended[clause])
        vague = np.diff(said.heads.indptr) == 0
        vague |= vague[clause]
        same = close[:, None] | (loose[:, None] & (ends_later | same_name[:, None]))
        same[:, _ORDERED] = close | (loose & ends_later[:, _ORDERED] & (same_name | ~vague))
        same[:, _MISSING] = close | (loose & same_name)
        same &= ~differ[:, None]
        alike = said.rare @ subject >= _MIN_CLAIM_TERMS
        suspects, suspect = said.suspects, said.suspects[clause]
        both = (suspects > 0) & (suspect > 0)
        same[:, _AT_LARGE] = np.where(both, suspects == suspect, alike | (same_name & ~differ))

        # A denial often quotes just the gist of what it denies.
        gist = holds_mine if said.denies[clause] else holds_theirs & said.denies
        claims &= (close | gist) & ~differ & alike
        return states & same, claims

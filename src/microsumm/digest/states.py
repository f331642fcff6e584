"""Which posts are out of date: closed and reopened, ordered and lifted, reported and denied."""

import re
from typing import NamedTuple

import numpy as np

from microsumm.corpus import Corpus
from microsumm.corpus.profiles import profiles
from microsumm.digest.opposition import opposed_clauses
from microsumm.digest.statements import AT_LARGE, MISSING, ORDERED, Statements
from microsumm.text.clean import LINK
from microsumm.types import Ints, Mask

# A warning that this many posts have told goes on being told for some hours after its end.
_CROWD, _RETOLD_FOR_MICROSECONDS = 5, 12 * 3_600 * 10**6


class _Opposed(NamedTuple):
    """The rows that oppose a post, in the order of posting."""

    rows: Ints
    earlier: Ints
    later: Ints
    ended_for_good: bool
    """Whether they end a state that seldom comes back, such as being at large, or deny a claim."""
    ends_order: bool
    """Whether the post itself lifts an order or a warning."""


class States:
    """Get one by `corpus.derived(States, with_claims)`."""

    def __init__(self, corpus: Corpus, with_claims: bool) -> None:
        """Without claims only listed states count, as where to deny a post is to disagree."""
        self._with_claims = with_claims
        self._corpus, self._said = corpus, Statements(corpus)
        self._order, self._time = corpus.derived(profiles).order, corpus.derived(profiles).time
        self._opposed: dict[int, _Opposed] = {}

    def superseding(self, row: int) -> Ints:
        """The rows that put this one out of date or deny it, oldest first.

        Some may be superseded in turn.
        """
        opposed = self._opposed_to(row)
        if not len(opposed.rows) or self._is_straggler(row):
            return opposed.rows
        later = opposed.later
        if opposed.ends_order and len(opposed.earlier) >= _CROWD:
            later = later[~self._retells(later, row)]
        # A straggler after a real change does not undo it, so the first to oppose has a say too.
        return later[:0] if all(map(self._is_straggler, [*later[-1:], *later[:1]])) else later

    def superseded_by(self, row: int) -> Ints:
        """The earlier rows that this one puts out of date or denies."""
        earlier = self._opposed_to(row).earlier
        return earlier[:0] if self._is_straggler(row) else earlier

    def _retells(self, rows: Ints | int, end: int) -> Mask:
        soon = self._time[rows] - self._time[end] < _RETOLD_FOR_MICROSECONDS
        return soon & ~self._said.again[rows]

    def _is_straggler(self, row: int) -> bool:
        """Whether it only passes on a state that was already over."""
        opposed = self._opposed_to(row)
        if not len(before := opposed.earlier) or self._said.again[row]:
            return False
        change, support = self._opposed_to(before[-1]), self._corpus.support
        since = change.rows[self._order[change.rows] > self._order[before[0]]]
        outnumbered = support[since].sum() < support[before].sum()
        if opposed.ended_for_good:
            return outnumbered
        text, repost = self._corpus.posts.select("text", "repost").row(int(row))
        if (
            change.ends_order
            and len(change.earlier) >= _CROWD
            and (repost or re.search(LINK, text))
        ):
            return bool(self._retells(row, before[-1]))
        return repost and outnumbered and len(since) < len(change.rows)

    def _opposed_to(self, row: int) -> _Opposed:
        if row not in self._opposed:
            said, found = self._said, np.zeros(len(self._corpus), dtype=bool)
            ended_for_good = ends_order = False
            for clause in range(*np.searchsorted(said.post, [row, row + 1])):
                others, states, claims = opposed_clauses(said, clause)
                claims &= self._with_claims
                found[said.post[others[states.any(axis=1) | claims]]] = True
                ends = (states & said.ended[others])[:, [AT_LARGE, MISSING]]
                ended_for_good |= bool(ends.any() or (claims & said.denies[others]).any())
                ends_order |= bool(said.ended[clause, ORDERED])
            found[row] = False
            rows = np.flatnonzero(found)[np.argsort(self._order[found])]
            earlier, later = np.split(rows, [np.searchsorted(self._order[rows], self._order[row])])
            self._opposed[row] = _Opposed(rows, earlier, later, ended_for_good, ends_order)
        return self._opposed[row]

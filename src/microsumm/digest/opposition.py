"""Two clauses are opposed if they take opposite sides on a state or a claim, of one subject."""

import numpy as np
from scipy.sparse import csr_array

from microsumm.corpus.bag import dense_row
from microsumm.digest.statements import AT_LARGE, MISSING, ORDERED, Statements
from microsumm.types import Ints, Mask

# The share of one subject, by idf, that the other has to hold.
_MIN_OVERLAP = 0.6
# With no listed state to go by, two clauses have to share this many uncommon terms as well.
_MIN_SHARED_TERMS = 2


def opposed_clauses(said: Statements, clause: int) -> tuple[Ints, Mask, Mask]:
    """Some clauses, and for each: on which of `STATES` it is opposed, and whether on a claim."""
    claims = _sharing(said.negated, said.affirmed, clause)
    claims |= _sharing(said.affirmed, said.negated, clause)
    begun, ended = said.begun[clause], said.ended[clause]
    # Few take the other side, and only their subjects need comparing.
    others = np.flatnonzero(claims | said.ended[:, begun].any(1) | said.begun[:, ended].any(1))
    states, claims = (said.ended[others] & begun) | (said.begun[others] & ended), claims[others]
    if not len(others):
        return others, states, claims
    subjects = _Subjects(said.only(np.r_[clause, others]), 0)
    return others, states & subjects.same_for_states()[1:], claims & subjects.same_for_claims()[1:]


def _sharing(theirs: csr_array, mine: csr_array, clause: int) -> Mask:
    return theirs @ dense_row(mine, clause) > 0


def _any(part: csr_array) -> Mask:
    return np.diff(part.indptr) > 0


class _Subjects:
    """How the subject of one clause, "mine", compares with that of each other, "theirs"."""

    def __init__(self, said: Statements, clause: int) -> None:
        self._said, self._clause = said, clause
        self._subject = dense_row(said.subjects, clause)
        shared = said.subjects @ (self._subject * said.idf)
        self._holds_mine = shared >= _MIN_OVERLAP * said.weight[clause]
        self._holds_theirs = shared >= _MIN_OVERLAP * said.weight
        self._close = self._holds_mine & self._holds_theirs
        self._alike = said.rare @ self._subject >= _MIN_SHARED_TERMS
        self._later, self._named = said.order > said.order[clause], _any(said.names)
        # An order that is lifted for one of two places still stands.
        mine, theirs = self._unshared(said.listed_names)
        self._differ = np.where(self._later, mine & self._named, theirs & self._named[clause])
        for part in (said.names, said.heads):
            self._differ |= np.logical_and(*self._unshared(part))

    def _unshared(self, part: csr_array) -> tuple[Mask, Mask]:
        """Whether my part has something that their subject lacks, and the reverse."""
        mine = dense_row(part, self._clause)
        return self._said.subjects @ mine < mine.sum(), part @ (1 - self._subject) > 0

    def same_for_states(self) -> Mask:
        said, clause, close, named = self._said, self._clause, self._close, self._named
        holds = self._holds_mine | self._holds_theirs
        same_name = _sharing(said.names, said.names, clause)
        same_head = _sharing(said.heads, said.heads, clause)
        # The later post has to speak of the thing that the earlier state was of.
        same_thing = same_head | ~np.where(self._later, *self._unshared(said.heads))
        # Among many posts, "the bridge is open" may be of any bridge.
        loose = same_thing & (same_name | (holds & (said.few | ~(named | named[clause]))))
        ends_later = np.where(self._later[:, None], said.ended, said.ended[clause])
        specific = same_name | (said.few & self._alike)
        same = close[:, None] | (loose[:, None] & (ends_later | specific[:, None]))

        # An order goes by its kind, and where its end names no place, it has ended everywhere.
        ending = said.ended[:, ORDERED]
        everywhere = ~np.where(ending, named, named[clause])
        everywhere &= said.names_order & said.names_order[clause]
        lifted = same_head & np.where(ending, said.lifts, said.lifts[clause]) & (holds | everywhere)
        same[:, ORDERED] = close | lifted | (loose & (same_name | (said.few & same_head)))
        same[:, MISSING] = close | (loose & same_name)
        same &= ~self._differ[:, None]

        # A suspect is caught in another place than the hunt was in, and by another name.
        both = (said.suspects > 0) & (said.suspects[clause] > 0)
        otherwise = self._alike | (same_name & ~self._differ)
        same[:, AT_LARGE] = np.where(both, said.suspects == said.suspects[clause], otherwise)
        return same

    def same_for_claims(self) -> Mask:
        said, clause, mine, theirs = self._said, self._clause, self._holds_mine, self._holds_theirs
        # A denial often quotes just the gist of what it denies, or says more besides.
        gist = mine if said.denies[clause] else theirs & said.denies
        negating = _any(said.negated)
        more = said.few & np.where(self._later, mine & negating, theirs & negating[clause])
        # To deny that 30 died is not to deny that 4 did.
        of_a_count = said.denies & _any(said.numbers)
        other_count = of_a_count | of_a_count[clause]
        other_count &= ~_sharing(said.numbers, said.numbers, clause)
        return (self._close | gist | more) & self._alike & ~self._differ & ~other_count

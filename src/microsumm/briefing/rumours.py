"""Which statements another calls untrue, in whatever words.

`python -m benchmarks.rumours fit` rebuilds the model.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from microsumm.briefing.marks import Marks
from microsumm.briefing.model import Features, Linear, bundled
from microsumm.briefing.pairs import Pairs
from microsumm.briefing.support import word_starts
from microsumm.corpus import Corpus
from microsumm.corpus.profiles import profiles
from microsumm.corpus.tokens import STOP
from microsumm.corpus.wording import Wording
from microsumm.network import probability, softmax
from microsumm.types import Floats, Ints, Mask

ROLES = ("report", "rumour", "denial")
_MAY_DENY = 0.1
# Among more statements than this, each is that much less likely to be the one that is denied.
_FITTED_AMONG = 30
_REACH = 5  # Words.


class Rumours(NamedTuple):
    refuted: Floats
    """The probability that each column's statement denies each row's."""
    denial: Floats
    """That each is worded as a denial."""


class RumourModel(NamedTuple):
    roles: Linear
    pairs: Linear

    def rumours(self, statements: Corpus, features: Features, rows: Ints, later: Mask) -> Rumours:
        """`later` tells whether each column's statement came after each row's."""
        roles = softmax(self.roles.logits(features))
        denials, chances = may_deny(roles[rows]), np.zeros(later.shape, np.float32)
        pairs = pair_features(statements, roles, Pairs(rows, rows[denials]), later[:, denials])
        crowding = np.log(max(len(rows) / _FITTED_AMONG, 1))
        chances[:, denials] = probability(self.pairs.of_measures(pairs)[..., 0] - crowding)
        np.fill_diagonal(chances, 0)
        return Rumours(chances, roles[rows, ROLES.index("denial")])


def may_deny(roles: Floats) -> Ints:
    return np.flatnonzero(roles[:, ROLES.index("denial")] > _MAY_DENY)


def pair_features(
    statements: Corpus, roles: Floats, pairs: Pairs, later: Mask
) -> dict[str, Floats]:
    """A denial repeats a rumour's words, and a true report on the same place adds its own."""
    said, starts = statements.derived(profiles), statements.derived(word_starts)
    marks = statements.derived(Marks)
    own, other = np.log(roles[pairs.rows, None]), np.log(roles[None, pairs.columns])
    held, names = pairs.across(starts, starts.sign()), pairs.shared(said.names)
    found = {
        **{f"first a {role}": own[..., n] for n, role in enumerate(ROLES)},
        **{f"second a {role}": other[..., n] for n, role in enumerate(ROLES)},
        **pairs.naming(said.names),
        "names of its own": np.log1p(said.names.sum(axis=1)[pairs.rows, None] - names),
        "terms": np.sqrt(pairs.shared(said.tfidf)),
        "held": held,
        "some held": np.sqrt(held),
        "denied words": np.sqrt(pairs.across(*statements.derived(_told_and_denied))),
        "second says no": marks.having(statements.derived(_denying))[None, pairs.columns],
        "first hearsay": marks.has("doubt", "hearsay")[pairs.rows, None],
        "later": later,
    }
    # Of all that share its words, a denial is of the one that is most like a rumour.
    likeness = (1 + np.sqrt(held) * 4 + found["denied words"]) * np.exp(own[..., 1] / 4) * later
    found["likest"] = likeness / likeness.max(axis=0, initial=1e-9)
    return {name: np.broadcast_to(of, later.shape).astype(np.float32) for name, of in found.items()}


def _denying(statements: Corpus) -> Mask:
    """The tokens that negate, doubt or deny."""
    marks, listed = statements.derived(Marks), statements.derived(Wording).lexicon.tokens
    return listed("negation", "negation_after", "denial") | marks.tokens("doubt")


def _told_and_denied(statements: Corpus) -> tuple[csr_array, csr_array]:
    """Each one's terms other than names, and those of them that are near a word that denies."""
    words, wording = statements.words, statements.derived(Wording)
    denying = np.flatnonzero(statements.derived(_denying))
    near = (denying[:, None] + np.arange(-_REACH, _REACH + 1)).clip(0, len(words.ids) - 1)
    denied = np.isin(np.arange(len(words.ids)), near[words.rows[near] == words.rows[denying, None]])
    plain = wording.stating & (wording.terms != STOP) & ~wording.names & wording.rare
    told, near_denial = (
        words.presence(tokens, wording.terms, len(wording.idf))
        for tokens in (plain, plain & denied)
    )
    return told, near_denial


def bundled_rumour_model() -> RumourModel:
    return RumourModel(*(bundled("rumours", stage) for stage in RumourModel._fields))

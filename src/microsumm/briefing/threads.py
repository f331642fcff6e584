"""Which statements follow one thing, such as a road or an order, and which of them move it on.

`python -m benchmarks.storylines fit` rebuilds the model.
"""

from typing import NamedTuple

import numpy as np

from microsumm.briefing.model import Features, Linear, bundled
from microsumm.briefing.numerals import numbers_of
from microsumm.briefing.pairs import Pairs
from microsumm.corpus import Corpus
from microsumm.corpus.profiles import profiles
from microsumm.network import probability, softmax
from microsumm.types import Floats, Ints

MATTERS = tuple(
    """road rail air sea school premises power water network evacuation indoors alert storm river
    fire shelter suspect search structure supplies hospital toll other""".split()
)
PHASES = ("ahead", "on", "worse", "easing", "over", "denied", "fact")
"""benchmarks/labels/README.md says what these cover."""
_TURNS = ("worse", "easing", "over", "denied")
# Among more statements, too many match by chance, and how each is retold tells more.
_MOST_PAIRED = 300


class Kinds(NamedTuple):
    """For each statement, the probability of each of `MATTERS` and of `PHASES`."""

    matters: Floats
    phases: Floats


class Threads(NamedTuple):
    """Probabilities. The first two have a row for each statement and a column for each other."""

    same: Floats
    moves_on: Floats
    """That the other overtakes it, if it is of the same thread and came later."""
    kinds: Kinds

    @property
    def turns(self) -> Floats:
        """That each tells of a change."""
        return self.kinds.phases @ np.isin(PHASES, _TURNS)


class ThreadModel(NamedTuple):
    matters: Linear
    phases: Linear
    pairs: Linear
    """Whether two are of one thread, and if so, whether the later overtakes the earlier."""

    def kinds(self, features: Features) -> Kinds:
        return Kinds(softmax(self.matters.logits(features)), softmax(self.phases.logits(features)))

    def threads(self, statements: Corpus, features: Features, rows: Ints) -> Threads:
        kinds = self.kinds(features)
        same = moves_on = np.zeros((len(rows), len(rows)), np.float32)
        if len(statements) <= _MOST_PAIRED:
            same, moves_on = self._chances(pair_features(statements, kinds, rows, rows))
        return Threads(same, moves_on, Kinds(*(of[rows] for of in kinds)))

    def overtaken(self, statements: Corpus, features: Features, rows: Ints, later: Ints) -> Floats:
        """The probability for each of `rows`, with a column for each of the `later` ones."""
        pairs = pair_features(statements, self.kinds(features), rows, later)
        return self._chances(pairs).prod(axis=0)

    def _chances(self, pairs: dict[str, Floats]) -> Floats:
        return probability(self.pairs.of_measures(pairs)).transpose(2, 0, 1)


def pair_features(statements: Corpus, kinds: Kinds, rows: Ints, columns: Ints) -> dict[str, Floats]:
    """Matrices with these statements as their rows and columns."""
    pairs = Pairs(rows, columns)
    said, given = statements.derived(profiles), statements.derived(numbers_of)
    matters, roots = kinds.matters, np.sqrt(kinds.matters)
    phase = dict(zip(PHASES, kinds.phases.T, strict=True))
    terms, naming = np.sqrt(pairs.shared(said.tfidf)), pairs.naming(said.names)
    number, matter = pairs.shared(given) > 0, roots[rows] @ roots[columns].T
    fewer_names = pairs.outer(np.minimum, said.names.sum(axis=1))
    found = {
        **naming,
        "terms": terms,
        "many terms": terms**2,
        "matter": matter,
        "surely matter": matters[rows] @ matters[columns].T,
        "names of their own": naming["name"] & (pairs.shared(said.names) < fewer_names),
        "terms and matter": terms * matter,
        "name and matter": naming["name"] * matter,
        "other names and matter": naming["other names"] * matter,
        "number": number,
        "other numbers": ~number & pairs.outer(np.logical_and, given.sum(axis=1) > 0),
        **{
            f"both {k}": pairs.outer(np.multiply, of)
            for k, of in zip(MATTERS, roots.T, strict=True)
        },
        **{
            f"{a} then {b}": np.outer(phase[a][rows], phase[b][columns])
            for a in PHASES
            for b in PHASES
        },
    }
    return {name: values.astype(np.float32) for name, values in found.items()}


def bundled_thread_model() -> ThreadModel:
    return ThreadModel(*(bundled("threads", stage) for stage in ThreadModel._fields))

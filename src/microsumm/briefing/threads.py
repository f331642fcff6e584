"""Which statements follow one thing, such as a road or an order, and which of them move it on.

`python -m benchmarks.storylines fit` rebuilds the model.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from microsumm.briefing.candidates import numbers_of
from microsumm.briefing.model import Features, Linear, bundled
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


class Kinds(NamedTuple):
    """For each statement, the probability of each of `MATTERS` and of `PHASES`."""

    matters: Floats
    phases: Floats


class Threads(NamedTuple):
    """Probabilities. The first two have a row for each statement and a column for each other."""

    same: Floats
    overtaken: Floats
    """If the other came later."""
    concrete: Floats
    """That of each statement's likeliest matter, "other" aside."""
    turns: Floats
    """That each tells of a change."""


class ThreadModel(NamedTuple):
    matters: Linear
    phases: Linear
    pairs: Linear
    """Whether two are of one thread, and if so, whether the later overtakes the earlier."""

    def kinds(self, features: Features) -> Kinds:
        return Kinds(softmax(self.matters.logits(features)), softmax(self.phases.logits(features)))

    def threads(self, statements: Corpus, features: Features, rows: Ints) -> Threads:
        kinds = self.kinds(features)
        same, moves_on = self._chances(pair_features(statements, kinds, rows, rows))
        concrete = kinds.matters[rows, :-1].max(axis=1)
        # Two lasting facts about one place are seldom one fact.
        repeats = (same + same.T) / 2 * np.minimum(2 * concrete, 1)
        turns = kinds.phases[rows] @ np.isin(PHASES, _TURNS)
        return Threads(repeats, same * moves_on, concrete, turns)

    def overtaken(self, statements: Corpus, features: Features, rows: Ints, later: Ints) -> Floats:
        """The probability for each of `rows`, with a column for each of the `later` ones."""
        pairs = pair_features(statements, self.kinds(features), rows, later)
        return self._chances(pairs).prod(axis=0)

    def _chances(self, pairs: dict[str, Floats]) -> Floats:
        logits = np.stack(list(pairs.values()), axis=-1) @ self.pairs.of(list(pairs))
        return probability(logits + self.pairs.of(["bias"])).transpose(2, 0, 1)


def pair_features(statements: Corpus, kinds: Kinds, rows: Ints, columns: Ints) -> dict[str, Floats]:
    """Matrices with these statements as their rows and columns."""

    def shared(matrix: csr_array) -> Floats:
        return (matrix[rows].astype(np.float32) @ matrix[columns].T).toarray()

    def both(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.outer(first[rows], second[columns])

    said, given = statements.derived(profiles), statements.derived(numbers_of)
    matters, roots = kinds.matters, np.sqrt(kinds.matters)
    phase = dict(zip(PHASES, kinds.phases.T, strict=True))
    terms, names = np.sqrt(shared(said.tfidf)), shared(said.names)
    numbers, matter = shared(given), roots[rows] @ roots[columns].T
    named, numbered = said.names.sum(axis=1), given.sum(axis=1) > 0
    other_names = (names == 0) & both(named > 0, named > 0)
    found = {
        "terms": terms,
        "many terms": terms**2,
        "matter": matter,
        "surely matter": matters[rows] @ matters[columns].T,
        "name": names > 0,
        "other names": other_names,
        "one has names": np.not_equal.outer(named[rows] > 0, named[columns] > 0),
        "names of their own": (names > 0) & (names < np.minimum.outer(named[rows], named[columns])),
        "terms and matter": terms * matter,
        "name and matter": (names > 0) * matter,
        "other names and matter": other_names * matter,
        "number": numbers > 0,
        "other numbers": (numbers == 0) & both(numbered, numbered),
        **{f"both {k}": both(of, of) for k, of in zip(MATTERS, roots.T, strict=True)},
        **{f"{a} then {b}": both(phase[a], phase[b]) for a in PHASES for b in PHASES},
    }
    return {name: values.astype(np.float32) for name, values in found.items()}


def bundled_thread_model() -> ThreadModel:
    return ThreadModel(*(bundled("threads", stage) for stage in ThreadModel._fields))

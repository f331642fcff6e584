"""Which statements follow one thing, such as a road or an order, and which of them move it on.

`python -m benchmarks.storylines fit` rebuilds the model.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from microsumm.briefing.model import Features, Linear, bundled
from microsumm.corpus import Corpus
from microsumm.corpus.profiles import profiles
from microsumm.corpus.wording import Wording
from microsumm.network import probability, softmax
from microsumm.types import Floats, Ints

MATTERS = tuple(
    """road rail air sea school premises power water network evacuation indoors alert storm river
    fire shelter suspect search structure supplies hospital toll other""".split()
)
PHASES = ("ahead", "on", "worse", "easing", "over", "denied", "fact")
"""benchmarks/labels/README.md says what these cover."""
_TURNS = ("worse", "easing", "over", "denied")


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

    def threads(self, statements: Corpus, features: Features, rows: Ints) -> Threads:
        pairs = self.pair_features(statements, features, rows)
        logits = np.stack(list(pairs.values()), axis=-1) @ self.pairs.of(list(pairs))
        same, moves_on = probability(logits + self.pairs.of(["bias"])).transpose(2, 0, 1)
        concrete = softmax(self.matters.logits(features)[rows])[:, :-1].max(axis=1)
        # Two lasting facts about one place are seldom one fact.
        repeats = (same + same.T) / 2 * np.minimum(2 * concrete, 1)
        turns = softmax(self.phases.logits(features)[rows]) @ np.isin(PHASES, _TURNS)
        return Threads(repeats, same * moves_on, concrete, turns)

    def pair_features(
        self, statements: Corpus, features: Features, rows: Ints
    ) -> dict[str, Floats]:
        """Square matrices."""

        def shared(matrix: csr_array) -> Floats:
            own = matrix[rows].astype(np.float32)
            return (own @ own.T).toarray()

        said, words = statements.derived(profiles), statements.words
        matters = np.sqrt(softmax(self.matters.logits(features)[rows]))
        phases = dict(zip(PHASES, softmax(self.phases.logits(features)[rows]).T, strict=True))
        terms, names, matter = np.sqrt(shared(said.tfidf)), shared(said.names), matters @ matters.T
        is_number = statements.derived(Wording).numbers
        numbers = shared(words.presence(is_number, words.ids, len(words.vocabulary)))
        named, numbered = names.diagonal(), numbers.diagonal()
        other_names = (names == 0) & (np.outer(named, named) > 0)
        found = {
            "terms": terms,
            "many terms": terms**2,
            "matter": matter,
            "surely matter": matters**2 @ matters.T**2,
            "name": names > 0,
            "other names": other_names,
            "one has names": (names == 0) & ((named > 0) ^ (named > 0)[:, None]),
            "names of their own": (names > 0) & (names < np.minimum.outer(named, named)),
            "terms and matter": terms * matter,
            "name and matter": (names > 0) * matter,
            "other names and matter": other_names * matter,
            "number": numbers > 0,
            "other numbers": (numbers == 0) & (np.outer(numbered, numbered) > 0),
            **{f"both {k}": np.outer(of, of) for k, of in zip(MATTERS, matters.T, strict=True)},
            **{f"{a} then {b}": np.outer(phases[a], phases[b]) for a in PHASES for b in PHASES},
        }
        return {name: values.astype(np.float32) for name, values in found.items()}


def bundled_thread_model() -> ThreadModel:
    return ThreadModel(*(bundled("threads", stage) for stage in ThreadModel._fields))

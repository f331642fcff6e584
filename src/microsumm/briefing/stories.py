"""Which statements tell one story: the same fact in other words, or another value of one count."""

import numpy as np
from scipy.sparse import csr_array

from microsumm.briefing.aspects import ASPECTS
from microsumm.briefing.candidates import Candidates
from microsumm.briefing.model import Linear
from microsumm.briefing.subjects import NAMES
from microsumm.corpus.profiles import profiles
from microsumm.figures.vocabulary import KINDS
from microsumm.network import probability
from microsumm.types import Floats, Ints

TRAITS = [
    *(f"both {aspect}" for aspect in ASPECTS),
    *(f"both on {name}" for name in NAMES),
    *(f"both count {kind}" for kind in KINDS),
]


def same_story(candidates: Candidates, rows: Ints, aspects: Floats, model: Linear) -> Floats:
    """The probability for each pair of these statements."""
    measures, traits = pair_features(candidates, rows, aspects)
    logits = (traits * model.of(TRAITS).T) @ traits.T + model.of(["bias"])
    for measure, weight in zip(measures.values(), model.of(list(measures)), strict=True):
        logits += weight * measure
    return probability(logits)


def pair_features(
    candidates: Candidates, rows: Ints, aspects: Floats
) -> tuple[dict[str, np.ndarray], Floats]:
    """Square matrices; and each statement's `TRAITS`, of which a pair has the products."""

    def shared(matrix: csr_array) -> Floats:
        own = matrix[rows].astype(np.float32)
        return (own @ own.T).toarray()

    statements = candidates.statements
    said, roots = statements.derived(profiles), np.sqrt(aspects[rows], dtype=np.float32)
    names = shared(said.names)
    named = names.diagonal() > 0
    lateness, age = (of[rows].astype(np.float32) for of in (candidates.lateness, candidates.age))
    language = statements.languages.rank("dense").to_numpy()[rows]
    # Among a few statements, the event's own words do not yet weigh less than others.
    terms, fewness = shared(said.tfidf), len(statements) ** -0.5
    measures = {
        "gist": np.sqrt(shared(candidates.gist)),
        "terms": terms,
        "few": np.broadcast_to(np.float32(fewness), terms.shape),
        "terms among few": terms * fewness,
        "aspects": roots @ roots.T,
        "other names": (names == 0) & named & named[:, None],
        "one has names": (names == 0) & (named ^ named[:, None]),
        "same number": shared(said.particulars) > names,
        "posts apart": np.sqrt(abs(lateness - lateness[:, None])),
        "hours apart": np.log1p(abs(age - age[:, None])),
        "other language": language != language[:, None],
    }
    traits = np.hstack([roots, candidates.subjects[rows], candidates.counts.sized[rows]])
    return measures, traits

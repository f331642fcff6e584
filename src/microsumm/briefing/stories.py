"""Which statements tell one story: the same fact in other words, or another value of one count."""

import numpy as np
from scipy.sparse import csr_array

from microsumm.briefing.aspects import ASPECTS
from microsumm.briefing.candidates import Candidates
from microsumm.briefing.model import Linear, probability
from microsumm.briefing.subjects import NAMES
from microsumm.corpus.bag import unit_rows
from microsumm.corpus.profiles import profiles
from microsumm.figures.vocabulary import KINDS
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
    said, gist = statements.derived(profiles), shared(candidates.gist)
    # Two wordings of a story may share no word, but they are close to the same others.
    neighbours = gist**2
    np.fill_diagonal(neighbours, 0.25)
    neighbours /= np.linalg.norm(neighbours, axis=1, keepdims=True)
    names, details = shared(said.names), shared(candidates.details)
    named, own_details = names.diagonal() > 0, details.diagonal()
    roots = np.sqrt(aspects[rows], dtype=np.float32)
    lateness = candidates.lateness[rows].astype(np.float32)
    language = statements.languages.rank("dense").to_numpy()[rows]
    measures = {
        "gist": np.sqrt(gist),
        "terms": shared(unit_rows(said.tfidf)),
        "neighbours": np.sqrt(neighbours @ neighbours.T),
        "aspects": roots @ roots.T,
        "other names": (names == 0) & named & named[:, None],
        "one has names": (names == 0) & (named ^ named[:, None]),
        "same number": shared(said.particulars) > names,
        "same details": np.log1p(details),
        "own details": np.log1p(np.minimum(own_details, own_details[:, None]) - details),
        "time apart": np.sqrt(abs(lateness - lateness[:, None])),
        "other language": language != language[:, None],
    }
    traits = np.hstack([roots, candidates.subjects[rows], candidates.counts.sized[rows]])
    return measures, traits

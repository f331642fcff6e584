"""Which statements tell one story: the same fact in other words, or another value of one count."""

from typing import NamedTuple

import numpy as np

from microsumm.briefing.aspects import ASPECTS
from microsumm.briefing.candidates import Candidates
from microsumm.briefing.model import Linear
from microsumm.briefing.numerals import tallies_of
from microsumm.briefing.pairs import Pairs
from microsumm.briefing.subjects import NAMES
from microsumm.briefing.support import word_starts
from microsumm.briefing.threads import Threads
from microsumm.corpus.profiles import profiles
from microsumm.figures.vocabulary import KINDS
from microsumm.network import probability
from microsumm.types import Floats, Ints, Mask

TRAITS = [
    *(f"both {aspect}" for aspect in ASPECTS),
    *(f"both on {name}" for name in NAMES),
    *(f"both count {kind}" for kind in KINDS),
]
_OTHERWISE_AMONG_FEW = (
    *("terms", "aspects", "thread", "agree", "posts apart"),
    *("other names", "other places", "more places"),
)


class Pairing(NamedTuple):
    measures: dict[str, np.ndarray]
    """Square matrices."""
    traits: Floats
    """Each statement's `TRAITS`, of which a pair has the products."""


def same_story(pairing: Pairing, model: Linear) -> Floats:
    """The probability for each pair."""
    measures, traits = pairing
    logits = (traits * model.of(TRAITS).T) @ traits.T + model.of(["bias"])
    for measure, weight in zip(measures.values(), model.of(list(measures)), strict=True):
        logits += weight * measure
    return probability(logits)


def pair_features(
    candidates: Candidates, rows: Ints, aspects: Floats, threads: Threads, beyond: Mask
) -> Pairing:
    """`threads` and `beyond` are those of the `rows`."""
    statements, pairs = candidates.statements, Pairs(rows, rows)
    said, roots = statements.derived(profiles), np.sqrt(aspects[rows], dtype=np.float32)
    agreeing = candidates.support.agreeing[rows][:, rows].astype(np.float32).toarray()
    terms, fewness = pairs.shared(said.tfidf), np.float32(candidates.fewness)
    matters = threads.kinds.matters[:, :-1].astype(np.float32)
    sized = candidates.counts.sized[rows].astype(np.float32)
    counts = sized @ sized.T > 0
    measures = {
        **pairs.naming(said.names),
        "other places": beyond & beyond.T,
        "more places": beyond ^ beyond.T,
        "gist": np.sqrt(pairs.shared(candidates.gist)),
        "terms": terms,
        "starts": pairs.shared(statements.derived(word_starts).sqrt()),
        "agree": np.maximum(agreeing, agreeing.T),
        "thread": (threads.same + threads.same.T) / 2,
        "matter": np.sqrt(matters) @ np.sqrt(matters).T,
        "other counts": ~counts & np.outer(counts.diagonal(), counts.diagonal()),
        "one disputed": pairs.outer(np.not_equal, candidates.on("disputed")),
        "aspects": roots @ roots.T,
        "same number": pairs.shared(candidates.rare_numbers) > 0,
        "same thing counted": pairs.shared(statements.derived(tallies_of)) > 0,
        "posts apart": np.sqrt(pairs.apart(candidates.lateness)),
        "hours apart": np.log1p(pairs.apart(candidates.age)),
        "other language": pairs.outer(np.not_equal, statements.languages.rank("dense").to_numpy()),
    }
    # Among a few statements, the event's own words do not yet weigh less than others.
    measures |= {f"{name}, among few": fewness * measures[name] for name in _OTHERWISE_AMONG_FEW}
    measures["few"] = np.broadcast_to(fewness, terms.shape)
    traits = np.hstack([roots, candidates.subjects[rows], candidates.counts.sized[rows]])
    return Pairing(measures, traits)

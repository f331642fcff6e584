"""Whether a post informs about this event: a report of another earthquake reads just as well."""

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.bag import with_values
from microsumm.digest.kinds import among_neighbours
from microsumm.digest.model import Model
from microsumm.types import Floats

_TERSE_REPORT = 0.65


def centrality(corpus: Corpus, weights: Floats) -> Floats:
    """How close each post is to the weighted mean of all; 1 for the median post."""
    closeness = corpus.tfidf @ (corpus.tfidf.T @ weights) + 1e-9
    return closeness / np.median(closeness)


def signs(corpus: Corpus, alone: Floats, model: Model) -> dict[str, Floats]:
    """`alone` is each post's chance of being informative about any disaster."""
    presence, chance = corpus.terms.presence, alone.clip(1e-4, 1 - 1e-4)
    # The terms that no other disaster had are this one's places and tags.
    vocabulary = corpus.stems.vocabulary
    is_name = ~vocabulary.is_in(list(model.with_terms.terms)) & ~vocabulary.str.contains(r"^\d")
    fame = presence.T @ chance**2 * is_name.to_numpy()
    named = with_values(presence, fame[presence.indices]).max(axis=1).toarray()
    named = np.log(named / max(named.max(), 1e-9) + 0.02)
    strays = np.log1p(presence @ (corpus.terms.distinct == 1))
    return {
        "bias": np.ones(len(corpus)),
        "alone": np.log(chance / (1 - chance)),
        "central": np.log(np.minimum(centrality(corpus, chance**2), 2) + 0.05),
        "named": among_neighbours(corpus, (named - named.mean())[:, None])[:, 0],
        "strays": strays - np.median(strays),
    }


def relevance(corpus: Corpus, cues: pl.DataFrame, alone: Floats, model: Model) -> Floats:
    """Each post's chance of being informative about this event."""
    scores = [model.relevance[name] * sign for name, sign in signs(corpus, alone, model).items()]
    # "The dam has failed" is too short for the classifier, which has learned that short is chatty.
    grave = pl.any_horizontal("damage", "evacuation", "closure", "health")
    chatty = pl.any_horizontal("personal", "sympathy", "banter", "question")
    terse = cues.select(grave & ~chatty).to_series().to_numpy() & (corpus.words.lengths <= 8)
    return np.maximum(1 / (1 + np.exp(-np.sum(scores, axis=0))), _TERSE_REPORT * terse)

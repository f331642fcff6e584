"""What a method has to beat."""

import numpy as np

from microsumm.corpus import Corpus
from microsumm.methods.base import Method, Ranker
from microsumm.methods.budget import Budget, Picks
from microsumm.types import Floats, Selection


class Random(Method, frozen=True):
    """Baseline: posts drawn at random, a post with copies as often as they are."""

    def select(self, corpus: Corpus, budget: Budget, rng: np.random.Generator) -> Selection:
        # A race of exponential clocks is a weighted draw without replacement.
        arrival = rng.exponential(size=len(corpus)) / corpus.weights
        return Selection(Picks(corpus, budget).fill(-arrival))


class Longest(Ranker, frozen=True):
    """Baseline: the posts with the most distinct content words."""

    def scores(self, corpus: Corpus) -> Floats:
        return corpus.terms.presence.sum(axis=1)

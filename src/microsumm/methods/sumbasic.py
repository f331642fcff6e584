"""SumBasic: likely words first, and each word less likely once it is in the summary."""

import numpy as np

from microsumm.corpus import Corpus
from microsumm.methods.base import Method
from microsumm.methods.budget import Budget, Picks
from microsumm.types import Selection


class SumBasic(Method, frozen=True):
    """Mean word probability, with a chosen post's words squared down after each pick."""

    source = "Nenkova and Vanderwende 2005, The impact of frequency on summarization"

    def select(self, corpus: Corpus, budget: Budget, rng: np.random.Generator) -> Selection:
        terms = corpus.terms
        probability = terms.occurrences / terms.occurrences.sum()
        for row in budget.known:
            probability[terms.features_of(row)] **= 2
        lengths = np.maximum(corpus.content.lengths, 1)
        picks = Picks(corpus, budget)
        while picks.open:
            mean = terms.matrix @ probability / lengths
            # The paper's step 3: the pick must hold the likeliest word that is still on offer.
            on_offer = terms.matrix.T @ picks.available > 0
            likeliest = np.zeros(len(probability))
            likeliest[np.argmax(probability * on_offer)] = 1
            row = picks.add_best(mean + (terms.presence @ likeliest))
            probability[terms.features_of(row)] **= 2
        return Selection(picks.rows)

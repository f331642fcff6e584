"""The default method."""

from typing import ClassVar

import numpy as np

from microsumm.corpus import Corpus
from microsumm.methods.base import Method
from microsumm.methods.budget import Budget, Picks
from microsumm.types import Selection


class Digest(Method, frozen=True):
    """The most information with the least repetition, and room for what one can act on."""

    with_figures: ClassVar[bool] = True

    def select(self, corpus: Corpus, budget: Budget, rng: np.random.Generator) -> Selection:
        terms, picks = corpus.terms, Picks(corpus, budget)
        worth = np.log1p(terms.distinct) * corpus.idf
        for row in budget.known:
            worth[terms.features_of(row)] *= 0.2
        costs = np.maximum(budget.costs(corpus), 1)
        while picks.open:
            worth[terms.features_of(picks.add_best(terms.presence @ worth / costs))] *= 0.2
        return Selection(picks.rows)

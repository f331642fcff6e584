"""Make a method take a shortlist on an input that it could take whole."""

import numpy as np

from microsumm.corpus import Corpus
from microsumm.methods import Budget, Method
from microsumm.types import Ints, Selection


class Limited(Method, frozen=True):
    method: Method
    most: int

    @property
    def with_figures(self) -> bool:
        return self.method.with_figures

    def select(self, corpus: Corpus, budget: Budget, rng: np.random.Generator) -> Selection:
        return self.method.select(corpus, budget, rng)

    def limit(self) -> int:
        return self.most

    def shortlist(self, corpus: Corpus, size: int) -> Ints:
        return self.method.shortlist(corpus, size)

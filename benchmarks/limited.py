"""Make a method take a shortlist, or a sample, of an input that it could take whole."""

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.strata import Strata
from microsumm.methods import Budget, Method
from microsumm.types import Ints, Selection


class Limited(Method, frozen=True):
    method: Method
    most: int
    sampled: bool = False

    @property
    def with_figures(self) -> bool:
        return self.method.with_figures

    @property
    def whole_up_to(self) -> int:
        return self.most if self.sampled else self.method.whole_up_to

    def screen(self, posts: pl.DataFrame) -> Strata:
        return self.method.screen(posts)

    def select(self, corpus: Corpus, budget: Budget, rng: np.random.Generator) -> Selection:
        return self.method.select(corpus, budget, rng)

    def limit(self) -> int:
        return self.most

    def shortlist(self, corpus: Corpus, size: int) -> Ints:
        return self.method.shortlist(corpus, size)

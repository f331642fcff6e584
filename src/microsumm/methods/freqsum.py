"""The frequency summarizer."""

from typing import Annotated

from microsumm.corpus import Corpus
from microsumm.methods.base import Ranker, option
from microsumm.types import Floats


class FreqSum(Ranker, frozen=True):
    """The sum of a post's word frequencies, without the very rare and the very common."""

    source = "The NLTK frequency summarizer (2014), as used in Dutta et al. 2018"

    min_cut: Annotated[float, option("ignore words up to this share of the top count", ge=0)] = 0.1
    max_cut: Annotated[float, option("ignore words from this share of the top count", gt=0)] = 0.9

    def scores(self, corpus: Corpus) -> Floats:
        frequency = corpus.terms.occurrences / corpus.terms.occurrences.max()
        kept = (frequency > self.min_cut) & (frequency < self.max_cut)
        return corpus.terms.matrix @ (frequency * kept)

"""The posts of a very large input that deserve a closer look."""

from microsumm.corpus import Corpus
from microsumm.digest.model import Model
from microsumm.methods.shortlist import varied_shortlist
from microsumm.types import Ints


def shortlist(corpus: Corpus, size: int, model: Model, disaster: bool) -> Ints:
    return varied_shortlist(corpus, size)

"""The prepared posts that every method works on."""

from microsumm.corpus.bag import Bag
from microsumm.corpus.corpus import Corpus
from microsumm.corpus.tokens import Tokens

__all__ = ["Bag", "Corpus", "Tokens"]

"""Which posts are about a query, whatever their words and language."""

from collections.abc import Callable
from types import SimpleNamespace

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.embed.sentences import EncoderLike, load_encoder, sentence_vectors
from microsumm.types import Floats, Ints, Mask

MOST_ENCODED = 10_000
"""About a minute's work for a small model on one core."""
MIN_COSINE = 0.35
"""Three in four posts above this are on the subject, and twice as many are found as by words."""
MIN_LIFT = 0.15
"""Of the way from an unrelated post's cosine to 1, for models in which all texts are close."""
_UNRELATED_QUANTILE = 0.25


def about(corpus: Corpus, query: str, encoder: EncoderLike) -> Mask:
    """Among the posts that are encoded, which in a large corpus are the most copied."""
    # The bound method is the key, since the encoder itself need not be hashable.
    rows, vectors = corpus.derived(_encoded, load_encoder(encoder).encode)
    cosines = vectors @ sentence_vectors(pl.Series([query]), encoder)[0]
    unrelated = np.quantile(cosines, _UNRELATED_QUANTILE)
    found = np.zeros(len(corpus), dtype=bool)
    found[rows] = cosines >= max(MIN_COSINE, float(unrelated + MIN_LIFT * (1 - unrelated)))
    return found


def _encoded(corpus: Corpus, encode: Callable[[list[str]], object]) -> tuple[Ints, Floats]:
    shuffled = np.random.default_rng(0).permutation(len(corpus))
    rows = shuffled[np.argsort(-corpus.support[shuffled], kind="stable")[:MOST_ENCODED]]
    return rows, sentence_vectors(corpus.texts.gather(rows), SimpleNamespace(encode=encode))

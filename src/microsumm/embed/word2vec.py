"""word2vec, trained on the posts themselves."""

import numpy as np

from microsumm.corpus import Corpus
from microsumm.errors import require
from microsumm.progress import track
from microsumm.types import Floats

# Dutta 2018's settings, which go with CBOW and hierarchical softmax.
_DIMENSIONS, _WINDOW, _RATE = 100, 5, 0.05
# gensim starts threads for each call and epoch, which takes longer than a pass over a few posts.
_WORDS_A_CALL = 500_000


def train_word2vec(
    corpus: Corpus, *, epochs: int = 30, seed: int = 0, extra: str = "evolve"
) -> Floats:
    """A vector for each column of `corpus.terms`, zero for terms that no post here has.

    One thread trains, since only then do the same posts and seed give the same vectors. `extra`
    is named if gensim is missing.
    """
    vocabulary = corpus.content.vocabulary
    vectors = np.zeros((len(vocabulary), _DIMENSIONS), dtype=np.float32)
    sentences = [terms for terms in corpus.content.to_lists() if terms]
    model = require("gensim.models", extra).Word2Vec(
        vector_size=_DIMENSIONS,
        window=_WINDOW,
        hs=1,
        negative=0,
        min_count=1,
        workers=1,
        seed=seed,
    )
    model.build_vocab(sentences)
    # A single term has no Huffman tree, and nothing to be predicted from.
    if len(model.wv) > 1:
        rates = np.linspace(_RATE, model.min_alpha, epochs + 1)
        for first, last in track(_rounds(epochs, model.corpus_total_words), "Training word2vec"):
            model.train(
                sentences * (last - first),
                total_examples=len(sentences) * (last - first),
                epochs=1,
                start_alpha=rates[first],
                end_alpha=rates[last],
            )
    column = {term: place for place, term in enumerate(vocabulary)}
    vectors[[column[term] for term in model.wv.index_to_key]] = model.wv.vectors
    return vectors


def _rounds(epochs: int, words: int) -> list[tuple[int, int]]:
    step = max(1, _WORDS_A_CALL // words)
    return [(first, min(first + step, epochs)) for first in range(0, epochs, step)]

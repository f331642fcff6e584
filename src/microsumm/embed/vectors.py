"""Word vectors for a corpus, from wherever the user names."""

from pathlib import Path

import numpy as np

from microsumm.corpus import Corpus
from microsumm.corpus.tokens import STOP, Tokens
from microsumm.embed.cooccurrence import cooccurrence_vectors
from microsumm.embed.files import read_vectors
from microsumm.embed.hub import WORD_MODEL, hub_word_vectors
from microsumm.embed.word2vec import train_word2vec
from microsumm.errors import OptionError
from microsumm.types import Floats, Ints

TRAINED = ("input", "word2vec")


def check_source(source: str) -> None:
    if source not in TRAINED and not _on_hub(source) and not Path(source).expanduser().exists():
        raise OptionError(
            f"vectors={source!r} is no file or folder. "
            "Give input, word2vec, hub, hub:OWNER/MODEL or the path of word vectors."
        )


def word_vectors(corpus: Corpus, source: str) -> tuple[Tokens, Floats]:
    """The posts without their stop words, and a vector for each word that they use.

    Vectors that are trained here belong to stems; pretrained ones to the words as written.
    """
    check_source(source)
    if source in TRAINED:
        tokens, used = compact(corpus.content)
        trained = (
            cooccurrence_vectors(tokens) if source == "input" else train_word2vec(corpus)[used]
        )
        return tokens, trained
    tokens = written_words(corpus)
    words, path = tokens.vocabulary.to_list(), Path(source).expanduser()
    if _on_hub(source):
        vectors = hub_word_vectors(source.partition(":")[2] or WORD_MODEL, words)
    else:
        vectors = hub_word_vectors(source, words) if path.is_dir() else read_vectors(path, words)
    return tokens, vectors


def written_words(corpus: Corpus) -> Tokens:
    """The posts' words, not stemmed, without stop words."""
    words = corpus.words
    ids = np.where(corpus.stems.ids == STOP, STOP, words.ids)
    return compact(Tokens(words.vocabulary, ids, words.offsets).without_stop_words())[0]


def compact(tokens: Tokens) -> tuple[Tokens, Ints]:
    """Without the words of the vocabulary that no post uses, and the old ids of the others."""
    used, ids = np.unique(tokens.ids, return_inverse=True)
    return Tokens(tokens.vocabulary.gather(used), ids, tokens.offsets), used


def _on_hub(source: str) -> bool:
    return source.partition(":")[0] == "hub"

"""Word mover's distance between texts."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from microsumm.corpus import Corpus
from microsumm.corpus.tokens import Tokens
from microsumm.embed.vectors import word_vectors, written_words
from microsumm.embed.wmd import WordMover
from microsumm.errors import InputError, OptionError
from microsumm.types import Floats

MOST_WORDS = 2_000
MOST_PAIRS = 50_000_000


def word_movers_distance(
    first: str | Iterable[str],
    second: str | Iterable[str] | None = None,
    vectors: str | os.PathLike[str] | Mapping[str, Any] = "input",
    *,
    normalize: bool = True,
) -> Any:
    """The exact word mover's distance from each of some texts to each of some others.

    Case, stop words, links and mentions do not count. A word with no vector matches only itself.

    Args:
        first: a text, or several.
        second: a text, or several; `first` again if left out.
        vectors: "input" or "word2vec" to train on these texts, which takes many to learn
            anything; "hub" or "hub:OWNER/MODEL"; the path of a word2vec, GloVe or fastText
            file; or a mapping from lower-case words to vectors, such as gensim's `KeyedVectors`.
        normalize: scale each vector to length one first, as gensim does.

    Returns:
        A float for two texts, an array for a text and a list, and a matrix for two lists.
    """
    left, right = _texts(first), [] if second is None else _texts(second)
    height, width = len(left), len(left if second is None else right)
    if height * width > MOST_PAIRS:
        raise InputError(f"That is {height * width:,} pairs; one call takes {MOST_PAIRS:,}.")
    matrix = np.zeros((height, width))
    if matrix.size:
        mover = _mover(Corpus.from_texts(left + right, keep_copies=True), vectors, normalize)
        if second is None:
            rows, columns = np.triu_indices(height, 1)
            matrix[rows, columns] = matrix[columns, rows] = mover(rows, columns)
        else:
            down, across = np.indices(matrix.shape, np.int32).reshape(2, -1)
            matrix[down, across] = mover(down, height + across)
    sides = first, first if second is None else second
    result = matrix[tuple(0 if isinstance(side, str) else slice(None) for side in sides)]
    return result if result.ndim else float(result)


def _texts(given: Any) -> list[str]:
    texts = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(text, str) for text in texts):
        raise InputError("Word mover's distance is between texts, or lists of texts.")
    return texts


def _mover(corpus: Corpus, vectors: Any, normalize: bool) -> WordMover:
    if (longest := np.diff(corpus.terms.matrix.indptr).max()) > MOST_WORDS:
        raise InputError(f"A text may have {MOST_WORDS:,} different words; one has {longest:,}.")
    if isinstance(vectors, str | os.PathLike):
        return WordMover(*word_vectors(corpus, os.fspath(vectors)), normalize=normalize)
    tokens = written_words(corpus)
    return WordMover(tokens, _looked_up(tokens, vectors), normalize=normalize)


def _looked_up(tokens: Tokens, vectors: Mapping[str, Any]) -> Floats:
    try:
        rows = [row for row, word in enumerate(tokens.vocabulary) if word in vectors]
        found = [vectors[word] for word in tokens.vocabulary.gather(rows)]
        table = np.zeros((len(tokens.vocabulary), len(found[0]) if found else 1))
        table[rows] = np.asarray_chkfinite(found or 0, dtype=float)
    except (TypeError, ValueError) as error:
        raise OptionError("vectors must map words to finite vectors of one length.") from error
    return table

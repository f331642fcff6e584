"""The words of all posts as one flat array of numbers."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from propcache import cached_property
from scipy.sparse import csr_array

from microsumm.text.chunks import in_chunks
from microsumm.text.clean import fold
from microsumm.text.language import terms_of
from microsumm.text.words import split_words
from microsumm.types import Ints, Mask

STOP = -1


@dataclass(frozen=True)
class Tokens:
    """Post `i` is `ids[offsets[i]:offsets[i + 1]]`, and an id is a position in `vocabulary`."""

    vocabulary: pl.Series
    ids: Ints
    offsets: Ints

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def rows(self) -> Ints:
        """The post of each token."""
        return np.repeat(np.arange(len(self.lengths), dtype=np.int32), self.lengths)

    def of(self, row: int) -> Ints:
        return self.ids[self.offsets[row] : self.offsets[row + 1]]

    def matching(self, pattern: str) -> Mask:
        """Which tokens match."""
        found = np.zeros(len(self.vocabulary), dtype=bool)
        found[self.used] = self.vocabulary.gather(self.used).str.contains(pattern).to_numpy()
        return found[self.ids]

    @cached_property
    def used(self) -> Ints:
        """The ids that occur. A part of a corpus has the whole's vocabulary, and uses little."""
        return np.flatnonzero(np.bincount(self.ids, minlength=1))

    def count(self, tokens: Mask) -> Ints:
        """How many of these tokens each post has."""
        return np.diff(np.searchsorted(np.flatnonzero(tokens), self.offsets))

    def presence(self, tokens: Mask, columns: Ints, width: int) -> csr_array:
        """A row for each post, with a one in the column of each of these tokens."""
        cells = np.ones(tokens.sum()), (self.rows[tokens], columns[tokens])
        return csr_array(cells, shape=(len(self.lengths), width)).sign()

    def take(self, rows: Ints) -> "Tokens":
        lengths = self.lengths[rows]
        offsets = _offsets(lengths)
        positions = np.repeat(self.offsets[rows] - offsets[:-1], lengths) + np.arange(offsets[-1])
        return Tokens(self.vocabulary, self.ids[positions], offsets)

    def without_stop_words(self) -> "Tokens":
        kept = self.ids != STOP
        return Tokens(self.vocabulary, self.ids[kept], _offsets(kept)[self.offsets])

    def to_lists(self) -> list[list[str]]:
        """Each post's tokens as strings, for libraries that need them so."""
        kept = self.without_stop_words()
        strings = kept.vocabulary.gather(kept.ids).to_list()
        return [strings[a:b] for a, b in zip(kept.offsets[:-1], kept.offsets[1:], strict=True)]


def _offsets(lengths: np.ndarray) -> Ints:
    offsets = np.zeros(len(lengths) + 1, dtype=np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def _number(strings: pl.Series) -> tuple[pl.Series, Ints]:
    """The distinct strings in order of appearance, and each string's place among them."""
    distinct = strings.drop_nulls().unique(maintain_order=True)
    places = strings.cast(pl.Enum(distinct)).to_physical().cast(pl.Int32).fill_null(STOP)
    return distinct, places.to_numpy()


def _join(parts: list[pl.Series]) -> tuple[pl.Series, list[Ints]]:
    """One vocabulary for several, and where each one's entries are in it."""
    vocabulary, places = _number(pl.concat(parts))
    return vocabulary, np.split(places, np.cumsum([len(part) for part in parts[:-1]], dtype=int))


def _split(texts: pl.Series) -> tuple[pl.Series, Ints, Ints]:
    lists = split_words(fold(texts))
    return *_number(lists.explode().drop_nulls()), lists.list.len().to_numpy()


def tokenize(texts: pl.Series) -> Tokens:
    """Chunk by chunk, so that only a chunk's words are ever held as strings."""
    vocabularies, ids, lengths = zip(*in_chunks(_split, texts, "Splitting words"), strict=True)
    vocabulary, places = _join(list(vocabularies))
    flat = np.concatenate([place[chunk] for place, chunk in zip(places, ids, strict=True)])
    return Tokens(vocabulary, flat, _offsets(np.concatenate(lengths)))


def stem(words: Tokens, languages: pl.Series) -> Tokens:
    """The same tokens as stems, each in its post's language, with `STOP` for stop words."""
    names, language_of_post = _number(languages)
    size = len(words.vocabulary)
    if not size:
        return words
    pairs = np.repeat(language_of_post.astype(np.int64) * size, words.lengths) + words.ids
    used = np.zeros(len(names) * size, dtype=bool)
    used[pairs] = True
    stems = [
        terms_of(words.vocabulary.filter(used_words), name)
        for name, used_words in zip(names, used.reshape(-1, size), strict=True)
    ]
    vocabulary, places = _number(pl.concat(stems))
    term_of_pair = np.zeros(len(used), dtype=np.int32)
    term_of_pair[used] = places
    return Tokens(vocabulary, term_of_pair[pairs], words.offsets)

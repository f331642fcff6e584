"""One immutable corpus works out each view of the posts on first use, for all methods to share."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeVar

import numpy as np
import polars as pl
from propcache import cached_property
from scipy.sparse import csr_array

from microsumm.corpus import bag
from microsumm.corpus.bag import Bag
from microsumm.corpus.copies import described, merge_copies
from microsumm.corpus.tokens import Tokens, stem, tokenize
from microsumm.progress import report
from microsumm.text.clean import word_counts
from microsumm.text.language import post_languages
from microsumm.text.tagger import tag_words
from microsumm.types import POST_SCHEMA, Floats, Ints

T = TypeVar("T")
Feature = Literal["terms", "pairs"]


class Whole(Protocol):
    """The counts of a larger input that a corpus is part of."""

    @property
    def total(self) -> int: ...
    @property
    def total_distinct(self) -> int: ...
    def counts(self, feature: Feature) -> pl.DataFrame: ...


@dataclass(frozen=True, eq=False)
class Corpus:
    posts: pl.DataFrame
    """A row for each distinct post: `POST_SCHEMA`, `support`, `first_time` (of its earliest
    copy), its copy `key`, and whether it is a `repost` and `cut_off`."""
    whole: Whole | None = None
    row_of_input: Ints | None = None
    """For each post that was given to `from_posts`, the row that stands for it."""
    origin: "tuple[Corpus, Ints] | None" = None
    """For a `part`, the corpus that it is part of, and its rows there."""

    @classmethod
    def from_posts(cls, frame: pl.DataFrame, *, keep_copies: bool = False) -> "Corpus":
        report("Merging copies")
        posts = described(frame)
        posts, rows = (posts, np.arange(len(posts))) if keep_copies else merge_copies(posts)
        report("Merging copies", 1, 1)
        return cls(posts, row_of_input=rows)

    @classmethod
    def from_texts(cls, texts: Sequence[str], *, keep_copies: bool = False) -> "Corpus":
        columns = dict.fromkeys(POST_SCHEMA, None) | {"index": range(len(texts)), "text": texts}
        return cls.from_posts(pl.DataFrame(columns).cast(POST_SCHEMA), keep_copies=keep_copies)

    def __len__(self) -> int:
        return len(self.posts)

    def take(self, rows: Ints, *, whole: Whole | None = None) -> "Corpus":
        """Some of the rows, not tokenized again. Pass `whole=self` to keep this corpus's counts."""
        return self._with_tokens(Corpus(self.posts[rows], whole), rows)

    def part(self, rows: Ints, *, whole: Whole | None = None) -> "Corpus":
        """As `take`, and remembering its `origin`, so that methods can reuse their work on that."""
        top, places = (self.origin[0], self.origin[1][rows]) if self.origin else (self, rows)
        return self._with_tokens(Corpus(self.posts[rows], whole, origin=(top, places)), rows)

    def within(self, whole: Whole) -> "Corpus":
        """The same posts as a part of `whole`, sharing their tokens and matrices."""
        same = Corpus(self.posts, whole)
        vars(same).update(languages=self.languages, words=self.words, stems=self.stems)
        bags: dict[Feature, Bag] = {"terms": self.terms, "pairs": self.pairs}
        for feature, own in bags.items():
            vars(same)[feature] = Bag(
                own.matrix, bag.counts_within(own.counts, whole.counts(feature))
            )
        return same

    def _with_tokens(self, part: "Corpus", rows: Ints) -> "Corpus":
        part.__dict__.update(
            languages=self.languages.gather(rows),
            words=self.words.take(rows),
            stems=self.stems.take(rows),
        )
        return part

    def shared(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Keep something costly that a method derives from this corpus, for later runs on it."""
        kept: dict[Hashable, Any] = self.__dict__.setdefault("_shared", {})
        if key not in kept:
            kept[key] = compute()
        return kept[key]

    @property
    def texts(self) -> pl.Series:
        return self.posts["text"]

    @cached_property
    def support(self) -> Floats:
        return self.posts["support"].to_numpy().astype(float)

    @cached_property
    def total(self) -> int:
        """Posts in the whole input, copies included."""
        return int(self.support.sum()) if self.whole is None else self.whole.total

    @property
    def total_distinct(self) -> int:
        return len(self) if self.whole is None else self.whole.total_distinct

    @cached_property
    def word_counts(self) -> Ints:
        """What each post costs of a budget in words."""
        return word_counts(self.texts).to_numpy().astype(np.int64)

    @cached_property
    def characters(self) -> Ints:
        return self.texts.str.len_chars().to_numpy().astype(np.int64)

    @cached_property
    def stream_order(self) -> Ints:
        """Rows in the order of posting, which is the input's order where there are no times."""
        order = pl.arg_sort_by("first_time", nulls_last=True, maintain_order=True)
        return self.posts.select(order).to_series().to_numpy().astype(np.int64)

    @cached_property
    def languages(self) -> pl.Series:
        return post_languages(self.posts)

    @cached_property
    def words(self) -> Tokens:
        """Lower-case words as written, stop words included."""
        return tokenize(self.texts)

    @cached_property
    def stems(self) -> Tokens:
        """The term for each token of `words`, or `STOP`. Ids are columns of `terms`."""
        return stem(self.words, self.languages)

    @cached_property
    def content(self) -> Tokens:
        """`stems` without the stop words."""
        return self.stems.without_stop_words()

    @cached_property
    def tags(self) -> pl.Series:
        """The part of speech of each word in `words.vocabulary`."""
        return tag_words(self.words.vocabulary)

    @cached_property
    def terms(self) -> Bag:
        return self._bag("terms", *bag.term_matrix(self.content))

    @cached_property
    def pairs(self) -> Bag:
        return self._bag("pairs", *bag.pair_matrix(self.content))

    def counts(self, feature: Feature) -> pl.DataFrame:
        return (self.terms if feature == "terms" else self.pairs).counts

    def _bag(self, feature: Feature, matrix: csr_array, keys: pl.Series) -> Bag:
        counts = bag.own_counts(matrix, keys, self.support)
        if self.whole is not None:
            counts = bag.counts_within(counts, self.whole.counts(feature))
        return Bag(matrix, counts)

    @cached_property
    def idf(self) -> Floats:
        """Smoothed, so that a term that is in every post still weighs a little."""
        return np.log((1 + self.total) / (0.5 + self.terms.posts))

    @cached_property
    def tfidf(self) -> csr_array:
        """Rows of length one, so that the product of two is their cosine."""
        counts = self.terms.matrix
        return bag.unit_rows(bag.with_values(counts, counts.data * self.idf[counts.indices]))

    @cached_property
    def bm25(self) -> csr_array:
        """Okapi BM25 weights, with the usual k1 = 1.2 and b = 0.75."""
        counts, lengths = self.terms.matrix, self.content.lengths
        idf = np.log1p((self.total - self.terms.posts + 0.5) / (self.terms.posts + 0.5))
        mean_length = max(np.average(lengths, weights=self.support), 1)
        damping = np.repeat(1.2 * (0.25 + 0.75 * lengths / mean_length), np.diff(counts.indptr))
        weights = idf[counts.indices] * counts.data * 2.2 / (counts.data + damping)
        return bag.with_values(counts, weights)

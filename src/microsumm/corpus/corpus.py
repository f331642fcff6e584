"""One immutable corpus works out each view of the posts on first use, for all methods to share."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, TypeVarTuple

import numpy as np
import polars as pl
from propcache import cached_property
from scipy.sparse import csr_array

from microsumm.corpus import bag
from microsumm.corpus.bag import Bag
from microsumm.corpus.copies import merge_copies, with_copy_keys
from microsumm.corpus.tokens import Tokens, stem, tokenize
from microsumm.text.clean import word_counts
from microsumm.text.language import post_languages
from microsumm.text.tagger import tag_words
from microsumm.types import POST_SCHEMA, Floats, Ints, Mask

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
Feature = Literal["terms", "pairs"]
FEW_POSTS = 100
"""Fewer than this are too few to judge by one another, and a weak line among them costs little."""
# Enough for someone on the page to try a query or a pin, and come back.
_KEPT_LATELY = 4


def weights_of(posts: pl.DataFrame) -> Floats:
    """How many input posts each stands for: its copies, and in a sample those not drawn."""
    return posts["support"].to_numpy() / _chances(posts)


def _chances(posts: pl.DataFrame) -> Floats:
    return posts["chance"].to_numpy() if "chance" in posts else np.ones(len(posts))


@dataclass(frozen=True, eq=False)
class Corpus:
    posts: pl.DataFrame
    """A row for each distinct post: `POST_SCHEMA`, `support`, `first_time` (of its earliest
    copy), its copy `key`, and whether it is a `repost` and `cut_off`. In a sample of a large
    input, also the `chance` that it had of being drawn."""
    whole: "Corpus | None" = None
    """Supplies the word counts, if they are to be those of more posts than these."""
    parent: "Corpus | None" = None
    """The corpus that this one was taken from, whose tokens it reuses."""
    parent_rows: Ints | None = None
    """Its rows there, unless it has them all."""
    _derived: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def from_posts(cls, frame: pl.DataFrame, *, keep_copies: bool = False) -> "Corpus":
        return cls(merge_copies(with_copy_keys(frame), keep_copies=keep_copies)[0])

    @classmethod
    def from_texts(cls, texts: Sequence[str], *, keep_copies: bool = False) -> "Corpus":
        columns = dict.fromkeys(POST_SCHEMA, None) | {"index": range(len(texts)), "text": texts}
        return cls.from_posts(pl.DataFrame(columns).cast(POST_SCHEMA), keep_copies=keep_copies)

    def __len__(self) -> int:
        return len(self.posts)

    def take(self, rows: Ints | None = None, *, whole: "Corpus | None" = None) -> "Corpus":
        """Some rows, or all, not tokenized again. `whole=self` keeps this corpus's counts."""
        return Corpus(self.posts if rows is None else self.posts[rows], whole, self, rows)

    @property
    def root(self) -> "Corpus":
        """The corpus that this one was first taken from, or itself."""
        return self if self.parent is None else self.parent.root

    def rows_in(self, ancestor: "Corpus") -> Ints:
        """Where these posts are in a corpus that this one was taken from, or in itself."""
        if self is ancestor:
            return np.arange(len(self))
        assert self.parent is not None
        rows = self.parent.rows_in(ancestor)
        return rows if self.parent_rows is None else rows[self.parent_rows]

    def derived(self, compute: Callable[["Corpus", *Arguments], T], *arguments: *Arguments) -> T:
        """`compute(self, *arguments)`, worked out once and kept as long as the corpus is."""
        if (key := (compute, *arguments)) not in self._derived:
            self._derived[key] = compute(self, *arguments)
        return self._derived[key]

    def lately(self, key: Hashable, compute: Callable[[], T]) -> T:
        """As `derived`, for what varies with the request: only the latest few are kept."""
        kept = dict(self._derived.get("lately", ()))
        value = kept[key] if key in kept else compute()
        # Replaced whole, since other threads may be reading it.
        others = [item for item in self._derived.get("lately", ()) if item[0] != key]
        self._derived["lately"] = [*others, (key, value)][-_KEPT_LATELY:]
        return value

    @property
    def texts(self) -> pl.Series:
        return self.posts["text"]

    @cached_property
    def support(self) -> Floats:
        return self.posts["support"].to_numpy().astype(float)

    @cached_property
    def chances(self) -> Floats:
        return _chances(self.posts)

    @property
    def is_sample(self) -> bool:
        return bool((self.chances < 1).any())

    @cached_property
    def weights(self) -> Floats:
        return weights_of(self.posts)

    def count(self, rows: Ints | Mask | None = None) -> int:
        """The input posts that some rows, or all, stand for."""
        return round((self.weights if rows is None else self.weights[rows]).sum())

    def count_distinct(self, rows: Ints | Mask | None = None) -> int:
        return round((1 / (self.chances if rows is None else self.chances[rows])).sum())

    @cached_property
    def total(self) -> int:
        """Posts in the whole input, copies included."""
        return self.count() if self.whole is None else self.whole.total

    @cached_property
    def total_distinct(self) -> int:
        return self.count_distinct() if self.whole is None else self.whole.total_distinct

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
        if self.parent is None:
            return post_languages(self.posts)
        return self.parent.languages.gather(self.rows_in(self.parent))

    @cached_property
    def words(self) -> Tokens:
        """Lower-case words as written, stop words included."""
        return tokenize(self.texts) if self.parent is None else self._own(self.parent.words)

    @cached_property
    def stems(self) -> Tokens:
        """The term for each token of `words`, or `STOP`. Ids are columns of `terms`."""
        if self.parent is None:
            return stem(self.words, self.languages)
        return self._own(self.parent.stems)

    def _own(self, parent_tokens: Tokens) -> Tokens:
        return parent_tokens if self.parent_rows is None else parent_tokens.take(self.parent_rows)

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
        return self._bag("terms", bag.term_matrix)

    @cached_property
    def pairs(self) -> Bag:
        return self._bag("pairs", bag.pair_matrix)

    def counts(self, feature: Feature) -> pl.DataFrame:
        return getattr(self, feature).counts

    def _bag(self, feature: Feature, count: Callable[[Tokens], tuple[csr_array, pl.Series]]) -> Bag:
        if self.parent is not None and self.parent_rows is None:
            matrix, keys = getattr(self.parent, feature).matrix, self.parent.counts(feature)["key"]
        else:
            matrix, keys = count(self.content)
        counts = bag.own_counts(matrix, keys, self.support, self.chances)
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
        mean_length = max(np.average(lengths, weights=self.weights), 1)
        damping = np.repeat(1.2 * (0.25 + 0.75 * lengths / mean_length), np.diff(counts.indptr))
        weights = idf[counts.indices] * counts.data * 2.2 / (counts.data + damping)
        return bag.with_values(counts, weights)

"""Posts as a sparse matrix of terms or term pairs, with how common each is in the whole input."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from propcache import cached_property
from scipy.sparse import csr_array

from microsumm.corpus.tokens import Tokens
from microsumm.types import Floats, Ints

COUNT_COLUMNS = ("posts", "distinct", "occurrences")
# A dense block of this many products takes 40 MB.
_BLOCK_CELLS = 5_000_000


@dataclass(frozen=True)
class Bag:
    """Counts cover the whole input, even where `matrix` holds only a shortlist of it."""

    matrix: csr_array
    """How often each post (row) has each feature (column)."""
    counts: pl.DataFrame
    """A row for each feature: a `key` that is the same in every corpus, and `COUNT_COLUMNS`."""

    @cached_property
    def posts(self) -> Floats:
        """How many posts have each feature, copies included."""
        return self.counts["posts"].to_numpy().astype(float)

    @cached_property
    def distinct(self) -> Floats:
        """How many posts have each feature, copies counted once."""
        return self.counts["distinct"].to_numpy().astype(float)

    @cached_property
    def occurrences(self) -> Floats:
        """How often each feature is written, copies included."""
        return self.counts["occurrences"].to_numpy().astype(float)

    @cached_property
    def presence(self) -> csr_array:
        """`matrix` with ones for its counts."""
        return with_values(self.matrix, np.ones(self.matrix.nnz))

    def features_of(self, row: int) -> Ints:
        return columns_of(self.matrix, row)


def with_values(matrix: csr_array, values: np.ndarray) -> csr_array:
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def columns_of(matrix: csr_array, row: int) -> Ints:
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]


def dense_row(matrix: csr_array, row: int) -> Floats:
    """Several times faster than indexing the matrix."""
    cells = slice(matrix.indptr[row], matrix.indptr[row + 1])
    vector = np.zeros(matrix.shape[1])
    vector[matrix.indices[cells]] = matrix.data[cells]
    return vector


def unit_rows(matrix: csr_array) -> csr_array:
    """Rows scaled to length one; empty rows stay empty."""
    norms = np.sqrt(with_values(matrix, matrix.data**2).sum(axis=1))
    norms[norms == 0] = 1
    return with_values(matrix, matrix.data / np.repeat(norms, np.diff(matrix.indptr)))


def nearest(vectors: csr_array, targets: csr_array) -> tuple[Ints, Floats]:
    """For each vector, the target with the largest product, and that product."""
    step = max(1, _BLOCK_CELLS // targets.shape[0])
    transposed = targets.T.tocsr()
    found, products = [], []
    for start in range(0, vectors.shape[0], step):
        block = (vectors[start : start + step] @ transposed).toarray()
        found.append(block.argmax(axis=1))
        products.append(block.max(axis=1))
    return np.concatenate(found), np.concatenate(products)


def count_matrix(features: Ints, offsets: Ints, width: int) -> csr_array:
    # Copies, since summing duplicates sorts in place.
    layout = features.astype(np.int32), offsets.astype(np.int32)
    matrix = csr_array((np.ones(len(features)), *layout), shape=(len(offsets) - 1, width))
    matrix.sum_duplicates()
    return matrix


def term_matrix(terms: Tokens) -> tuple[csr_array, pl.Series]:
    """Counts of each term, and the columns' keys."""
    return count_matrix(terms.ids, terms.offsets, len(terms.vocabulary)), terms.vocabulary.hash()


def pair_matrix(terms: Tokens) -> tuple[csr_array, pl.Series]:
    """Counts of neighbouring terms, stop words skipped, and the columns' keys."""
    rows = terms.rows
    hashes = terms.vocabulary.hash().to_numpy()[terms.ids]
    keys = (hashes[:-1] * np.uint64(0x9E3779B97F4A7C15) + hashes[1:])[rows[:-1] == rows[1:]]
    distinct, features = np.unique(keys, return_inverse=True)
    offsets = np.r_[0, np.cumsum(np.maximum(terms.lengths - 1, 0))]
    return count_matrix(features, offsets, len(distinct)), pl.Series(distinct)


def own_counts(
    matrix: csr_array, keys: pl.Series, support: Floats, chances: Floats
) -> pl.DataFrame:
    presence = with_values(matrix, np.ones(matrix.nnz))

    def counted(weights: Floats) -> Floats:
        return np.array(
            [support * weights @ presence, weights @ presence, support * weights @ matrix]
        )

    counts = counted(np.ones(len(support)))
    if (chances < 1).any():
        # What only one post of a sample has is most likely in no other, as Good and Turing found.
        counts += (counted(1 / chances) - counts) * (1 - 1 / counts[1].clip(min=1))
    columns = zip(COUNT_COLUMNS, counts.round().astype(np.uint32), strict=True)
    return pl.DataFrame({"key": keys, **dict(columns)})


def counts_within(own: pl.DataFrame, whole: pl.DataFrame) -> pl.DataFrame:
    """The whole input's counts of a part's features; the part's own where the whole has none."""
    shared = whole.filter(pl.col("key").is_in(own["key"].implode()))
    joined = own.join(shared, on="key", how="left", suffix="_whole", maintain_order="left")
    return joined.select("key", *(pl.max_horizontal(c, f"{c}_whole") for c in COUNT_COLUMNS))

"""Measures of pairs of statements, as matrices."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from microsumm.types import Floats, Ints, Mask


@dataclass(frozen=True)
class Pairs:
    """Each argument of its methods has a row for every statement."""

    rows: Ints
    columns: Ints

    def shared(self, matrix: csr_array) -> Floats:
        matrix = matrix.astype(np.float32)
        return (matrix[self.rows] @ matrix[self.columns].T).toarray()

    def outer(self, operation: np.ufunc, values: np.ndarray) -> np.ndarray:
        return operation.outer(values[self.rows], values[self.columns])

    def apart(self, values: Floats) -> Floats:
        return abs(self.outer(np.subtract, values.astype(np.float32)))

    def outcounted(self, tallies: pl.DataFrame) -> tuple[Mask, Mask]:
        """Whether two count the same thing, and whether the second has more of it."""
        first, second = (
            pl.DataFrame({"row": own}).with_row_index().join(tallies.cast({"row": int}), "row")
            for own in (self.rows.astype(np.int64), self.columns.astype(np.int64))
        )
        both = first.join(second, "thing")
        same, more = np.zeros((2, len(self.rows), len(self.columns)), dtype=bool)
        higher = both.filter(pl.col("value_right") > pl.col("value"))
        for mask, pairs in ((same, both), (more, higher)):
            mask[pairs["index"].to_numpy(), pairs["index_right"].to_numpy()] = True
        return same, more

    def naming(self, names: csr_array) -> dict[str, Mask]:
        """Whether two have a name in common, and if not, whether both or one have any."""
        common, named = self.shared(names) > 0, names.sum(axis=1) > 0
        return {
            "name": common,
            "other names": ~common & self.outer(np.logical_and, named),
            "one has names": self.outer(np.not_equal, named),
        }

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
        return self.across(matrix, matrix)

    def across(self, first: csr_array, second: csr_array) -> Floats:
        own, other = first[self.rows].astype(np.float32), second[self.columns].astype(np.float32)
        return (own @ other.T).toarray()

    def outer(self, operation: np.ufunc, values: np.ndarray) -> np.ndarray:
        return operation.outer(values[self.rows], values[self.columns])

    def apart(self, values: Floats) -> Floats:
        return abs(self.outer(np.subtract, values.astype(np.float32)))

    def outcounted(self, tallies: csr_array) -> Mask:
        """Whether the second has more of something that both count."""
        first, second = (
            pl.DataFrame({"at": own.row, "thing": own.col, "count": own.data})
            for own in (tallies[self.rows].tocoo(), tallies[self.columns].tocoo())
        )
        higher = first.join(second, "thing").filter(pl.col("count_right") > pl.col("count"))
        more = np.zeros((len(self.rows), len(self.columns)), dtype=bool)
        more[higher["at"].to_numpy(), higher["at_right"].to_numpy()] = True
        return more

    def naming(self, names: csr_array) -> dict[str, Mask]:
        """Whether two have a name in common, and if not, whether both or one have any."""
        common, named = self.shared(names) > 0, names.sum(axis=1) > 0
        return {
            "name": common,
            "other names": ~common & self.outer(np.logical_and, named),
            "one has names": self.outer(np.not_equal, named),
        }

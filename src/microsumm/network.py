"""A small neural network over a table of features, as plain data; and logits as probabilities."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl
from propcache import cached_property

from microsumm.errors import require
from microsumm.types import Floats, Ints

_BIAS, _OUTPUT = "bias", "output"


# Importing scipy.special for these two would add a tenth to the whole command.
def probability(logits: Floats) -> Floats:
    return (1 + np.tanh(logits / 2)) / 2


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def is_number(column: pl.Series) -> bool:
    return column.dtype.is_numeric() or column.dtype == pl.Boolean


@dataclass(frozen=True)
class Network:
    """One hidden layer. `weights` has a row for each `feature`, or for each of its `value`s.

    The rows `_BIAS` and `_OUTPUT` complete it; the value of `_OUTPUT` is the output's own bias.
    """

    weights: pl.DataFrame

    @cached_property
    def _rows(self) -> dict[str, dict[str, int]]:
        rows: dict[str, dict[str, int]] = {}
        for row, (feature, value) in enumerate(self.weights.select("feature", "value").iter_rows()):
            rows.setdefault(feature, {})[value] = row
        return rows

    def probabilities(self, features: pl.DataFrame) -> Floats:
        # The last row is for values that were never seen.
        weights = np.pad(self.weights["weights"].to_numpy(), ((0, 1), (0, 0)))
        numbers = [column.name for column in features if is_number(column)]
        matrix = features.select(numbers).cast(pl.Float32).fill_null(0).to_numpy()
        hidden = matrix @ weights[[self._rows[name][""] for name in numbers]]
        hidden += weights[self._rows[_BIAS][""]]
        for column in features.drop(numbers):
            hidden += weights[_positions(column, self._rows.get(column.name, {}))]
        ((bias, row),) = self._rows[_OUTPUT].items()
        return probability(np.maximum(hidden, 0, out=hidden) @ weights[row] + float(bias))

    @classmethod
    def fit(
        cls,
        features: pl.DataFrame,
        truth: pl.Series,
        values: Mapping[str, pl.Series],
        seeds: int,
        **settings: Any,
    ) -> Self:
        """`values` are those to learn, of each feature that is no number; `settings` are those of
        scikit-learn's `MLPClassifier`. Networks from several seeds are averaged, by standing side
        by side in one layer."""
        from scipy import sparse

        network = require("sklearn.neural_network", "ensembles").MLPClassifier
        blocks, inputs = [], []
        for column in features:
            if is_number(column):
                numbers = column.cast(pl.Float32).fill_null(0).to_numpy()
                blocks.append(sparse.csr_array(numbers[:, None]))
                inputs.append((column.name, ""))
            else:
                known = {value: row for row, value in enumerate(values[column.name])}
                one_hot = sparse.eye_array(len(known) + 1, dtype=np.float32, format="csr")
                blocks.append(one_hot[_positions(column, known)][:, :-1])
                inputs += [(column.name, value) for value in known]
        matrix = sparse.hstack(blocks, format="csr")
        layers, bias = [], 0.0
        for seed in range(seeds):
            with warnings.catch_warnings(action="ignore"):  # It is stopped early on purpose.
                model = network(random_state=seed, **settings).fit(matrix, truth.to_numpy())
            hidden, output = model.coefs_
            layers.append(np.vstack([hidden, model.intercepts_[0], output.T / seeds]))
            bias += float(model.intercepts_[1][0]) / seeds
        rows = [*inputs, (_BIAS, ""), (_OUTPUT, f"{bias:.4f}")]
        names = pl.DataFrame(rows, ["feature", "value"], orient="row")
        return cls(names.with_columns(weights=np.hstack(layers).round(3).astype(np.float32)))


def _positions(column: pl.Series, known: Mapping[str, int]) -> Ints:
    """What `known` has for each cell, or -1."""
    if isinstance(column.dtype, pl.Enum):
        table = np.array([*(known.get(value, -1) for value in column.dtype.categories), -1])
        return table[column.to_physical().fill_null(len(table) - 1).to_numpy()]
    return column.replace_strict(known, default=-1, return_dtype=pl.Int64).to_numpy()

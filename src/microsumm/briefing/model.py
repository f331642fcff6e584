"""What the brief has learned, as plain data. `python -m benchmarks.brief_fit` rebuilds it."""

from functools import cache
from importlib.resources import files

import msgspec
import numpy as np
import polars as pl
from scipy.sparse import csr_array

from microsumm.types import Floats

MODEL_FILE = files("microsumm") / "data" / "brief-model.json"


class Model(msgspec.Struct, frozen=True, eq=False):
    """Two logistic regressions on the same features: whether a statement is worth passing on, and
    whether it gives one of the event's key facts."""

    bias: tuple[float, float]
    weights: dict[str, tuple[float, float]]
    credit: list[str] = []

    def probabilities(self, features: csr_array, names: pl.Series) -> Floats:
        """A column for each regression."""
        known = names.is_in(list(self.weights)).arg_true().to_numpy()
        weights = np.array([self.weights[name] for name in names.gather(known)]).reshape(-1, 2)
        return 1 / (1 + np.exp(-(features[:, known] @ weights + self.bias)))


@cache
def bundled_model() -> Model:
    return msgspec.json.decode(MODEL_FILE.read_bytes(), type=Model)

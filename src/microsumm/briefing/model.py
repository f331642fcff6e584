"""What the brief has learned, as plain data. `python -m benchmarks.brief_fit` rebuilds it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from microsumm.types import Floats

_DATA = Path(__file__).parents[1] / "data"

TOPIC_STAGES = ("alone", "stories", "in_context")


class Features(NamedTuple):
    matrix: csr_array
    """A row for each statement."""
    names: pl.Series

    @staticmethod
    def joined(*parts: "Features") -> "Features":
        matrices, names = zip(*parts, strict=True)
        return Features(hstack(matrices, format="csr"), pl.concat(names))


@dataclass(frozen=True, eq=False)
class Linear:
    """Regressions on the same features. One that is named "bias" is always 1."""

    names: pl.Series
    weights: Floats
    """A row for each name, and a column for each regression."""

    def of(self, names: pl.Series | list[str]) -> Floats:
        """The rows of these features. Those that it never saw weigh nothing."""
        rows = pl.Series(names).replace_strict(self.names, range(len(self.names)), default=-1)
        return self.weights[rows.to_numpy()] * (rows >= 0).to_numpy()[:, None]

    def logits(self, features: Features) -> Floats:
        return features.matrix @ self.of(features.names) + self.of(["bias"])

    def of_measures(self, measures: Mapping[str, Floats]) -> Floats:
        """The logits for arrays of one shape, with a last axis for the regressions."""
        stacked = np.stack(list(measures.values()), axis=-1)
        return stacked @ self.of(list(measures)) + self.of(["bias"])


class Model(NamedTuple):
    """Each stage reads the output of those before it. `Judgement` names their columns."""

    aspects: Linear
    alone: Linear
    stories: Linear
    in_context: Linear
    sections: Linear


def save(name: str, stages: Mapping[str, Linear], credit: str) -> None:
    arrays = {"credit": _packed(credit)}
    for stage, linear in stages.items():
        arrays[f"{stage} names"] = _packed("\n".join(linear.names))
        arrays[stage] = linear.weights.astype(np.float16)
    np.savez_compressed(_DATA / f"brief-{name}.npz", allow_pickle=False, **arrays)


def _packed(text: str) -> np.ndarray:
    return np.frombuffer(text.encode(), np.uint8)


@cache
def bundled(name: str, stage: str) -> Linear:
    with np.load(_DATA / f"brief-{name}.npz") as arrays:
        names = arrays[f"{stage} names"].tobytes().decode().split("\n")
        return Linear(pl.Series(names), arrays[stage].astype(np.float32))


@cache
def bundled_model() -> Model:
    return Model(*(bundled("model", stage) for stage in Model._fields))


@cache
def bundled_topic_model() -> Model:
    """For a topic that is no disaster."""
    return bundled_model()._replace(**{stage: bundled("topics", stage) for stage in TOPIC_STAGES})

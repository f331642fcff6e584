"""Finds place names: a small neural network judges each candidate, and the best ones are kept."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
from propcache import cached_property

from microsumm.geo.features import describe
from microsumm.geo.gazetteer import DATA
from microsumm.geo.spans import candidates
from microsumm.geo.words import split
from microsumm.types import Floats, Ints, Mask

MODEL_FILE = DATA / "tagger.parquet"
# These four gave the best F1 on development events that training left out. IDRISI leaves many
# names unmarked, so the threshold is below a half.
THRESHOLD, _LEAST = 0.35, 0.12
_FROM_OTHER_USES = 0.25
_PER_LISTED_WORD = 0.6
BIAS, OUTPUT = "bias", "output"


def is_number(column: pl.Series) -> bool:
    return column.dtype.is_numeric() or column.dtype == pl.Boolean


def positions(column: pl.Series, known: Mapping[str, int]) -> Ints:
    """What `known` has for each cell, or -1."""
    if isinstance(column.dtype, pl.Enum):
        table = np.array([*(known.get(value, -1) for value in column.dtype.categories), -1])
        return table[column.to_physical().fill_null(len(table) - 1).to_numpy()]
    return column.replace_strict(known, default=-1, return_dtype=pl.Int64).to_numpy()


@dataclass(frozen=True)
class Tagger:
    """One hidden layer. `weights` has a row for each `feature`, or for each of its `value`s.

    The rows `BIAS` and `OUTPUT` complete it; the value of `OUTPUT` is the output's own bias.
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
        hidden += weights[self._rows[BIAS][""]]
        for column in features.drop(numbers):
            hidden += weights[positions(column, self._rows.get(column.name, {}))]
        ((bias, row),) = self._rows[OUTPUT].items()
        odds = np.maximum(hidden, 0, out=hidden) @ weights[row] + float(bias)
        return (1 + np.tanh(odds / 2)) / 2

    def tag(self, texts: pl.Series, languages: pl.Series) -> pl.DataFrame:
        """Every candidate's `row`, `start`, `end`, `key`, and if it is `chosen` or `overlapped`."""
        words = split(texts, languages)
        spans = candidates(words)
        probability = self.probabilities(describe(words, spans)) if len(spans) else np.zeros(0)
        return choose(words, spans, probability)


def _keep_best(first: Ints, last: Ints, probability: Floats, priority: Floats) -> tuple[Mask, Mask]:
    """Which spans are chosen, and which overlap a chosen one."""
    length = int(last.max(initial=0)) + 2
    # Spans that disagree only on where a name ends agree that there is one.
    covered = np.cumsum(
        np.bincount(first, probability, length) - np.bincount(last + 1, probability, length)
    )
    likely = np.flatnonzero(
        (np.maximum(covered[first], covered[last]) >= THRESHOLD) & (probability >= _LEAST)
    )
    chosen, taken = np.zeros(len(first), dtype=bool), bytearray(length)
    for span in likely[np.argsort(-priority[likely], kind="stable")].tolist():
        start, stop = first[span], last[span] + 1
        if not any(taken[start:stop]):
            chosen[span], taken[start:stop] = True, b"\1" * (stop - start)
    used = np.frombuffer(taken, dtype=bool)
    return chosen, ~chosen & (used[first] | used[last])


def choose(words: pl.DataFrame, spans: pl.DataFrame, probability: Floats) -> pl.DataFrame:
    first, last = spans["first"].to_numpy(), spans["last"].to_numpy()
    # "Mexico City" is not Mexico, though IDRISI often marks it so.
    whole_name = _PER_LISTED_WORD * (last - first) * spans["listed"].to_numpy()
    _, overlapped = _keep_best(first, last, probability, probability + whole_name)
    names = spans["key"].rank("dense").to_numpy()
    usual = np.bincount(names, probability * ~overlapped) / np.bincount(names, ~overlapped).clip(1)
    probability = probability + _FROM_OTHER_USES * (usual[names] - probability) * ~overlapped
    chosen, overlapped = _keep_best(first, last, probability, probability + whole_name)
    return spans.select(
        "key",
        "listed",
        row=words["row"].gather(first),
        start=words["start"].gather(first),
        end=words["end"].gather(last),
        chosen=chosen,
        overlapped=overlapped,
    )


@cache
def bundled_tagger() -> Tagger:
    return Tagger(pl.read_parquet(MODEL_FILE))

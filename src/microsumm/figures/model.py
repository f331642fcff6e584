"""How likely each value of a figure is to be the one that a careful reader would take as current.

Boosted trees weigh the `evidence`. `python -m benchmarks.figures fit` writes the model's file.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from microsumm.figures.evidence import Features, evidence_of
from microsumm.figures.path import path_chances
from microsumm.figures.tally import ESTABLISHED, NEAR, Tally
from microsumm.network import probability
from microsumm.types import Floats, Ints

MODEL_FILE = Path(__file__).parents[1] / "data" / "figures-model.json"
THRESHOLD, TOLL_THRESHOLD = 0.75, 0.8
"""The least probability at which a figure is shown. Where a wrong figure costs five absent ones,
the cross-validated cost changes little from 0.75 to 0.85. A wrong death toll is worse still."""
_SECOND = 0.2  # The share of a close value's probability that counts for the likeliest.
_TIE = 0.03  # Probabilities this close differ by chance.
_REPLACED = 0.08  # A value that is this much less likely still replaces an older one.


@dataclass(frozen=True)
class Trees:
    """A row for each tree, all full and of one depth. Node n's children are 2n + 1 and 2n + 2."""

    names: list[str]
    features: Ints
    """The number in `names` of what each inner node tests."""
    limits: Floats
    """Above its node's limit, a feature leads to the second child."""
    leaves: Floats
    """What each leaf adds to the log odds."""

    def chances(self, evidence: Features) -> Floats:
        table = np.column_stack([evidence[name] for name in self.names])
        rows, (trees, inner) = np.arange(len(table))[:, None], self.features.shape
        tree, node = np.arange(trees), np.zeros((len(table), trees), np.int64)
        for _ in range(inner.bit_length()):
            node = 2 * node + 1 + (table[rows, self.features[tree, node]] > self.limits[tree, node])
        return probability(self.leaves[tree, node - inner].sum(axis=1))


@dataclass(frozen=True)
class Model:
    path: dict[str, float]
    trees: Trees

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Model":
        arrays = (np.array(saved[name]) for name in ("features", "limits", "leaves"))
        return cls(saved["path"], Trees(saved["names"], *arrays))

    def current(self, tally: Tally) -> float | None:
        """The value to show, if any is likely enough."""
        if revised := tally.revised_magnitude():
            return revised
        candidates = tally.candidates()
        if not candidates.any():
            return None
        by_path = path_chances(tally, self.path)
        chances = self.trees.chances(evidence_of(tally, by_path)) * candidates
        best = chances.argmax()
        near = abs(tally.ratios(tally.values)[best]) <= np.log(NEAR)
        # Doubt between 14 and 15 is less reason to show neither, where many give each.
        seconds = (
            near & (tally.count(tally.gives) >= ESTABLISHED) & (tally.values != tally.values[best])
        )
        least = TOLL_THRESHOLD if tally.question.kind == "dead" else THRESHOLD
        if chances[best] + _SECOND * chances[seconds].max(initial=0) < least:
            return None
        # 1,100 and 1,127 may both be right. The path tells which is the later or the more exact.
        behind = chances[best] - chances
        replaces = tally.replaces() & near & (behind <= _REPLACED)
        tied = near & ((behind <= _TIE) | replaces[best])
        tied &= ~(replaces @ tied)
        return float(tally.values[np.where(tied, by_path, -1).argmax()])


@cache
def shipped_model() -> Model:
    return Model.from_json(json.loads(MODEL_FILE.read_text("utf-8")))

"""Weigh the reports of each value."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from microsumm.types import Floats, Ints

# What a report weighs, beside a plain and clear one.
_OFFICIAL, _UNCLEAR, _GUESSED = 1.5, 0.6, 0.3
_MOST_VALUES = 200


@dataclass(frozen=True)
class Tally:
    """The reports of one value of one label. Copies of a text are one report, and add little."""

    value: int
    turns: Ints
    """When each report first appeared, as a rank among all claims, ascending."""
    weights: Floats
    posts: int
    stated: float
    """The weight of the reports that are no guesses, less that of denials."""
    clear: bool
    """Some report is beyond doubt, and most are neither guesses nor denials."""
    official: bool
    revised: bool
    rough: bool

    @property
    def weight(self) -> float:
        return float(self.weights.sum())

    @property
    def onset(self) -> int:
        """When the value caught on. One early post does not date it."""
        return int(self.turns[min(len(self.turns) - 1, max(1, len(self.turns) // 10))])

    def since(self, turn: int) -> float:
        return float(self.weights[self.turns >= turn].sum())


def strength() -> pl.Expr:
    firmness = (
        pl.when(pl.col("stance") == "guessed")
        .then(_GUESSED)
        .when("clear")
        .then(1.0)
        .otherwise(_UNCLEAR)
    )
    return firmness * pl.when("official").then(_OFFICIAL).otherwise(1.0)


def tallies(claims: pl.DataFrame) -> dict[str, list[Tally]]:
    """Each label's values, from claims that are numbered by `turn`."""
    weight, stance = pl.col("weight"), pl.col("stance")
    # An account that repeats itself is one voice.
    voices = claims.filter(
        pl.col("author").is_null()
        | pl.struct("label", "value", "stance", "author").is_first_distinct()
    )
    reports = (
        voices.with_columns(weight=strength())
        .group_by("label", "value", "stance", "wording", maintain_order=True)
        .agg(
            pl.col("turn", "weight", "clear", "official", "revised", "rough").first(),
            posts=pl.len(),
        )
        .with_columns(weight * (1 + pl.col("posts").log()))
    )
    affirmed, stated = stance != "denied", stance == "stated"
    values = (
        reports.group_by("label", "value", maintain_order=True)
        .agg(
            turns=pl.col("turn").filter(affirmed),
            weights=weight.filter(affirmed),
            posts=(pl.col("posts") * affirmed).sum(),
            stated=(weight * stated).sum() - 2 * (weight * ~affirmed).sum(),
            clear=(pl.col("clear") & stated).any() & (stated.mean() >= 0.5),
            official=pl.col("official").filter(stated).mean().fill_null(0) >= 0.5,
            revised=(pl.col("revised") & stated).any(),
            rough=pl.col("rough").mean() > 1 / 3,
        )
        .filter(pl.col("posts") > 0)
        .filter(pl.col("posts").rank("ordinal", descending=True).over("label") <= _MOST_VALUES)
    )
    found: dict[str, list[Tally]] = {}
    for label, value, turns, weights, *rest in values.iter_rows():
        found.setdefault(label, []).append(Tally(value, np.array(turns), np.array(weights), *rest))
    return found

"""Weigh the reports of each value."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from microsumm.types import Floats, Ints, Mask

# What a report weighs, beside a plain and clear one.
_OFFICIAL, _UNCLEAR, _GUESSED = 1.5, 0.6, 0.3
# How many reports a denial cancels.
_DENIAL, _OFFICIAL_DENIAL = 2, 4
# A text that goes viral is still one source: its copies multiply its weight by no more than this.
_MOST_FROM_COPIES = 3
_MOST_VALUES = 200


@dataclass(frozen=True)
class Tally:
    """The reports of one value of one label. Copies of a text are one report, and add little."""

    value: int
    turns: Ints
    """When each report first appeared, as a rank among all claims, ascending."""
    weights: Floats
    guesses: Mask
    officials: Mask
    posts: int
    denied: float
    clear: bool
    """Some report can be read only one way."""
    revised: bool
    rough: bool
    partial: bool
    local: bool
    dated: bool

    @property
    def weight(self) -> float:
        return float(self.weights.sum())

    @property
    def stated(self) -> float:
        """The weight of the reports that are no guesses, less that of denials."""
        return float(self.weights[~self.guesses].sum()) - self.denied

    @property
    def authority(self) -> float:
        """The share of its statements that are given as a toll or as confirmed."""
        return int(self.officials.sum()) / max(int((~self.guesses).sum()), 1)

    @property
    def official(self) -> bool:
        return self.authority >= 0.5

    @property
    def credible(self) -> bool:
        """Many posts drop the "feared" from a guess, so it must be rare, or have been outlived."""
        after_guesses = self.turns > self.turns[self.guesses].max(initial=-1)
        came_true = int((self.officials & after_guesses).sum()) >= 2
        return self.clear and self.stated > 0 and (self.guesses.mean() <= 0.4 or came_true)

    @property
    def onset(self) -> int:
        """When the value caught on as a fact. One early post does not date it."""
        turns = self.turns if self.guesses.all() else self.turns[~self.guesses]
        return int(turns[min(len(turns) - 1, max(1, len(turns) // 10))])

    def since(self, turn: int, *, official: bool = False) -> float:
        return float(self.weights[(self.turns >= turn) & (self.officials | (not official))].sum())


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
    """Each label's values, from condensed claims that are numbered by `turn`."""
    weight, stance, posts = pl.col("weight"), pl.col("stance"), pl.col("posts")
    # An account that repeats itself is one voice.
    voices = claims.filter(
        pl.col("author").is_null()
        | pl.struct("label", "value", "stance", "author").is_first_distinct()
    )
    reports = voices.with_columns(posts=pl.when("many_authors").then("support").otherwise(1))
    copies = (1 + posts.log()).clip(upper_bound=_MOST_FROM_COPIES)
    reports = reports.with_columns(weight=strength() * copies)
    affirmed, stated = stance != "denied", stance == "stated"
    cancels = pl.when("official").then(_OFFICIAL_DENIAL).otherwise(_DENIAL)
    values = (
        reports.group_by("label", "value", maintain_order=True)
        .agg(
            turns=pl.col("turn").cast(pl.Int64).filter(affirmed),
            weights=weight.filter(affirmed),
            guesses=(~stated).filter(affirmed),
            officials=(pl.col("official") & stated).filter(affirmed),
            posts=(posts * affirmed).sum(),
            denied=(weight * cancels * ~affirmed).sum(),
            clear=(pl.col("clear") & stated).any(),
            revised=(pl.col("revised") & stated).mean() >= 0.1,
            rough=pl.col("rough").mean() > 1 / 3,
            partial=pl.col("partial").mean() > 0.5,
            dated=pl.col("time").is_not_null().any(),
            local=pl.first("local"),
        )
        .filter(posts > 0)
        .filter(posts.rank("ordinal", descending=True).over("label") <= _MOST_VALUES)
    )
    found: dict[str, list[Tally]] = {}
    for row in values.iter_rows(named=True):
        label = row.pop("label")
        row.update({name: np.array(v) for name, v in row.items() if isinstance(v, list)})
        found.setdefault(label, []).append(Tally(**row))
    return found

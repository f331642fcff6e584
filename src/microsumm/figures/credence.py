"""How likely a claim is to give this event's own count, now that the other claims are known.

A number that a post words oddly is a toll if it is the next step of one.
`python -m benchmarks.figures fit` writes the network.
"""

from functools import cache
from pathlib import Path

import polars as pl

from microsumm.figures.hazards import is_widespread, related_hazards
from microsumm.figures.subject import Subject
from microsumm.figures.tally import FLUCTUATING, LEAP, NEAR, STEP
from microsumm.network import Network

MODEL_FILE = Path(__file__).parents[1] / "data" / "figures-credence.parquet"
_MARKS = """linked official rising revised rough partial at_one_site looks_back clear grounded
opinion alone with_own of_own_storm vouched_for elsewhere owns""".split()
# From here, about four in five linked numbers are stated counts.
_BELIEVED = 0.6
# Bands of one value's ratio to another. The two in the middle tell an equal value.
_RATIOS = [0, 1 / LEAP, 1 / STEP, 1 / NEAR, 0.9999, 1, NEAR, STEP, LEAP]


def weighed(claims: pl.DataFrame, subject: Subject) -> pl.DataFrame:
    """Attributed claims, in order, with their `credence`. Linked ones have to earn theirs."""
    credence, linked = pl.col("credence"), pl.col("linked")
    claims = claims.with_columns(
        credence=shipped_network().probabilities(features_of(claims, subject))
    )
    # They only add to a figure that the grammar has found too.
    known = (~linked & (pl.col("stance") == "stated")).any().over("label")
    return claims.filter(~linked | (known & (credence > _BELIEVED)))


def features_of(claims: pl.DataFrame, subject: Subject) -> pl.DataFrame:
    value, stance, kind = pl.col("value"), pl.col("stance"), ("label", "unit")
    stated = (stance == "stated") & ~pl.col("linked")
    firm = pl.when(stated).then(value)

    def others(of: pl.Expr, *alike: str) -> pl.Expr:
        return (of.sum().over(alike) - of).log1p()

    def ratio_to(other: pl.Expr) -> pl.Expr:
        """The number of its band, from 1. A tenth makes room for a count of none."""
        ratio = (value + 0.1) / (other + 0.1)
        return pl.sum_horizontal(ratio > limit for limit in _RATIOS)

    neighbours = {
        "previous": firm.shift().forward_fill().over(kind),
        "next": firm.shift(-1).backward_fill().over(kind),
        "highest so far": firm.shift().cum_max().forward_fill().over(kind),
        "usual": firm.median().over(kind),
        "previous there": firm.shift().forward_fill().over(*kind, "key"),
        "next lower": firm.shift().forward_fill().over(kind, order_by="value"),
        "next higher": firm.shift(-1).backward_fill().over(kind, order_by="value"),
    }
    certainty = pl.col("certainty").clip(0.01, 0.99)
    related = list(related_hazards(subject.hazard or ""))
    return claims.select(
        *_MARKS,
        "label",
        "as_read",
        pl.col("relation").fill_null("none"),
        stance=pl.format("{} {}", stance, "linked"),
        certainty=(certainty / (1 - certainty)).log() / 2,
        fluctuates=pl.col("label").is_in(FLUCTUATING),
        small=value < 10,
        other_hazard=~pl.col("hazard").is_in(related),
        own_hazard=pl.col("hazard").is_in(related),
        widespread=is_widespread(subject.hazard),
        no_disaster=subject.hazard is None,
        kind_stated=others(stated, *kind) / 2,
        value_certainty=others(certainty, *kind, "value"),
        other_kinds=(stated.sum().over("value") - stated.sum().over("value", "label")).log1p(),
        value_stated=others(stated, *kind, "value"),
        name_stated=others(stated & pl.col("key").is_not_null(), "key"),
        **{
            f"value {name}": others((stance == name) & ~pl.col("linked"), *kind, "value")
            for name in ("foreign", "part", "guessed", "denied")
        },
        **{name: ratio_to(other).cast(pl.String) for name, other in neighbours.items()},
    )


@cache
def shipped_network() -> Network:
    return Network(pl.read_parquet(MODEL_FILE))

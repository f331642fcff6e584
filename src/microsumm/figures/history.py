"""The values of a figure that are worth showing beside its current one, with their sources."""

from typing import Any, Literal

import polars as pl

from microsumm.figures.questions import Question
from microsumm.figures.tally import FLUCTUATING, LEAP, NEAR, STEP
from microsumm.types import Figure, Reading, posts_from

_OTHERS, _QUOTES = 5, 3
# A value has faded if less than this share of its reports came after the current one caught on.
_FADED = 0.25
_RIVAL = 3  # Wordings.


def figure_of(question: Question, value: float) -> Figure:
    reports = question.reports.filter(~pl.col("stance").is_in(["foreign", "part"]))
    values = _values(reports, value, question.kind)
    quotes = _quotes(reports.filter(pl.col("value").is_in(values["value"].implode())))
    readings = [
        Reading(
            value=row["value"] if question.kind == "magnitude" else int(row["value"]),
            time=row["time"],
            support=row["posts"],
            status=_status(row, value),
            posts=tuple(posts_from(quotes.filter(value=row["value"]))),
            last_confirmed=row["last_confirmed"],
            qualifier=("or more" if row["lower_bound"] else "or so") if row["rough"] else None,
        )
        for row in values.iter_rows(named=True)
    ]
    return Figure(
        label=f"{question.kind} in {question.place}" if question.place else question.kind,
        current=next(reading for reading in readings if reading.status == "current"),
        history=tuple(readings),
        place=question.place,
        unit="%" if question.kind == "contained" else question.unit,
    )


def _values(reports: pl.DataFrame, current: float, kind: str) -> pl.DataFrame:
    """The current value, the most reported others and one lone newer report, oldest first."""
    value, turn, time, posts = pl.col("value"), pl.col("turn"), pl.col("time"), pl.col("posts")
    stated, affirmed = pl.col("stance") == "stated", pl.col("stance") != "denied"
    backing = reports.filter(stated, value=current)["turn"]
    onset = backing.quantile(0.25, "lower")
    values = (
        reports.group_by("value")
        .agg(
            time=pl.coalesce(time.filter(stated).min(), time.filter(affirmed).min()),
            last_confirmed=time.filter(stated).max(),
            posts=pl.col("support").filter(affirmed).sum(),
            wordings=stated.sum(),
            first=turn.filter(affirmed).min(),
            is_newer=turn.filter(affirmed).min() > onset,
            continuing=(turn.filter(affirmed) > onset).mean(),
            doubted=stated.sum() <= (~affirmed).sum(),
            denied=(~affirmed).any(),
            rough=pl.mean("rough") > 0.5,
            lower_bound=2 * pl.sum("lower_bound") > pl.sum("rough"),
            official=pl.col("official").any(),
            revised=pl.col("revised").any(),
        )
        .filter(posts > 0)
        .sort("posts", "first", descending=True)
    )
    # "Over 60" says nothing against 67.
    below = pl.when("is_newer").then(STEP).otherwise(NEAR)
    rounded = pl.col("rough") & value.is_between(current / below, current * NEAR)
    # A lower value that only turns up later is old news, told again, unless it is given as a
    # correction or by as many.
    rival = pl.col("revised") | (pl.col("wordings") >= max(len(backing), _RIVAL))
    stray = pl.col("is_newer") & (value < current) & ~rival
    if kind in FLUCTUATING:
        stray &= posts < posts.max() / 10
    others = values.filter(value != current, ~rounded)
    moves = pl.col("revised") | value.is_between(current, current * LEAP)
    moves |= (value < current) & (kind in FLUCTUATING)
    lone = others.filter(moves, "is_newer", ~pl.col("doubted"), posts=1).sort("official", "first")
    reported = others.filter((posts > 1) | pl.col("denied"), ~stray).head(_OTHERS)
    return pl.concat([values.filter(value=current), reported, lone.tail(1)]).sort("first")


def _status(
    row: dict[str, Any], current: float
) -> Literal["current", "earlier", "disputed", "unconfirmed"]:
    if row["value"] == current:
        return "current"
    if row["doubted"]:
        return "disputed"
    if row["is_newer"]:
        return "unconfirmed" if row["posts"] == 1 else "disputed"
    return "earlier" if row["value"] < current or row["continuing"] <= _FADED else "disputed"


def _quotes(reports: pl.DataFrame) -> pl.DataFrame:
    """For each value, the clearest few posts that give it, and second the last that did."""
    secondhand = pl.col("text").str.contains_any(["RT @", "...", "…"])
    # If most posts say "over 200" or "5 to 15", so should the quote.
    untypical = pl.col("rough") != (pl.mean("rough").over("value") > 0.5)
    flaws = [pl.col("stance") != "stated", ~pl.col("alone"), ~pl.col("clear"), pl.col("opinion")]
    latest = pl.col("time") == pl.col("time").filter(stance="stated").max().over("value")
    latest &= latest.cum_sum().over("value") == 1
    return (
        reports.filter(pl.col("stance") != "denied")
        .sort(*flaws, ~pl.col("official"), untypical, secondhand, -pl.col("support"), "turn")
        .sort(~pl.col("value").is_first_distinct(), ~latest.fill_null(False), maintain_order=True)
        .group_by("value", maintain_order=True)
        .head(_QUOTES)
    )

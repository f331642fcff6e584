"""Settle claims into figures: a current value, and the values it followed or conflicts with."""

from datetime import datetime
from typing import Literal

import polars as pl

from microsumm.figures.claims import condense
from microsumm.figures.order import in_order
from microsumm.figures.subject import Subject
from microsumm.figures.succession import (
    LEAP,
    NEAR,
    SHRINKING,
    SUPPORTED,
    current_value,
    had_its_run,
)
from microsumm.figures.tally import Tally, strength, tallies
from microsumm.figures.vocabulary import LABELS
from microsumm.types import Figure, Post, Reading, posts_from

_HISTORY, _QUOTES = 6, 3
_SUPPORTED_IN_PASSING = 5 * SUPPORTED


def key_figures(claims: pl.DataFrame, texts: pl.Series) -> tuple[Figure, ...]:
    """The figures that the claims support.

    `texts`, all of the input's or a fair sample, tell which event the figures should be about.
    """
    if claims.is_empty():
        return ()
    subject = Subject(condense(claims), texts)
    claims = in_order(subject.own_claims())
    least = _SUPPORTED_IN_PASSING if subject.in_passing else SUPPORTED
    values = tallies(claims)
    settled = {
        label: current
        for label in LABELS
        if (current := current_value(label, values.get(label, []), least))
    }
    histories = {
        label: _history(label, values[label], current) for label, current in settled.items()
    }
    sources = _sources(claims, histories)
    figures = []
    for label, history in histories.items():
        readings = {}
        for tally in history:
            time, support, posts = sources[label, tally.value]
            status = _status(tally, settled[label])
            readings[tally.value] = Reading(tally.value, time, support, status, posts)
        figures.append(Figure(label, readings[settled[label].value], tuple(readings.values())))
    return tuple(figures)


def _history(label: str, values: list[Tally], current: Tally) -> list[Tally]:
    def worth_showing(tally: Tally) -> bool:
        rounds_current = tally.rough and current.value / NEAR <= tally.value < 1.1 * current.value
        repeats = rounds_current and not had_its_run(tally, current)
        lower = tally.value < current.value
        part = lower and (tally.partial > current.partial or tally.local > current.local)
        stray = lower and tally.turns[0] > current.onset and tally.weight < 0.1 * current.weight
        return (tally.posts > 1 or tally.denied > 0) and not (repeats or part or stray)

    def may_be_next(tally: Tally) -> bool:
        rises = current.value < tally.value <= LEAP * current.value
        moves = rises or tally.revised or (label in SHRINKING and tally.value < current.value)
        late = not had_its_run(tally, current) and current.since(tally.onset) < current.weight / 4
        # Beside a value that is barely supported itself, a plain report is worth seeing too.
        weighty = tally.official or (rises and not tally.rough and current.stated < 2 * SUPPORTED)
        single = tally.posts == 1 and tally.credible and tally.local <= current.local
        return single and weighty and moves and late

    others = [tally for tally in values if tally is not current]
    lone = sorted(
        filter(may_be_next, others), key=lambda t: (t.official, abs(t.value - current.value))
    )[-1:]
    rest = [t for t in others if worth_showing(t) and not any(t is shown for shown in lone)]
    heaviest = sorted(rest, key=lambda tally: -tally.weight)[: _HISTORY - 1]
    return sorted([current, *heaviest, *lone], key=lambda tally: tally.turns[0])


def _status(
    tally: Tally, current: Tally
) -> Literal["current", "earlier", "disputed", "unconfirmed"]:
    if tally is current:
        return "current"
    if tally.stated <= 0:
        return "disputed"
    if tally.turns[0] >= current.onset:
        return "unconfirmed" if tally.posts == 1 else "disputed"
    if not current.official and tally.since(current.onset) > current.weight:
        return "disputed"
    faded = tally.since(current.onset) <= 0.25 * tally.weight
    outgrown = tally.value < current.value and had_its_run(tally, current)
    return "earlier" if faded or outgrown else "disputed"


def _sources(
    claims: pl.DataFrame, histories: dict[str, list[Tally]]
) -> dict[tuple[str, int], tuple[datetime | None, int, tuple[Post, ...]]]:
    """For each value shown: when it was first reported, by how many posts, and the clearest."""
    key = ["label", "value"]
    shown = [(label, tally.value) for label, history in histories.items() for tally in history]
    wanted = pl.DataFrame(shown, schema={"label": pl.String, "value": pl.Int64}, orient="row")
    # A post that gives two values of one figure shows neither well.
    reports = (
        claims.with_columns(mixed=pl.len().over("wording", "label") > 1)
        .filter(pl.col("stance") != "denied")
        .join(wanted, on=key, how="semi")
    )
    secondhand = pl.col("text").str.contains_any(["RT @", "...", "…"])
    # If most posts say "over 200" or "5 to 15", so should the quote.
    untypical = pl.col("rough") != (pl.mean("rough").over(key) > 0.5)
    quoted = (
        reports.sort("mixed", -strength(), untypical, secondhand, -pl.col("support"), "turn")
        .unique([*key, "wording"], keep="first", maintain_order=True)
        .group_by(key, maintain_order=True)
        .head(_QUOTES)
    )
    quotes: dict[tuple[str, int], list[Post]] = {}
    for row, post in zip(quoted.select(key).iter_rows(), posts_from(quoted), strict=True):
        quotes.setdefault(row, []).append(post)
    time = pl.col("time")
    first = pl.coalesce(time.filter(pl.col("stance") == "stated").min(), time.min())
    totals = reports.group_by(key).agg(first, pl.sum("support"))
    return {
        (label, value): (time, count, tuple(quotes[label, value]))
        for label, value, time, count in totals.iter_rows()
    }

"""Settle claims into figures: a current value, and the values it followed or conflicts with."""

from math import sqrt
from typing import Literal

import polars as pl

from microsumm.figures.subject import about_the_event
from microsumm.figures.tally import Tally, strength, tallies
from microsumm.figures.vocabulary import LABELS
from microsumm.types import Figure, Post, Reading, posts_from

_SUPPORTED = 2.0
"""The weight of two plain reports."""
_NEAR = 1.3
_LEAP = 3.0
# Stale values are repeated, so a new one needs only this share of what the old one gets since.
_TO_RISE, _TO_FALL = 0.25, 0.6
_HISTORY, _QUOTES = 6, 3


def key_figures(claims: pl.DataFrame) -> tuple[Figure, ...]:
    """The figures that the claims support. Without times, input order stands for time."""
    if claims.is_empty():
        return ()
    claims = about_the_event(claims.sort("time", "index", "label", "value")).with_row_index("turn")
    values = tallies(claims)
    settled = {label: current for label in LABELS if (current := _current(values.get(label, [])))}
    histories = {label: _history(values[label], current) for label, current in settled.items()}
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


def _backing(tally: Tally, values: list[Tally]) -> float:
    """A value's weight, with that of the slightly higher ones after it, which bear it out."""
    return tally.stated + sum(
        max(other.stated, 0)
        for other in values
        if tally.value < other.value <= _NEAR * tally.value and other.turns[0] > tally.turns[0]
    )


def _current(values: list[Tally]) -> Tally | None:
    """Replay the values as they caught on; each replaces the one before if it can."""
    clear = [tally for tally in values if tally.clear and tally.stated > 0]
    current = None
    for tally in sorted(clear, key=lambda tally: tally.onset):
        backing = _backing(tally, clear)
        if backing >= _SUPPORTED and (current is None or _replaces(tally, backing, current)):
            current = tally
    return current


def _had_its_run(old: Tally, new: Tally) -> bool:
    return old.since(new.onset) <= 0.75 * old.weight


def _replaces(new: Tally, backing: float, old: Tally) -> bool:
    rises = new.value > old.value
    if not rises and new.rough and old.value <= 2 * new.value:
        return False  # "Over 200" does not contradict 232.
    if rises and new.rough and new.value < 1.1 * old.value and new.stated < old.stated:
        return False  # Nor does "nearly 350" improve on 346.
    expected = new.revised or (rises and new.value <= _LEAP * old.value)
    # A fall or a leap may be a local count or another event: the better known the old value,
    # the more it takes.
    needed = max(2 * _SUPPORTED, sqrt(old.stated) * (1 if new.official else 2))
    if not expected and backing < min(needed, old.stated):
        return False
    if not _had_its_run(old, new):
        return new.stated > old.stated
    share = _TO_RISE if expected else _TO_FALL
    return (backing if rises else new.stated) >= share * old.since(new.onset) * min(
        old.stated / old.weight, 1
    )


def _history(values: list[Tally], current: Tally) -> list[Tally]:
    def worth_showing(tally: Tally) -> bool:
        rounds_current = tally.rough and current.value / _NEAR <= tally.value < current.value
        repeats = rounds_current and not _had_its_run(tally, current)
        return tally is not current and tally.posts > 1 and not repeats

    others = sorted(filter(worth_showing, values), key=lambda tally: -tally.weight)
    return sorted([current, *others[: _HISTORY - 1]], key=lambda tally: tally.turns[0])


def _status(tally: Tally, current: Tally) -> Literal["current", "earlier", "disputed"]:
    if tally is current:
        return "current"
    faded = tally.since(current.onset) <= 0.25 * tally.weight
    outgrown = tally.value < current.value and _had_its_run(tally, current)
    return "earlier" if (faded or outgrown) and tally.turns[0] < current.onset else "disputed"


def _sources(
    claims: pl.DataFrame, histories: dict[str, list[Tally]]
) -> dict[tuple[str, int], tuple]:
    """For each value shown: when it was first reported, by how many posts, and the clearest."""
    key = ["label", "value"]
    shown = [(label, tally.value) for label, history in histories.items() for tally in history]
    wanted = pl.DataFrame(shown, schema={"label": pl.String, "value": pl.Int64}, orient="row")
    reports = claims.filter(pl.col("stance") != "denied").join(wanted, on=key, how="semi")
    text = pl.col("text")
    secondhand = text.str.contains_any(["RT @", "...", "…"])
    quoted = (
        reports.sort(-strength(), "rough", secondhand, "turn")
        .unique([*key, "wording"], keep="first", maintain_order=True)
        .group_by(key, maintain_order=True)
        .head(_QUOTES)
    )
    quotes: dict[tuple[str, int], list[Post]] = {}
    for row, post in zip(quoted.select(key).iter_rows(), posts_from(quoted), strict=True):
        quotes.setdefault(row, []).append(post)
    totals = reports.group_by(key).agg(pl.col("time").min(), pl.len())
    return {
        (label, value): (time, count, tuple(quotes[label, value]))
        for label, value, time, count in totals.iter_rows()
    }

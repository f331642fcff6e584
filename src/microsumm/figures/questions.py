"""Share out the claims among figures: one of each kind for the event, and some for its places."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from microsumm.figures.evidence import LEAP, NEAR
from microsumm.figures.vocabulary import KINDS

# These are the same wherever they are reported from.
_OF_NO_PLACE = ("magnitude", "category", "wind")
# Nepal's count is that of the quake, unless India has this share of its value and of its reports.
_MINOR = 0.15
_LATELY = 7  # Reports.


@dataclass(frozen=True)
class Question:
    """The reports from which one figure is to be settled."""

    kind: str
    place: str | None
    unit: str | None
    reports: pl.DataFrame
    divided: bool = False
    """The event struck several places, of which none stands for the whole."""
    rest: pl.DataFrame | None = None
    """For a place: the reports that belong to no place."""


Answer = tuple[Question, float]


def questions(claims: pl.DataFrame, *, widespread: bool) -> Iterator[Question]:
    """From attributed claims: for each kind of figure the whole event's, then its places'."""
    by_kind = claims.partition_by("label", as_dict=True)
    for kind in KINDS:
        reports = by_kind.get((kind,))
        if reports is None or reports["support"].filter(_stated(reports)).sum() < 2:
            continue
        if kind == "dead":
            if _is_withdrawn(reports):
                continue
            reports = reports.filter(pl.col("value") > 0)
        # Values in the unit now in use. A conversion would show a number that no post has.
        if unit := reports["unit"].filter(_stated(reports)).tail(_LATELY).mode().sort()[0]:
            reports = reports.filter(unit=unit)
        apart, divided = ([], False) if kind in _OF_NO_PLACE else _areas_apart(reports, widespread)
        if not apart:
            yield Question(kind, None, unit, reports)
            continue
        # A count that names several of the places is none's. One that names no place belongs where
        # its value is mostly given.
        area, keys = pl.col("area"), reports.filter(pl.col("area").is_in(apart))["key"].unique()
        named = pl.sum_horizontal(pl.col("stems").str.contains(key, literal=True) for key in keys)
        joint = (named > 1) & pl.col("alone") & divided
        reports = reports.with_columns(area=pl.when(~joint).then(area))
        owner = pl.when(~joint.any()).then(area.filter("owns").first()).over("value")
        reports = reports.with_columns(area.fill_null(owner))
        rest = reports.filter(~area.is_in(apart).fill_null(False))
        yield Question(kind, None, unit, rest)
        for name in apart:
            yield Question(kind, name, unit, reports.filter(area=name), divided, rest)


def _stated(reports: pl.DataFrame) -> pl.Series:
    return reports["stance"] == "stated"


def _is_withdrawn(tolls: pl.DataFrame) -> bool:
    """Whether officials have since said that nobody died. That is never shown as a toll of 0,
    since it is so often only the first word."""
    values = tolls["value"].filter(_stated(tolls)).to_numpy()
    given = values.nonzero()[0]
    return not len(given) or len(values) - 1 - given[-1] >= max(2, len(given) / 2)


def _areas_apart(reports: pl.DataFrame, widespread: bool) -> tuple[list[str], bool]:
    """The places whose counts are their own, the worst hit first; and whether the main place is
    only one of them."""
    stated = reports.filter(_stated(reports))
    if not (stated["owns"] & stated["relation"].is_in(["inside", "beside"])).any():
        return [], False
    relation, count = pl.col("relation"), pl.col("len")
    places = (
        stated.filter("owns", relation.is_in(["home", "inside", "beside"]))
        .group_by("area")
        .agg(pl.max("value", "givers"), relation.first(), pl.len())
        .filter((count > 1) | ((relation == "beside") & (pl.col("givers") > 1)))
        .sort("value", "area", descending=True)
    )
    home, beside = places.filter(relation="home"), places.filter(relation="beside")
    if all(beside[by].sum() > _MINOR * float(home[by].sum()) for by in ("value", "len")):
        return places["area"].to_list(), True
    parts = places.filter(relation != "home")
    # The one place that has counts is where it all happened, unless a wide event has more.
    if len(parts) == 1 and (parts["value"][0] == stated["value"].max() or not widespread):
        return [], False
    return parts["area"].to_list(), False


def consistent(answers: list[Answer]) -> list[Answer]:
    """Without the count of a place that the whole event's has left behind, and without a count for
    the whole event that is no more than that of a place. The whole event's come first."""
    wholes = {question.kind: (question, value) for question, value in answers if not question.place}
    parts = [answer for answer in answers if answer[0].place]
    parts = [part for part in parts if not _left_behind(*part, wholes.get(part[0].kind))]
    wholes = {
        kind: (whole, total)
        for kind, (whole, total) in wholes.items()
        if all(total > count for part, count in parts if part.kind == kind)
    }
    # What was taken for a total that is none may be a place's later count.
    parts = [part for part in parts if part[0].kind in wholes or not _left_behind(*part, None)]
    return [*wholes.values(), *parts]


def _left_behind(part: Question, count: float, whole: Answer | None) -> bool:
    """Whether a place's count is likely to be out of date, or only repeats the total."""
    assert part.rest is not None
    last = part.reports.filter(value=count)["turn"].max()
    rest, later = part.rest.filter(stance="stated"), pl.col("turn") > last
    if whole is None:
        # With no total, later and higher counts that name no place may well be this one's.
        return len(rest.filter(later, pl.col("value").is_between(NEAR * count, LEAP * count))) > 1
    then, total = rest.filter(~later)["value"], whole[1]
    grown = len(then) > 0 and total > count and not (NEAR * then >= total).any()
    return grown or (count == total and not part.divided)

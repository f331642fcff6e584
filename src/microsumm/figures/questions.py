"""Share out the claims among figures: one of each kind for the event, and some for its places."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from microsumm.figures.hazards import is_widespread
from microsumm.figures.subject import Subject
from microsumm.figures.vocabulary import KINDS

# These are the same wherever they are reported from.
_OF_NO_PLACE = ("magnitude", "category", "wind")
# Nepal's count is that of the quake, unless India has this share of its reports.
_MINOR = 0.15
_LATELY = 7  # Reports.


@dataclass(frozen=True)
class Question:
    """The reports from which one figure is to be settled."""

    subject: Subject
    kind: str
    place: str | None
    unit: str | None
    reports: pl.DataFrame
    rest: pl.DataFrame
    """For a place, the reports that belong to no place; for the whole event, those of places."""
    divided: bool
    """The event struck several places, of which none stands for the whole."""


def questions(claims: pl.DataFrame, subject: Subject) -> Iterator[Question]:
    """From attributed claims: for each kind of figure the whole event's, then its places'."""
    by_kind = claims.partition_by("label", as_dict=True)
    widespread = is_widespread(subject.hazard)
    # Where the dead are told by country, one country's injured are not all of them either.
    split = False
    for kind in KINDS:
        reports = by_kind.get((kind,))
        if reports is None or reports["support"].filter(_stated(reports)).sum() < 2:
            continue
        if kind == "dead":
            if _is_withdrawn(reports):
                continue
            reports = reports.filter(pl.col("value") > 0)
        if _are_found(reports):
            continue
        # Values in the unit now in use. A conversion would show a number that no post has.
        if unit := reports["unit"].filter(_stated(reports)).tail(_LATELY).mode().sort()[0]:
            reports = reports.filter(unit=unit)
        apart, divided = (
            ([], False) if kind in _OF_NO_PLACE else _areas_apart(reports, widespread, split)
        )
        if not apart:
            yield Question(subject, kind, None, unit, reports, reports.clear(), divided)
            continue
        reports = _shared_out(reports, apart, divided)
        # A place that is only ever named with others has no count of its own.
        apart, divided = _areas_apart(reports, widespread, split)
        split |= divided and kind == "dead"
        placed = reports["area"].is_in(apart).fill_null(False)
        rest = reports.filter(~placed)
        if len(rest):
            yield Question(subject, kind, None, unit, rest, reports.filter(placed), divided)
        for name in apart:
            yield Question(subject, kind, name, unit, reports.filter(area=name), rest, divided)


def _shared_out(reports: pl.DataFrame, apart: list[str], divided: bool) -> pl.DataFrame:
    """A count that names several of the places is none's. One that names no place belongs where
    its value is mostly given."""
    area, keys = pl.col("area"), reports.filter(pl.col("area").is_in(apart))["key"].unique()
    named = pl.sum_horizontal(pl.col("stems").str.contains(key, literal=True) for key in keys)
    joint = (named > 1) & pl.col("alone") & divided
    reports = reports.with_columns(area=pl.when(~joint).then(area), owns=pl.col("owns") & ~joint)
    owner = pl.when(~joint.any()).then(area.filter("owns").first()).over("value")
    return reports.with_columns(area.fill_null(owner))


def _stated(reports: pl.DataFrame) -> pl.Series:
    return reports["stance"] == "stated"


def _is_withdrawn(tolls: pl.DataFrame) -> bool:
    """Whether officials have since said that nobody died. That is never shown as a toll of 0,
    since it is so often only the first word."""
    values = tolls["value"].filter(_stated(tolls)).to_numpy()
    given = values.nonzero()[0]
    return not len(given) or len(values) - 1 - given[-1] >= max(2, len(given) / 2)


def _are_found(reports: pl.DataFrame) -> bool:
    """Whether as many have been found as were last said to be missing, and hardly any post has
    since said otherwise."""
    stated, found = reports.filter(_stated(reports)), reports.filter("found")
    if found.is_empty() or stated.is_empty():
        return False
    turn = found.filter(value=stated["value"][-1])["turn"].last()
    return turn is not None and (stated["turn"] > turn).sum() <= 1


def _areas_apart(reports: pl.DataFrame, widespread: bool, split: bool) -> tuple[list[str], bool]:
    """The places whose counts are their own, the worst hit first; and whether the main place is
    only one of them, as it is known to be if the event is `split`."""
    stated = reports.filter(_stated(reports))
    if not (split or (stated["owns"] & stated["relation"].is_in(["inside", "beside"])).any()):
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
    if beside["len"].sum() > _MINOR * float(home["len"].sum()) or (split and len(home)):
        return places["area"].to_list(), True
    parts = places.filter(relation != "home")
    # The one place that has counts is where it all happened, unless a wide event has more.
    if len(parts) == 1 and (parts["value"][0] == stated["value"].max() or not widespread):
        return [], False
    return parts["area"].to_list(), False

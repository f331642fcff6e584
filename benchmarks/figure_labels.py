"""The model-labelled values of key figures, and how shown figures score against them."""

import math
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from benchmarks.events import Event

LABELS = Path(__file__).parent / "labels"
CUT_OFFS = (25, 50, 75, 100)
"""Each event is judged on the first so many percent of its posts."""
WRONG_COSTS = 5
"""How many absent figures are as bad as one wrong one."""


@dataclass(frozen=True)
class Truth:
    """The values that a careful reader would accept for one figure."""

    kind: str
    place: str
    unit: str
    right: list[list[float]]
    well_supported: bool

    def accepts(self, value: float) -> bool:
        return any(low <= value <= high for low, high in self.right)


@dataclass(frozen=True)
class Case:
    """Some posts, and every figure that it would be right to show for them."""

    event: str
    name: str
    posts: pl.DataFrame
    truths: list[Truth]


@dataclass(frozen=True)
class Shown:
    kind: str
    place: str
    unit: str
    value: float


Verdict = tuple[str, Shown | Truth]


def event_cases(event: Event, posts: pl.DataFrame) -> Iterator[Case]:
    entries = tomllib.loads((LABELS / "figures" / f"{event.name}.toml").read_text("utf-8"))
    posts = posts.sort("time", "index")
    for cut_off in CUT_OFFS:
        truths = [
            Truth(entry["label"], entry.get("place", ""), entry.get("unit", ""), **judged)
            for entry in entries.get("figure", [])
            if (judged := entry.get(str(cut_off)))
        ]
        head = posts.head(math.ceil(len(posts) * cut_off / 100))
        yield Case(event.name, f"{event.name} at {cut_off}%", head, truths)


def truth_for(case: Case, kind: str, place: str, unit: str) -> Truth | None:
    same = (t for t in case.truths if t.kind == kind and t.unit in ("", unit))
    return next((truth for truth in same if truth.place.lower() == place.lower()), None)


def verdicts(case: Case, figures: Iterable[Shown]) -> Iterator[Verdict]:
    """Each shown figure is `right` or `wrong`; each well-supported one is `found` or `absent`."""
    found = set()
    for shown in figures:
        truth = truth_for(case, shown.kind, shown.place, shown.unit)
        right = truth is not None and truth.accepts(shown.value)
        yield "right" if right else "wrong", shown
        if right:
            found.add((shown.kind, shown.place.lower()))
    # One measure in two units is one figure.
    wanted = {(t.kind, t.place.lower()): t for t in case.truths if t.well_supported}
    for key, truth in wanted.items():
        yield "found" if key in found else "absent", truth


SCORE_HEADER = (
    "shown",
    "wrong",
    "wrong death tolls",
    "well-supported shown",
    "of them, for the whole event",
    "cost",
)


def score_row(judged: Iterable[Verdict]) -> list[str]:
    judged = list(judged)
    every = Counter(verdict for verdict, _ in judged)
    tolls = Counter(verdict for verdict, figure in judged if figure.kind == "dead")
    whole = Counter(verdict for verdict, figure in judged if not figure.place)

    def share(counts: Counter[str], part: str, rest: str) -> str:
        total = counts[part] + counts[rest]
        return f"{counts[part]} of {total} ({counts[part] / max(total, 1):.1%})"

    return [
        str(every["right"] + every["wrong"]),
        share(every, "wrong", "right"),
        share(tolls, "wrong", "right"),
        share(every, "found", "absent"),
        share(whole, "found", "absent"),
        str(WRONG_COSTS * every["wrong"] + every["absent"]),
    ]

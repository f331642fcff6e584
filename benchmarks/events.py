"""The public crisis events and the invented ones, and which of them are set aside.

Designs are made with the development events in view. Those set aside are scored only when a design
is finished, by models that were not trained on them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import polars as pl

from benchmarks.harness import DATA, DUTTA_LENGTHS, dutta_file
from microsumm.types import POST_SCHEMA

# A third of all, the first of each collection by the SHA-256 of their names. Events known to
# fail, or that are in two collections, were not drawn.
SET_ASIDE = frozenset(
    {
        "2012_Guatemala_earthquake",
        "2012_Italy_earthquakes",
        "2012_Venezuela_refinery",
        "2013_Lac_Megantic_train_crash",
        "2013_Russia_meteor",
        "2013_Sardinia_floods",
        "2013_Typhoon_Yolanda",
        "T6_2013_Oklahoma_Tornado",
        "cyclone_idai_2019",
        "italy_earthquake_aug_2016",
        "kaikoura_earthquake_2016",
        "maryland_floods_2018",
        "midwestern_us_floods_2019",
        "cairo_bombing_2019",
        "kuwait_floods_2018",
        "hblast",
    }
)
_INVENTED = Path(__file__).parent / "invented"


@dataclass(frozen=True)
class Event:
    name: str
    collection: str
    path: Path

    @property
    def family(self) -> str:
        """The same for one event in two collections."""
        return self.name.removeprefix("T6_").lower()

    @property
    def set_aside(self) -> bool:
        return self.name in SET_ASIDE or self.path.parent.name == "set-aside"


def events(*, set_aside: bool | None = False) -> list[Event]:
    """The public development events, those set aside, or with `None` both."""
    crisislex = DATA / "crisislex"
    found = [
        *(
            Event(path.name.removesuffix("-tweets_labeled.csv"), "T26", path)
            for path in sorted(crisislex.glob("T26*/*-tweets_labeled.csv"))
        ),
        *(
            Event("T6_" + path.name.removesuffix("-ontopic_offtopic.csv"), "T6", path)
            for path in sorted(crisislex.glob("T6/*.csv"))
        ),
        *(Event(path.stem, "idrisi", path) for path in sorted(DATA.glob("idrisi/*.jsonl"))),
        *(Event(name, "dutta", dutta_file(name)) for name in DUTTA_LENGTHS),
    ]
    return [event for event in found if set_aside in (None, event.set_aside)]


def invented_events(*, set_aside: bool | None = False) -> list[Event]:
    """As `events`. A language model wrote these posts, without sight of the code or its output."""
    found = (Event(path.stem, "invented", path) for path in sorted(_INVENTED.glob("*/*.csv")))
    return [event for event in found if set_aside in (None, event.set_aside)]


def folds(found: Sequence[Event], count: int) -> Callable[[Event], tuple[Event, ...]]:
    """For one of these events, the others that are not in its fold."""
    fold = {name: place % count for place, name in enumerate(sorted({e.family for e in found}))}
    return lambda event: tuple(e for e in found if fold[e.family] != fold[event.family])


def posts_in(source: object) -> pl.DataFrame:
    """The first release can be scored too, and has its reader elsewhere."""
    package, module = ("read", "sources") if find_spec("microsumm.read") else ("io", "read")
    options = import_module(f"microsumm.{package}.options").ReadOptions()
    table = import_module(f"microsumm.{package}.{module}").read_posts(source, options)
    return table.frame.select(*POST_SCHEMA)

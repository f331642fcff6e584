"""The result of asking where things are happening."""

import pkgutil
from dataclasses import dataclass
from typing import ClassVar

from microsumm.result import Result
from microsumm.types import Location, Place


@dataclass(frozen=True)
class Places(Result):
    renderers: ClassVar = {
        name: f"microsumm.render.places:as_{name}"
        for name in ("text", "json", "csv", "markdown", "html", "geojson")
    }

    places: list[Place]
    """Every place found, those with the most posts first."""
    region: tuple[Location, ...] = ()
    """The countries or states where the event is; none if that is unclear."""
    placed: int = 0
    """How many posts name a place, copies included."""
    searched: int = 0
    """Of how many, after the query and the other filters."""

    def _repr_html_(self) -> str:
        return pkgutil.resolve_name("microsumm.render.places:fragment")(self)

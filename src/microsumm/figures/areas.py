"""How the places that posts name lie to one another, by the gazetteer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np
import polars as pl

_NEAR_KM = 200  # Between the edges of two areas: as far as a strong quake does harm.
_ADJECTIVE = r"^([A-Z][a-z]{2,}?)(?:ian|ean|an|ish|ese|i)$"
_IRREGULAR = {
    **{"Afghan": "Afghanistan", "Argentine": "Argentina", "Dutch": "Netherlands"},
    **{"Filipino": "Philippines", "French": "France", "German": "Germany", "Greek": "Greece"},
    **{"Irish": "Ireland", "Norwegian": "Norway", "Peruvian": "Peru", "Polish": "Poland"},
    **{"Belgian": "Belgium", "Burmese": "Myanmar", "Cypriot": "Cyprus", "Danish": "Denmark"},
    **{"Finnish": "Finland", "Malagasy": "Madagascar", "Mozambican": "Mozambique"},
    **{"Portuguese": "Portugal", "Spanish": "Spain", "Swiss": "Switzerland", "Thai": "Thailand"},
}


@dataclass(frozen=True)
class Areas:
    lineages: dict[str, list[int]] = field(default_factory=dict)
    """For each name that the gazetteer is sure of: its entry, then the areas around it."""
    names: dict[str, str] = field(default_factory=dict)
    """The name to show for each: the gazetteer's, unless that differs only in its accents."""

    main: str | None = None
    """The event's place, or if that is off the map, the most named that is on it."""
    neighbours: frozenset[str] = frozenset()
    """The places that a disaster there could well reach."""
    around: tuple[str, ...] = ()
    """The names of the areas that it lies in."""
    countries: int = 0
    """How many the places are in."""

    def holds(self, area: str, name: str) -> bool:
        return area in self.names and self.lineages[area][0] in self.lineages.get(name, ())


def areas_of(uses: Mapping[str, float], candidates: Sequence[str]) -> Areas:
    """Names are resolved together, each weighing as much as it is used. The main place is the
    first of the `candidates` that is on the map."""
    from microsumm.geo.gazetteer import COUNTRY, NONE, gazetteer
    from microsumm.geo.keys import name_keys
    from microsumm.geo.senses import CONFIDENT, weigh_senses

    names, world = list(uses), gazetteer()
    senses = weigh_senses(name_keys(pl.Series(names)), np.array(list(uses.values())))
    sure = senses.beliefs >= CONFIDENT
    found, entries = [names[n] for n in senses.names[sure]], senses.entries[sure]
    lineages = [[e for e in lineage if e != NONE] for lineage in world.lineages(entries).tolist()]
    nearby, around = np.zeros(len(entries), bool), []
    if main_name := next((name for name in candidates if name in found), None):
        main, radii = found.index(main_name), world.radii[entries]
        distances = world.distances(entries[[main]], entries)[0]
        nearby = distances - radii[main] - radii < _NEAR_KM
        # A region such as the Midwest has no members in the gazetteer, only an extent.
        covering = entries[(distances < radii) & (radii > radii[main])]
        lineages[main] += covering[~np.isin(covering, world.parents)].tolist()
        around = world.names.gather(lineages[main][1:]).to_list()
    written, listed = pl.Series(found, dtype=pl.String), world.names.gather(entries)
    as_written = (name_keys(written) == name_keys(listed)) & (written != written.str.to_uppercase())
    return Areas(
        dict(zip(found, lineages, strict=True)),
        dict(zip(found, written.zip_with(as_written, listed), strict=True)),
        main_name,
        frozenset(name for name, near in zip(found, nearby, strict=True) if near),
        tuple(around),
        len(set(world.enclosing(entries, COUNTRY).tolist()) - {NONE}),
    )


def as_countries(names: pl.Series) -> pl.Series:
    """With "Syria" for "Syrian": the largest country whose name is the stem and a short ending."""
    names = names.replace(_IRREGULAR)
    stems = names.str.extract(_ADJECTIVE)
    if not stems.count():
        return names
    return stems.replace_strict(_country_stems(), default=None, return_dtype=pl.String).fill_null(
        names
    )


@cache
def _country_stems() -> dict[str, str]:
    from microsumm.geo.gazetteer import COUNTRY, gazetteer

    world = gazetteer()
    countries = np.flatnonzero(world.kinds == COUNTRY)
    names = world.names.gather(countries[np.argsort(world.populations[countries], kind="stable")])
    return {name[: len(name) - ending]: name for name in names for ending in range(3)}


def listed_part(names: pl.Series) -> pl.Series:
    """The most words at the start of each name that the gazetteer lists, if any."""
    from microsumm.geo.gazetteer import gazetteer
    from microsumm.geo.keys import name_keys

    starts = [names.str.split(" ").list.head(length).list.join(" ") for length in (3, 2, 1)]
    keys = list(map(name_keys, starts))
    listed = gazetteer().look_up(pl.concat(keys))["key"].implode()
    found = (
        pl.when(key.is_in(listed)).then(start) for key, start in zip(keys, starts, strict=True)
    )
    return pl.select(pl.coalesce(found)).to_series()

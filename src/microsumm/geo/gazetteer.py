"""The bundled gazetteer: towns, the areas that hold them, and the names of both."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from microsumm.types import Floats, Ints

DATA = Path(__file__).parents[1] / "data" / "geo"
KINDS = ("continent", "country", "region", "district", "town")
CONTINENT, COUNTRY, REGION, DISTRICT, TOWN = range(len(KINDS))
MAIN, OTHER, BORROWED, CODE = range(4)
"""A name is an entry's own; another of its names; one that is unlike its own and is another town's,
as former names are; or a code such as "TX", which does not count in lower case."""
WIDE_KM = 700
"""A country of this radius says little of where something is; its states do."""
UNITS_PER_DEGREE = 1000
NONE = -1
_EARTH_RADIUS_KM = 6371
_DEPTH = 6  # Town, district, region, country, part of a continent, continent.


@dataclass(frozen=True)
class Gazetteer:
    """An entry is a row of these columns."""

    names: pl.Series
    kinds: Ints
    parents: Ints
    populations: Ints
    lat: Floats
    lon: Floats
    radii: Ints
    """Kilometres from an area's centre within which nine in ten of its towns lie."""
    placed: np.ndarray
    """False for an area with no known town, which has its parent's centre and radius."""
    index: pl.DataFrame
    """`key`, `entry` and `rank`, from `MAIN` to `CODE`."""

    def look_up(self, keys: pl.Series) -> pl.DataFrame:
        """The rows of the index that have these keys."""
        return self.index.filter(pl.col("key").is_in(keys.implode()))

    def lineages(self, entries: Ints) -> Ints:
        """A row for each entry: itself, then the areas around it, padded with `NONE`."""
        columns = [entries.astype(np.int64)]
        for _ in range(_DEPTH - 1):
            columns.append(np.where(columns[-1] == NONE, NONE, self.parents[columns[-1]]))
        return np.column_stack(columns)

    def enclosing(self, entries: Ints, kind: int) -> Ints:
        """The area of one kind that each entry is, or lies in, or else `NONE`."""
        lineages = self.lineages(entries)
        return np.where((lineages != NONE) & (self.kinds[lineages] == kind), lineages, NONE).max(1)

    def within(self, entries: Ints, areas: Ints) -> np.ndarray:
        """A matrix: whether each entry is, or lies in, each area."""
        return (self.lineages(entries).T[:, :, None] == areas).any(0)

    def distances(self, entries: Ints, others: Ints) -> Floats:
        """A matrix of kilometres between centres."""
        return distance_km(
            self.lat[entries, None], self.lon[entries, None], self.lat[others], self.lon[others]
        )


def distance_km(lat: Floats, lon: Floats, other_lat: Floats, other_lon: Floats) -> Floats:
    """The haversine formula."""
    a, b, turn = np.radians(lat), np.radians(other_lat), np.radians(lon - other_lon)
    half = np.sin((a - b) / 2) ** 2 + np.cos(a) * np.cos(b) * np.sin(turn / 2) ** 2
    return 2 * _EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(half, 1)))


@cache
def gazetteer() -> Gazetteer:
    entries = pl.read_parquet(DATA / "entries.parquet")
    return Gazetteer(
        names=entries["name"],
        kinds=entries["kind"].to_numpy(),
        parents=entries["parent"].to_numpy(),
        populations=entries["population"].to_numpy(),
        lat=entries["lat"].to_numpy().astype(np.float32) / UNITS_PER_DEGREE,
        lon=entries["lon"].to_numpy().astype(np.float32) / UNITS_PER_DEGREE,
        radii=entries["radius"].to_numpy(),
        placed=entries["placed"].to_numpy(),
        index=pl.read_parquet(DATA / "names.parquet"),
    )

"""The bundled outlines of land, lakes and inner borders."""

from collections.abc import Iterator
from functools import cache

import polars as pl

from microsumm.geo.gazetteer import DATA
from microsumm.types import Floats

OUTLINES_FILE = DATA / "outlines.parquet"
"""A row for each line: its `layer`, its bounds, and the steps from point to point."""
STEPS_PER_DEGREE = 100


@cache
def _table() -> pl.DataFrame:
    return pl.read_parquet(OUTLINES_FILE)


def outlines(
    west: float, south: float, east: float, north: float, *, least_degrees: float = 0
) -> Iterator[tuple[str, Floats, Floats]]:
    """Layer, longitudes and latitudes of the lines that may cross a box, which may pass 180°."""
    extent = pl.col("east") - pl.col("west") + pl.col("north") - pl.col("south")
    for turn in (-360, 0, 360):
        crossing = _table().filter(
            pl.col("east") >= (west - turn) * STEPS_PER_DEGREE,
            pl.col("west") <= (east - turn) * STEPS_PER_DEGREE,
            pl.col("north") >= south * STEPS_PER_DEGREE,
            pl.col("south") <= north * STEPS_PER_DEGREE,
            extent >= least_degrees * STEPS_PER_DEGREE,
        )
        for layer, *steps in zip(crossing["layer"], crossing["lon"], crossing["lat"], strict=True):
            lon, lat = (step.to_numpy().cumsum() / STEPS_PER_DEGREE for step in steps)
            yield layer, lon + turn, lat

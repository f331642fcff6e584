"""Lays out a map of places, for `templates/map.html` to draw. All lengths are in its own units."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import cos, floor, log10, radians

import numpy as np

from microsumm.geo.gazetteer import distance_km
from microsumm.geo.outlines import outlines
from microsumm.render.map_marks import KEPT_MAPS, Marks, Named, Point, marks
from microsumm.types import Floats, Place

WIDTH, HEIGHT = 640, 440
_MARGIN = 0.12
_KM_PER_DEGREE = 111.2
_LEAST_HEIGHT_KM = 70  # The outlines are right to a kilometre or two.
_LEAST_DOTS, _MOST_DOTS = 2, 80
_LEAST_LOCATED = 0.4
"""Of all reports. With less, the map would show the event's fringe as if it were the event."""
_LEAST_PLACED = 0.1
_FRAMED = 0.85
"""The frame holds this share of the dots' weight, and then those that are not much further out."""
_SLACK = 1.25
_AREA_KM = 60
"""An area of a larger radius is no dot if places within it are."""
_STEP = 1.5
"""Outlines are thinned to points this far apart."""
_CONTINENT_DEGREES = 30  # On a taller map, inner borders are a haze.
_BLEED = 4  # Lines go on this far beyond the frame, so that their ends do not show.
_FONTS = {"wide": 12, "narrow": 21}
"""A phone shrinks the whole map, so it gets larger labels, and fewer."""


@dataclass(frozen=True)
class Map:
    paths: dict[str, str]
    """SVG path data for `land`, `lake` and `border`."""
    layers: dict[str, Marks]
    scale_km: int
    scale_length: float
    beyond: int
    """Located places that are outside the frame, or too many to draw."""


@dataclass(frozen=True)
class _Frame:
    """An equirectangular projection that is true to scale at its centre."""

    lat: float
    lon: float
    units_per_degree: float

    @classmethod
    def around(cls, places: Sequence[Place]) -> "_Frame":
        lat, lon = np.array([(place.lat, place.lon) for place in places], dtype=float).T
        weights = np.sqrt([place.size for place in places])
        distances = distance_km(lat[:, None], lon[:, None], lat, lon)
        centre = (distances @ weights).argmin()
        order = np.argsort(distances[centre], kind="stable")
        held = np.searchsorted(weights[order].cumsum(), _FRAMED * weights.sum())
        reach = distances[centre, order[max(held, _LEAST_DOTS - 1)]]
        framed = distances[centre] <= _SLACK * reach
        lat, lon = lat[framed], _beside(lon[framed], lon[centre])
        middle = (lat.max() + lat.min()) / 2
        height = max(
            np.ptp(lat),
            np.ptp(lon) * cos(radians(middle)) * HEIGHT / WIDTH,
            _LEAST_HEIGHT_KM / _KM_PER_DEGREE,
        )
        return cls(middle, (lon.max() + lon.min()) / 2, HEIGHT * (1 - 2 * _MARGIN) / float(height))

    @property
    def across(self) -> float:
        return self.units_per_degree * cos(radians(self.lat))

    def project(self, lon: Floats, lat: Floats) -> tuple[Floats, Floats]:
        x = WIDTH / 2 + (lon - self.lon) * self.across
        return x, HEIGHT / 2 - (lat - self.lat) * self.units_per_degree

    def inside(self, places: Sequence[Place]) -> Iterator[Point]:
        for place in places:
            x, y = self.project(_beside(np.array(place.lon), self.lon), np.array(place.lat))
            if 2 * _BLEED < x < WIDTH - 2 * _BLEED and 2 * _BLEED < y < HEIGHT - 2 * _BLEED:
                yield Named(place.name, place.size), round(float(x), 1), round(float(y), 1)


@lru_cache(KEPT_MAPS)
def _paths(frame: _Frame) -> dict[str, str]:
    wide, tall = WIDTH / 2 / frame.across, HEIGHT / 2 / frame.units_per_degree
    parts: dict[str, list[str]] = {"land": [], "lake": [], "border": []}
    box = frame.lon - wide, frame.lat - tall, frame.lon + wide, frame.lat + tall
    for layer, lon, lat in outlines(*box, least_degrees=2 * _STEP / frame.units_per_degree):
        if layer != "border" or 2 * tall < _CONTINENT_DEGREES:
            parts[layer].append(_path(*frame.project(lon, lat)))
    return {layer: "".join(found) for layer, found in parts.items()}


def _beside(lon: Floats, centre: float) -> Floats:
    """Longitudes within half a turn of the centre, so that the date line parts nothing."""
    return (lon - centre + 180) % 360 - 180 + centre


def _path(x: Floats, y: Floats) -> str:
    """Without the points that change nothing in the frame."""
    sides = (
        (x < -_BLEED) | (x > WIDTH + _BLEED) << 1 | (y < -_BLEED) << 2 | (y > HEIGHT + _BLEED) << 3
    )
    # Of a run of points in one zone outside the frame, the first and the last are enough.
    kept = (sides == 0) | (np.diff(sides, prepend=-1) != 0) | (np.diff(sides, append=-1) != 0)
    points = np.column_stack([x, y])[kept]
    moved = np.diff(np.floor(points / _STEP), axis=0, prepend=np.nan).any(axis=1)
    moved[-1] = True
    points = np.round(points[moved]).astype(int)
    if len(points) < 2:
        return ""
    steps = " ".join(map(str, np.diff(points, axis=0).ravel().tolist())).replace(" -", "-")
    return f"M{points[0, 0]} {points[0, 1]}l{steps}"


def _dots_and_areas(places: Sequence[Place]) -> tuple[list[Place], list[Place]]:
    """A state is a dot until places in it are named. Then it is only a name on the map."""
    lat, lon, radii = np.array([(p.lat, p.lon, p.radius_km) for p in places], dtype=float).T
    covers = (distance_km(lat[:, None], lon[:, None], lat, lon) < radii[:, None]) & (
        radii < radii[:, None]
    )
    within: Counter[str | None] = Counter()
    for place in places:
        within[place.country] += place.size * (place.kind != "country")
    dots: list[Place] = []
    areas: list[Place] = []
    for place, covered in zip(places, covers, strict=True):
        if place.kind == "country":
            # A small country stays a dot unless its towns say as much.
            is_area = within[place.country] > (place.radius_km <= _AREA_KM) * place.size / 2
        else:
            is_area = place.radius_km > _AREA_KM and bool(covered.any())
        (areas if is_area else dots).append(place)
    return dots, areas


def tells_where(places: Sequence[Place], posts: int) -> bool:
    """Whether enough posts name a place for a summary to show them. Reviews of a phone do not."""
    return sum(place.size for place in places if not place.far) >= max(_LEAST_PLACED * posts, 2)


def lay_out(places: Sequence[Place]) -> Map | None:
    """`places` come largest first. None where too little of the event is located."""
    near = [place for place in places if not place.far]
    located = [place for place in near if place.lat is not None]
    if not located or sum(p.size for p in located) < _LEAST_LOCATED * sum(p.size for p in near):
        return None
    dots, areas = _dots_and_areas(located[: 3 * _MOST_DOTS])
    if len(dots) < _LEAST_DOTS:
        return None
    frame = _Frame.around(dots[:_MOST_DOTS])
    points, named = tuple(frame.inside(dots))[:_MOST_DOTS], tuple(frame.inside(areas))
    units_per_km = frame.units_per_degree / _KM_PER_DEGREE
    room = WIDTH / 4 / units_per_km
    power = 10 ** floor(log10(room))
    scale = max(step * power for step in (1, 2, 5) if step * power <= room)
    return Map(
        _paths(frame),
        {width: marks(points, named, font, (WIDTH, HEIGHT)) for width, font in _FONTS.items()},
        scale,
        round(scale * units_per_km, 1),
        beyond=len(dots) - len(points),
    )

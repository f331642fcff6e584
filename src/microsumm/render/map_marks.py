"""A map's dots and labels, placed so that no two labels touch."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import NamedTuple


class Named(NamedTuple):
    name: str
    size: int


Point = tuple[Named, float, float]
Points = tuple[Point, ...]
Box = tuple[float, float, float, float]

# In em, as the widest of the usual system fonts has them.
_LETTER, _WIDE_LETTER, _IDEOGRAPH, _LINE_HEIGHT = 0.62, 0.9, 1.05, 1.4
_LARGEST_DOT, _SMALLEST_DOT, _CLEARANCE, _SCALE_BAR_HEIGHT = 1.25, 0.22, 0.2, 2.6
KEPT_MAPS = 8  # The page draws the same map again after most changes.
_LONGEST_LABEL = 26
_REACH = 2 * (_LARGEST_DOT + _LINE_HEIGHT)
"""No label comes near a dot that is this much higher or lower than its own."""
_SIDES = [(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (1, 1), (-1, -1), (-1, 1)]
_LEADING = 6
"""In a crowd, the names of this many places may cover the dots of smaller ones."""


@dataclass(frozen=True)
class Dot:
    place: Named
    x: float
    y: float
    radius: float

    def box(self, margin: float) -> Box:
        return _box(self.x, self.y, self.radius + margin, self.radius + margin)


@dataclass(frozen=True)
class Label:
    text: str
    x: float
    y: float
    anchor: str
    """Which end of the text is at `x`, so that it keeps to its dot however wide the font is."""
    is_area: bool


@dataclass(frozen=True)
class Marks:
    font: float
    dots: list[Dot]
    labels: list[Label]


def _box(x: float, y: float, wide: float, tall: float) -> Box:
    return x - wide, y - tall, x + wide, y + tall


def _overlaps(box: Box, other: Box) -> bool:
    return box[0] < other[2] and other[0] < box[2] and box[1] < other[3] and other[1] < box[3]


def _width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return _IDEOGRAPH
    return _WIDE_LETTER if letter.isupper() or letter in "mw" else _LETTER


class _Sheet:
    """The labels so far, and the room that they take."""

    def __init__(self, font: float, width: float, height: float) -> None:
        self._font, self._width, self._height = font, width, height
        self._taken: list[Box] = [(0, height - _SCALE_BAR_HEIGHT * font, width / 4 + font, height)]
        self.labels: list[Label] = []

    def write(self, at: Dot, sides: Iterable[tuple[int, int]], avoided: Sequence[Dot]) -> bool:
        """On the first side where there is room. An area is a dot with no radius."""
        name = at.place.name
        text = name if len(name) <= _LONGEST_LABEL else f"{name[: _LONGEST_LABEL - 1]}…"
        wide, tall = self._font * sum(map(_width, text)) / 2, self._font * _LINE_HEIGHT / 2
        # A name that all but touches a larger dot would be taken for that one's.
        blocked = self._taken + [
            dot.box(self._font / 2 * (dot.radius > at.radius))
            for dot in avoided
            if dot is not at and abs(dot.y - at.y) < _REACH * self._font
        ]
        for across, down in sides:
            gap = at.radius * (0.6 if across and down else 1) + _CLEARANCE * self._font * (not down)
            x, y = at.x + across * (wide + gap), at.y + down * (tall + gap)
            box = _box(x, y, wide, tall)
            fits = wide < x < self._width - wide and tall < y < self._height - tall
            if fits and not any(_overlaps(box, other) for other in blocked):
                self._taken.append(box)
                anchor, x = ("middle", "start", "end")[across], x - across * wide
                self.labels.append(Label(text, round(x, 1), round(y, 1), anchor, not at.radius))
                return True
        return False


@lru_cache(2 * KEPT_MAPS)
def marks(points: Points, areas: Points, font: float, size: tuple[int, int]) -> Marks:
    """Points come largest first, and get their labels in that order."""
    largest = points[0][0].size
    dots = [
        Dot(
            place,
            x,
            y,
            round(font * max(_LARGEST_DOT * (place.size / largest) ** 0.5, _SMALLEST_DOT), 1),
        )
        for place, x, y in points
    ]
    sheet = _Sheet(font, *size)
    for rank, dot in enumerate(dots):
        if not sheet.write(dot, _SIDES, dots) and rank < _LEADING:
            sheet.write(dot, _SIDES, dots[:rank])
    for area in areas:
        sheet.write(Dot(*area, radius=0), product((0, 1, -1), (0, 2, -2)), dots)
    return Marks(font, dots, sheet.labels)

"""The values that pass between layers."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Mask = NDArray[np.bool_]

POST_SCHEMA = pl.Schema(
    {
        "index": pl.Int64(),
        "id": pl.String(),
        "text": pl.String(),
        "time": pl.Datetime("us", "UTC"),
        "author": pl.String(),
        "url": pl.String(),
        "language": pl.String(),
        "source": pl.String(),
    }
)
"""The columns of every table of posts. Only `index` and `text` are never null."""

OWN_COLUMNS = frozenset(
    (
        *POST_SCHEMA,
        *"version original private deleted written zone skip line replaces fingerprint".split(),
        *"key repost cut_off support first_time chance table row rows group".split(),
        *"section period reason stands_for similar superseded_by".split(),
    )
)
"""Columns that reading, the pipeline or `Post` may add. A file's own get `file_` before them."""

SECTIONS = ("people affected", "damage", "warnings and advice", "help and needs", "other")


@dataclass(frozen=True)
class PostTable:
    """What a reader found: usable posts, and how many records it skipped."""

    frame: pl.DataFrame
    """`POST_SCHEMA`, and then the file's other columns."""
    skipped: int = 0
    notices: tuple[str, ...] = ()
    private: bool = False
    """It has private posts, which were asked for. Whatever is made of it says so."""


@dataclass(frozen=True)
class Post:
    index: int
    """Position among the input's records, from 0."""
    text: str
    id: str | None = None
    time: datetime | None = None
    author: str | None = None
    url: str | None = None
    language: str | None = None
    source: str | None = None
    """The document that a sentence came from."""
    support: int = 1
    """How many input posts are copies of this one, itself included."""
    section: str | None = None
    period: datetime | None = None
    """Start of the timeline period that this post was chosen for."""
    reason: str | None = None
    stands_for: int | None = None
    """How many input posts are on the same subject, copies included."""
    similar: tuple["Post", ...] = ()
    """The closest of those posts."""
    superseded_by: int | None = None
    """The `index` of a post that has put this one out of date, or denies it."""


def posts_from(frame: pl.DataFrame) -> list[Post]:
    """Python objects for a few rows of a table."""
    columns = [name for name in frame.columns if name in Post.__dataclass_fields__]
    return [Post(**row) for row in frame.select(columns).iter_rows(named=True)]


@dataclass(frozen=True)
class Reading:
    """One value that posts gave for a key figure."""

    value: int | float
    """A magnitude is a float, and all else an int."""
    time: datetime | None
    """When it was first reported."""
    support: int
    """How many posts report it."""
    status: Literal["current", "earlier", "disputed", "unconfirmed"]
    """Unconfirmed is a newer report that would change the figure, but stands alone."""
    posts: tuple[Post, ...]
    """A few of those posts, to quote."""
    last_confirmed: datetime | None = None
    """When it was last reported in new words, which a repost is not."""
    qualifier: Literal["or more", "or so"] | None = None
    """Where most of its posts say "over 200" or "5 to 15", or else "about 200"."""


def amount_of(value: float, unit: str | None) -> str:
    """As in "1,400", "140 mph" and "40%"."""
    return f"{value:,} {unit or ''}".replace(" %", "%").rstrip()


@dataclass(frozen=True)
class Figure:
    """A count or a measure that posts report, such as the dead or a quake's magnitude."""

    label: str
    """As "dead" for the whole event, or "dead in Malawi". No two figures share one."""
    current: Reading
    history: tuple[Reading, ...]
    """Every supported value, the current one included, oldest first."""
    place: str | None = None
    """The part of the event that it is for, if not the whole."""
    unit: str | None = None

    @property
    def kind(self) -> str:
        """The label without the place."""
        return self.label.removesuffix(f" in {self.place}")


@dataclass(frozen=True)
class Location:
    """A place that posts name. One that cannot be located has only its name and spellings."""

    name: str
    kind: str | None = None
    """`town`, `district`, `region`, `country` or `continent`."""
    region: str | None = None
    """The state or province around it."""
    country: str | None = None
    lat: float | None = None
    lon: float | None = None
    radius_km: int = 0
    """How far an area reaches from `lat` and `lon`, roughly."""
    spellings: tuple[str, ...] = ()
    """How the posts write it."""


@dataclass(frozen=True, kw_only=True)
class Place(Location):
    """A location and what the posts say of it."""

    size: int
    """How many input posts name it, copies included."""
    mentions: pl.DataFrame = field(compare=False, repr=False)
    """Each post's `index`, and the `start` and `end` of the name in its text, in characters."""
    far: bool = False
    """Whether it is far from where the event is."""
    kinds: dict[str, int] = field(default_factory=dict)
    """How many of its posts belong in each of `SECTIONS`, if the event is a disaster."""
    figures: tuple[Figure, ...] = ()
    posts: tuple[Post, ...] = ()
    """The best ones first."""


@dataclass(frozen=True)
class Alternative:
    """One summary on a Pareto front."""

    rows: tuple[int, ...]
    objectives: dict[str, float]


@dataclass(frozen=True)
class Selection:
    """What a method chose: rows of the corpus, best first."""

    rows: list[int]
    sections: dict[int, str] = field(default_factory=dict)
    reasons: dict[int, str] = field(default_factory=dict)
    notices: tuple[str, ...] = ()
    front: tuple[Alternative, ...] = ()
    complete: bool = False
    """The method settled on fewer posts than the budget allows, so nothing is to be added."""
    shortlist: int = 0
    """How many posts the method saw, if not all."""
    section_order: tuple[str, ...] = ()
    """Where the sections are not `SECTIONS`: their names, the most important first."""

"""The result of `themes`, which feeds every output format."""

import pkgutil
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import ClassVar

import polars as pl

from microsumm.result import Result
from microsumm.types import Post

CHATTER_LABEL = "(chatter)"


@dataclass(frozen=True)
class Trend:
    direction: str
    """Rising, falling or steady: posts an hour in the recent stretch, against the time before."""
    earlier_share: float
    recent_share: float
    """The theme's share of all posts, before the recent stretch and in it."""
    gaining: bool
    """Whether that share has clearly grown, which it can while the posts get fewer."""


@dataclass(frozen=True)
class Theme:
    label: str
    size: int
    """Its posts, copies included."""
    share: float
    posts: list[Post]
    """Up to three that say it best."""
    members: list[int] = field(repr=False)
    """The `index` of each of its posts, copies included."""
    authors: tuple[tuple[str, int], ...] = ()
    """Those with most posts in it, and their numbers of posts."""
    volume: tuple[tuple[datetime, int], ...] = field(default=(), repr=False)
    """Posts in each period, by the period's start."""
    trend: Trend | None = None


@dataclass(frozen=True)
class Chatter:
    """The posts that fit no theme."""

    size: int
    share: float
    members: list[int] = field(repr=False)


@dataclass(frozen=True)
class Group:
    """The posts with one value in the column that groups are compared by."""

    name: str
    size: int
    counts: tuple[int, ...]
    """Its posts in each theme."""
    more: tuple[int, ...]
    """The themes that it talks about clearly more than the other posts do, by their places."""


@dataclass(frozen=True)
class Themes(Result):
    renderers: ClassVar = {
        name: f"microsumm.render.themes:as_{name}"
        for name in ("text", "json", "csv", "markdown", "html")
    }

    themes: list[Theme]
    """The largest first."""
    chatter: Chatter
    frame: pl.DataFrame = field(repr=False, compare=False)
    """Each post in use, with its `theme` (the label) and `theme_number` (from 1; chatter is 0)."""
    period: timedelta | None = None
    """The length of each period of a theme's `volume`."""
    recent: datetime | None = None
    """Where the recent stretch of each `Trend` starts."""
    by: str | None = None
    groups: tuple[Group, ...] = ()

    @property
    def total(self) -> int:
        return self.chatter.size + sum(theme.size for theme in self.themes)

    def _repr_html_(self) -> str:
        return pkgutil.resolve_name("microsumm.render.themes:fragment")(self)

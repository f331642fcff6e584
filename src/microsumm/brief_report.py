"""The result of `brief`, which feeds every output format."""

import pkgutil
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from typing import ClassVar, Literal

from microsumm.result import Result
from microsumm.types import Figure, Place, Post

HAPPENED, STATE, DISPUTED = "what happened", "current state", "disputed"
AFFECTED, DAMAGE, WARNINGS, HELP = (
    "people affected",
    "damage",
    "warnings and advice",
    "help and needs",
)
BRIEF_SECTIONS = (HAPPENED, STATE, AFFECTED, DAMAGE, WARNINGS, HELP, DISPUTED)


@dataclass(frozen=True)
class Change:
    """How a line or a figure differs from the brief before."""

    kind: Literal["new", "changed"]
    was: str | None = None


@dataclass(frozen=True)
class Line:
    section: str
    text: str
    support: int
    """How many independent posts say it: not copies of one another, nor by one author."""
    sources: tuple[Post, ...]
    """A few of them. The line is cut from the first."""
    time: datetime | None = None
    """When that one was first posted."""
    pinned: bool = False
    change: Change | None = None


@dataclass(frozen=True)
class Prose:
    """A sentence of the writer's that has passed its check, or else a line as it is."""

    section: str
    text: str
    lines: tuple[int, ...]
    """The places in `Brief.lines` of those that it rests on."""
    written: bool


@dataclass(frozen=True)
class Brief(Result):
    renderers: ClassVar = {
        name: f"microsumm.render.brief:as_{name}" for name in ("text", "json", "markdown", "html")
    }

    lines: list[Line]
    """Section by section."""
    figures: tuple[Figure, ...] = ()
    """Here a reading's `support` counts independent posts, and its `posts` may all be withheld."""
    places: tuple[Place, ...] = ()
    withheld: tuple[int, ...] = ()
    """The `index` of each plea for help that is left out for its private details."""
    timezone: tzinfo = UTC
    """In which times are shown."""
    compared: bool = False
    """Whether lines and figures are marked against an earlier brief."""
    previous_as_of: datetime | None = None
    figure_changes: dict[str, Change] = field(default_factory=dict)
    """By the figure's label."""
    prose: tuple[Prose, ...] = ()

    @property
    def title(self) -> str:
        return self.scope.title

    @property
    def as_of(self) -> datetime | None:
        """The time of the latest post."""
        return self.scope.last

    @property
    def texts(self) -> list[str]:
        return [line.text for line in self.lines]

    def docx(self) -> bytes:
        """A Word file."""
        return pkgutil.resolve_name("microsumm.render.brief_docx:as_docx")(self)

    def _repr_html_(self) -> str:
        return pkgutil.resolve_name("microsumm.render.brief:fragment")(self)

"""What every result has, be it a summary, themes, places or a brief."""

import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar

from microsumm.errors import unknown_name


@dataclass(frozen=True)
class InputCounts:
    read: int
    used: int
    skipped: int


@dataclass(frozen=True)
class Scope:
    """Which posts a result covers."""

    title: str = "Summary of posts"
    first: datetime | None = None
    last: datetime | None = None
    """The times of the earliest and the latest post in use."""
    since: datetime | None = None
    until: datetime | None = None
    language: str | None = None
    place: str | None = None
    theme: str | None = None
    query: str | None = None
    matched: int | None = None
    """How many posts match the query, copies included."""
    loosened: bool = False
    """Whether some of its words were let go, since no post has them all."""
    private: bool = False
    """Private posts were read, as asked."""

    @property
    def is_narrowed(self) -> bool:
        """To one side of the event. The key figures are then still the whole event's."""
        return bool(self.query or self.place or self.theme)


@dataclass(frozen=True, kw_only=True)
class Result:
    renderers: ClassVar[Mapping[str, str]]
    """For each format, the function that writes it, as `module:name`. It loads on first use."""

    input: InputCounts
    scope: Scope = Scope()
    notices: tuple[str, ...] = ()

    def render(self, format: str = "text") -> str:
        if (renderer := self.renderers.get(format.lower())) is None:
            raise unknown_name("format", format, self.renderers)
        return pkgutil.resolve_name(renderer)(self)

    def __str__(self) -> str:
        return self.render()

    def _repr_markdown_(self) -> str:
        return self.render("markdown")

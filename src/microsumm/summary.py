"""The result of summarizing, which feeds every output format."""

import pkgutil
from dataclasses import dataclass, replace
from datetime import datetime
from typing import ClassVar

from microsumm.errors import OptionError
from microsumm.result import Result
from microsumm.types import Figure, Place, Post


@dataclass(frozen=True)
class FrontSummary:
    """One of the summaries on a Pareto front, none of which is better in every objective."""

    objectives: dict[str, float]
    posts: list[Post]


@dataclass(frozen=True)
class Summary(Result):
    renderers: ClassVar = {
        name: f"microsumm.render.{name}:render"
        for name in ("text", "json", "csv", "markdown", "html")
    }

    method: str
    posts: list[Post]
    """In time order, or input order where there are no times."""
    figures: tuple[Figure, ...] = ()
    front: tuple[FrontSummary, ...] = ()
    volume: tuple[tuple[datetime, int], ...] = ()
    """Posts in each of a run of equal periods, by the period's start. Filled by `explain`."""
    places: tuple[Place, ...] = ()
    """The places that the input names, for a map. Filled by `explain`."""

    section_order: tuple[str, ...] = ()
    """The themes that are its sections, the main one first."""

    @property
    def texts(self) -> list[str]:
        return [post.text for post in self.posts]

    def pick(self, index: int) -> "Summary":
        """The summary at `front[index]`."""
        if not self.front:
            raise OptionError("This summary has no Pareto front; mootweetsumm gives one.")
        if not 0 <= index < len(self.front):
            raise OptionError(f"The front has summaries 0 to {len(self.front) - 1}, not {index}.")
        return replace(self, posts=self.front[index].posts)

    def _repr_html_(self) -> str:
        return pkgutil.resolve_name("microsumm.render.html:fragment")(self)

"""The result of summarizing, which feeds every output format."""

from dataclasses import dataclass, replace
from datetime import datetime

from microsumm.errors import OptionError
from microsumm.render import render
from microsumm.types import Figure, Post


@dataclass(frozen=True)
class InputCounts:
    read: int
    used: int
    skipped: int


@dataclass(frozen=True)
class FrontSummary:
    """One of the summaries on a Pareto front, none of which is better in every objective."""

    objectives: dict[str, float]
    posts: list[Post]


@dataclass(frozen=True)
class Summary:
    method: str
    posts: list[Post]
    """In time order, or input order where there are no times."""
    input: InputCounts
    figures: tuple[Figure, ...] = ()
    front: tuple[FrontSummary, ...] = ()
    notices: tuple[str, ...] = ()
    volume: tuple[tuple[datetime, int], ...] = ()
    """Posts in each of a run of equal periods, by the period's start. Filled by `explain`."""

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

    def render(self, format: str = "text") -> str:
        return render(self, format)

    def __str__(self) -> str:
        return self.render()

    def _repr_markdown_(self) -> str:
        return self.render("markdown")

    def _repr_html_(self) -> str:
        from microsumm.render.html import fragment

        return fragment(self)

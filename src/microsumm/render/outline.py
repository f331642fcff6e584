"""The wording and grouping that the formats for people share."""

from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import groupby

from microsumm.result import Result
from microsumm.summary import Summary
from microsumm.types import SECTIONS, Figure, Location, Post, Reading, amount_of

FIGURES_HEADING = "Key figures, as reported in posts and not verified"
SUPERSEDED = "SUPERSEDED by another post"
SIMILAR_QUOTED = 3
"""How many of the posts behind a line are quoted where they cannot be folded away."""


def when(time: datetime | None) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC" if time else ""


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def count_of(number: int, noun: str = "post") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def headline(summary: Summary) -> str:
    return f"{len(summary.posts):,} of {count_of(summary.input.used)}, by {summary.method}"


def coverage(
    result: Result, when: Callable[[datetime | None], str] = when, *, span: bool = True
) -> list[str]:
    """What a result covers, in short phrases. Whoever is sent it has to see these."""
    scope = result.scope
    phrases = [
        "includes private posts" * scope.private,
        span and scope.first and f"{when(scope.first)} to {when(scope.last)}",
        scope.query and f"query “{scope.query}”",
        scope.place and f"only about {scope.place}",
        scope.theme and f"only the theme “{scope.theme}”",
        scope.since and f"only from {when(scope.since)}",
        scope.until and f"only before {when(scope.until)}",
        scope.language and f"only in {scope.language}",
    ]
    return [phrase for phrase in phrases if phrase]


def groups(posts: Sequence[Post], order: Sequence[str] = ()) -> list[tuple[str, list[Post]]]:
    """Posts under headings: a timeline's periods, else sections, else one group with none."""
    if any(post.period for post in posts):
        return [
            (f"From {when(start)}" if start else "Without a time", list(members))
            for start, members in groupby(posts, lambda post: post.period)
        ]
    if not any(post.section for post in posts):
        return [("", list(posts))]
    # A method from another package may have sections of its own.
    sections: dict[str, list[Post]] = {name: [] for name in (*order, *SECTIONS)}
    for post in posts:
        sections.setdefault(post.section or "other", []).append(post)
    sections["other"] = sections.pop("other")
    return [(capitalized(name), members) for name, members in sections.items() if members]


def byline(post: Post) -> list[str]:
    """What is known of a post besides its text and link."""
    copies = f"{post.support:,} copies" if post.support > 1 else ""
    section = post.section if post.period else None
    mark = "" if post.superseded_by is None else SUPERSEDED
    parts = mark, when(post.time), post.author, post.source, copies, section
    return [part for part in parts if part]


def explanation(post: Post) -> str:
    stands_for = post.stands_for and f"Stands for {count_of(post.stands_for)} on this subject."
    return " ".join(part for part in (post.reason, stands_for) if part)


def conflicts(figure: Figure) -> list[tuple[str, list[str]]]:
    """The values that conflict with the current one, by their status."""
    return [
        (status, values)
        for status in ("disputed", "unconfirmed")
        if (values := [f"{other.value:,}" for other in figure.history if other.status == status])
    ]


def amount(figure: Figure) -> str:
    return amount_of(figure.current.value, figure.unit)


def qualified(figure: Figure) -> str:
    """As "600 or more"."""
    return " ".join(filter(None, [amount(figure), figure.current.qualifier]))


def confirmation(reading: Reading) -> datetime | None:
    """When a current value was last confirmed, if that is after its first report."""
    is_later = reading.status == "current" and reading.last_confirmed != reading.time
    return reading.last_confirmed if is_later else None


def figure_line(figure: Figure) -> str:
    line = f"{capitalized(figure.label)}: {qualified(figure)}"
    doubts = "; ".join(f"{status}: {' or '.join(values)}" for status, values in conflicts(figure))
    return f"{line} ({doubts})" if doubts else line


def other_readings(figure: Figure) -> list[Reading]:
    """Newest first."""
    return [reading for reading in reversed(figure.history) if reading.status != "current"]


def backing(reading: Reading) -> str:
    times = {"from": reading.time, "last confirmed": confirmation(reading)}
    dated = (f"{what} {when(time)}" for what, time in times.items() if time)
    return ", ".join([count_of(reading.support), *dated])


def reading_line(reading: Reading) -> str:
    return f"{reading.value:,} ({reading.status}) · {backing(reading)}"


def whereabouts(place: Location) -> str:
    if place.kind is None:
        return "not located"
    around = [] if place.kind == "country" else [place.region, place.country]
    return ", ".join(name for name in around if name and name != place.name)


def objectives_line(objectives: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.3f}" for name, value in objectives.items())

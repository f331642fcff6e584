"""Which posts a request is about."""

from dataclasses import dataclass
from datetime import datetime

import polars as pl

from microsumm.errors import OptionError
from microsumm.render.outline import count_of
from microsumm.text.language import language_code, post_languages


@dataclass(frozen=True)
class ThemePosts:
    label: str
    members: tuple[int, ...]


@dataclass(frozen=True)
class Filters:
    since: datetime | None = None
    until: datetime | None = None
    """Up to but not including this time."""
    language: str | None = None
    drop: tuple[int, ...] = ()
    place: str | None = None
    theme: ThemePosts | None = None

    def apply(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Those that judge each post on its own, before copies are merged."""
        return self.in_language(self.in_time(frame))

    def in_time(self, frame: pl.DataFrame) -> pl.DataFrame:
        if self.since or self.until:
            require_times(frame, "since and until")
        if self.since:
            frame = frame.filter(pl.col("time") >= self.since)
        if self.until:
            frame = frame.filter(pl.col("time") < self.until)
        return frame

    def in_language(self, frame: pl.DataFrame) -> pl.DataFrame:
        if self.language is not None:
            wanted = language_code(pl.Series(self.language.replace(" ", "").split(",")))
            if wanted.has_nulls():
                raise OptionError(
                    f"Cannot read language {self.language!r}. Use two-letter codes, as in en,es."
                )
            frame = frame.with_columns(language=post_languages(frame, each=True))
            frame = frame.filter(pl.col("language").is_in(wanted.to_list()))
        return frame


def left_out(outside: int, *, kept: int) -> tuple[str, ...]:
    """The notice about posts that filters took away."""
    if not kept:
        raise OptionError("No post is in that time range or language.")
    notice = f"Left out {count_of(outside)} outside the time range or language."
    return (notice,) if outside else ()


def require_times(frame: pl.DataFrame, purpose: str) -> None:
    if frame["time"].null_count() == len(frame):
        raise OptionError(
            f"The posts have no times, which {purpose} need. Name their column with --time-column."
        )

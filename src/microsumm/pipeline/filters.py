"""Keep the posts of a time range or a language."""

import polars as pl

from microsumm.errors import OptionError
from microsumm.pipeline.request import Request
from microsumm.render.outline import count_of
from microsumm.text.language import language_code, post_languages


def narrows(request: Request) -> bool:
    return any(request.time_range) or request.language is not None


def narrow(frame: pl.DataFrame, request: Request) -> pl.DataFrame:
    since, until = request.time_range
    if since or until:
        require_times(frame, "since and until")
    if since:
        frame = frame.filter(pl.col("time") >= since)
    if until:
        frame = frame.filter(pl.col("time") < until)
    if request.language is not None:
        wanted = language_code(pl.Series(request.language.replace(" ", "").split(",")))
        if wanted.has_nulls():
            raise OptionError(
                f"Cannot read language {request.language!r}. Use two-letter codes, as in en,es."
            )
        frame = frame.with_columns(language=post_languages(frame, each=True))
        frame = frame.filter(pl.col("language").is_in(wanted.to_list()))
    return frame


def left_out(outside: int, *, kept: int) -> tuple[str, ...]:
    """The notice about posts that narrowing took away."""
    if not kept:
        raise OptionError("No post is in that time range or language.")
    notice = f"Left out {count_of(outside)} outside the time range or language."
    return (notice,) if outside else ()


def require_times(frame: pl.DataFrame, purpose: str) -> None:
    if frame["time"].null_count() == len(frame):
        raise OptionError(
            f"The posts have no times, which {purpose} need. Name their column with --time-column."
        )

"""Turn chosen rows into posts to show, with what each stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.keywords import keywords
from microsumm.findings import Findings
from microsumm.pipeline.stands_for import nearest_lines
from microsumm.types import Post, Selection, posts_from

_SIMILAR_SHOWN = 8
# More than a screen has columns of pixels for.
_VOLUME_BARS = 2_000
_VOLUME_MINUTES = (1, 5, 15, 30, 60, 180, 360, 720, 1440, 7 * 1440, 30 * 1440, 365 * 1440)


def present(
    findings: Findings,
    selection: Selection,
    *,
    explain: bool,
    by_first_copy: bool = False,
    superseded: Mapping[int, int] | None = None,
) -> list[Post]:
    """In time order, or input order where there are no times."""
    corpus, rows, superseded = findings.corpus, selection.rows, superseded or {}
    chosen = corpus.posts[rows].with_columns(time="first_time" if by_first_copy else "time")
    posts = [
        replace(post, section=selection.sections.get(row), superseded_by=superseded.get(row))
        for row, post in zip(rows, posts_from(chosen), strict=True)
    ]
    if explain and rows:
        reasons = [
            selection.reasons.get(row) or _reason(corpus, row, place)
            for place, row in enumerate(rows, 1)
        ]
        posts = [
            replace(post, reason=reason, stands_for=count, similar=similar)
            for post, reason, (count, similar) in zip(
                posts, reasons, _stood_for(findings, rows), strict=True
            )
        ]
    return sorted(posts, key=lambda post: (post.time is None, post.time or 0, post.index))


def _reason(corpus: Corpus, row: int, place: int) -> str:
    main = keywords(corpus, row, corpus.terms.features_of(row))
    return f"The method's pick number {place}" + (
        f"; main words: {', '.join(main)}." if main else "."
    )


def _stood_for(findings: Findings, rows: Sequence[int]) -> list[tuple[int, tuple[Post, ...]]]:
    corpus, (owner, cosine) = findings.corpus, nearest_lines(findings, rows)
    stood_for = []
    for place, row in enumerate(rows):
        members = np.flatnonzero(owner == place)
        closest = members[np.argsort(-cosine[members], kind="stable")[:_SIMILAR_SHOWN]]
        count = int(corpus.support[row]) + corpus.count(members)
        stood_for.append((count, tuple(posts_from(corpus.posts[closest]))))
    return stood_for


def round_period(span: timedelta, most: int) -> timedelta:
    """The shortest round period that divides `span` into at most so many."""
    steps = [timedelta(minutes=minutes) for minutes in _VOLUME_MINUTES]
    return next((step for step in steps if span / step <= most), steps[-1])


def volume(times: pl.Series, weights: pl.Series | None = None) -> tuple[tuple[datetime, int], ...]:
    """Posts per period, in the shortest round periods that a chart can regroup."""
    timed = (
        times.to_frame("time").with_columns(posts=1 if weights is None else weights).drop_nulls()
    )
    if timed.is_empty():
        return ()
    span = timed.select(pl.col("time").max() - pl.col("time").min()).item()
    step = round_period(span, _VOLUME_BARS)
    counts = timed.group_by(pl.col("time").dt.truncate(step)).agg(pl.col("posts").sum())
    counts = counts.with_columns(pl.col("posts").round().cast(pl.Int64))
    return tuple(counts.sort("time").upsample("time", every=step).fill_null(0).iter_rows())

"""Turn chosen rows into posts to show, with what each stands for."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import polars as pl

from microsumm.corpus import Corpus
from microsumm.corpus.bag import nearest
from microsumm.corpus.keywords import keywords
from microsumm.types import Post, Selection, posts_from

# Below this cosine of tf-idf vectors, posts share a word or two rather than a statement.
_SIMILAR_COSINE = 0.35
_SIMILAR_SHOWN = 8
# More than a screen has columns of pixels for.
_VOLUME_BARS = 2_000
_VOLUME_MINUTES = (1, 5, 15, 30, 60, 180, 360, 720, 1440, 7 * 1440, 30 * 1440, 365 * 1440)


def present(
    corpus: Corpus, selection: Selection, *, explain: bool, by_first_copy: bool = False
) -> list[Post]:
    """In time order, or input order where there are no times."""
    rows = selection.rows
    chosen = corpus.posts[rows].with_columns(time="first_time" if by_first_copy else "time")
    posts = [
        replace(post, section=selection.sections.get(row))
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
                posts, reasons, _stood_for(corpus, rows), strict=True
            )
        ]
    return sorted(posts, key=lambda post: (post.time is None, post.time or 0, post.index))


def _reason(corpus: Corpus, row: int, place: int) -> str:
    main = keywords(corpus, row, corpus.terms.features_of(row))
    return f"The method's pick number {place}" + (
        f"; main words: {', '.join(main)}." if main else "."
    )


def _stood_for(corpus: Corpus, rows: Sequence[int]) -> list[tuple[int, tuple[Post, ...]]]:
    """Each post counts for the chosen post that is nearest to it, if that is near at all."""
    owner, cosine = nearest(corpus.tfidf, corpus.tfidf[rows])
    owner[cosine < _SIMILAR_COSINE] = -1
    owner[rows] = -1
    stood_for = []
    for place, row in enumerate(rows):
        members = np.flatnonzero(owner == place)
        closest = members[np.argsort(-cosine[members], kind="stable")[:_SIMILAR_SHOWN]]
        count = int(corpus.support[row] + corpus.support[members].sum())
        stood_for.append((count, tuple(posts_from(corpus.posts[closest]))))
    return stood_for


def volume(times: pl.Series, weights: pl.Series | None = None) -> tuple[tuple[datetime, int], ...]:
    """Posts per period, in the shortest round periods that a chart can regroup."""
    timed = (
        times.to_frame("time").with_columns(posts=1 if weights is None else weights).drop_nulls()
    )
    if timed.is_empty():
        return ()
    span = timed.select(pl.col("time").max() - pl.col("time").min()).item()
    steps = [timedelta(minutes=minutes) for minutes in _VOLUME_MINUTES]
    step = next((step for step in steps if span / step <= _VOLUME_BARS), steps[-1])
    counts = timed.group_by(pl.col("time").dt.truncate(step)).agg(pl.col("posts").sum())
    return tuple(counts.sort("time").upsample("time", every=step).fill_null(0).iter_rows())

"""Figures from a sample, whose posts have the `chance` that they had of being drawn."""

from dataclasses import replace

import polars as pl

from microsumm.types import Figure, Reading


def estimated(claims: pl.DataFrame, posts: pl.DataFrame) -> pl.DataFrame:
    """The claims, counting for those that were not drawn.

    A value in only one wording may well be in no other, so it is not made a crowd's.
    """
    chance = pl.col("index").replace_strict(posts["index"], posts["chance"])
    weight = (
        pl.when(pl.n_unique("wording").over("label", "value") > 1).then(1 / chance).otherwise(1)
    )
    return claims.with_columns((pl.col("support", "originals") * weight).round().cast(pl.Int64))


def with_own_copies(figure: Figure, posts: pl.DataFrame) -> Figure:
    """A quoted post shows the copies that it has, not the posts that it stands for."""
    quoted = [post.index for reading in figure.history for post in reading.posts]
    keys = posts.filter(pl.col("index").is_in(quoted))["key"]
    alike = posts.filter(pl.col("key").is_in(keys.implode()))
    copies = dict(alike.select("index", pl.sum("support").over("key")).iter_rows())

    def mended(reading: Reading) -> Reading:
        own = (replace(post, support=copies[post.index]) for post in reading.posts)
        return replace(reading, posts=tuple(own))

    return replace(
        figure, current=mended(figure.current), history=tuple(map(mended, figure.history))
    )

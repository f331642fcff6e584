"""Settle claims into figures."""

import polars as pl

from microsumm.types import Figure, Reading, posts_from


def key_figures(claims: pl.DataFrame) -> tuple[Figure, ...]:
    figures = []
    for (label,), rows in claims.group_by("label", maintain_order=True):
        best = rows.filter(pl.col("value") == pl.col("value").mode().max())
        if len(best) > 1:
            posts = tuple(posts_from(best.head(3)))
            reading = Reading(best["value"][0], posts[0].time, len(best), "current", posts)
            figures.append(Figure(label, reading, (reading,)))
    return tuple(figures)

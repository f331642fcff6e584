"""Enough of some texts to tell what they are about."""

import polars as pl


def even_sample(texts: pl.Series, size: int, characters: int) -> pl.Series:
    """The first `characters` of up to about `size` texts, from all over the input."""
    return texts.gather_every(len(texts) // (size + 1) + 1).str.head(characters)

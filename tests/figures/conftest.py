import polars as pl
import pytest

from benchmarks.figure_stories import posts_of


@pytest.fixture(scope="session")
def table():
    """Posts an hour apart, or without times."""

    def make(texts, *, timed=True, authors=None):
        posts = posts_of(list(texts), timed=timed)
        return posts.with_columns(author=pl.Series(authors)) if authors else posts

    return make

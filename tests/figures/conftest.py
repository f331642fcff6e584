from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

from microsumm.types import POST_SCHEMA

START = datetime(2026, 3, 10, tzinfo=UTC)


@pytest.fixture(scope="session")
def table():
    """Posts an hour apart, or without times."""

    def make(texts, *, timed=True, authors=None):
        rows = [
            {
                "index": index,
                "text": text,
                "time": START + timedelta(hours=index) if timed else None,
                "author": authors[index] if authors else None,
            }
            for index, text in enumerate(texts)
        ]
        return pl.DataFrame(rows, schema=POST_SCHEMA)

    return make

"""Find the counts that posts claim."""

import polars as pl

from microsumm.types import POST_SCHEMA

_CLAIM = r"(?P<value>[0-9]{1,6}) (?:people )?(?P<label>dead|injured|missing|evacuated)"


def find_claims(frame: pl.DataFrame) -> pl.DataFrame:
    found = pl.col("text").str.to_lowercase().str.extract_groups(_CLAIM).struct.unnest()
    return frame.select(*POST_SCHEMA, found).drop_nulls("label").cast({"value": pl.Int64})

"""The one way in: anything that holds posts becomes a `PostTable`."""

from pathlib import Path
from typing import Any

import polars as pl

from microsumm.io.options import ReadOptions
from microsumm.types import POST_SCHEMA, PostTable


def read_posts(source: Any, options: ReadOptions) -> PostTable:
    if isinstance(source, str | Path):
        source = [Path(source)]
    if source and isinstance(source[0], Path):
        lines = (line for path in source for line in path.read_text().split("\n"))
        source = [line for line in lines if line.strip()]
    columns = dict.fromkeys(POST_SCHEMA, None) | {"index": range(len(source)), "text": source}
    return PostTable(pl.DataFrame(columns).cast(POST_SCHEMA))

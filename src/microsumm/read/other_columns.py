"""A file's other columns, such as likes and labels, which go along with its posts."""

from collections import Counter
from collections.abc import Iterable

import polars as pl

from microsumm.read.columns import plain
from microsumm.read.options import ReadOptions
from microsumm.types import OWN_COLUMNS

_FREE_BYTES = 2**23
"""Up to this size, all of them are carried."""
_BYTES_A_POST = 64
"""Beyond it, they may take this much: about a third of what a post's own fields take."""
_BYTES_A_CELL = 16
"""What polars needs for a string besides its characters."""


def carried_name(name: str) -> str:
    return f"file_{name}" if name in OWN_COLUMNS else name


class OtherColumns:
    """Gives up the heaviest columns of one input as it grows, but never those asked for."""

    def __init__(self, options: ReadOptions) -> None:
        self.dropped: set[str] = set()
        self._asked = {plain(name) for name in (options.keep_columns or "").split(",") if name}
        self._bytes = Counter[str]()
        self._posts = 0

    def wanted(self, names: Iterable[str], used: Iterable[str] = ()) -> list[str]:
        """Of a file's columns, some of which are `used` as the posts' own fields."""
        unwanted = {*used, *(name for name in names if carried_name(name) in self.dropped)}
        return [name for name in names if name not in unwanted or plain(name) in self._asked]

    def among(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if name not in OWN_COLUMNS and name not in self.dropped]

    def weigh(self, rows: pl.DataFrame, times: int = 1) -> None:
        self._posts += len(rows) * times
        for name in self.among(rows.columns):
            if {plain(name), plain(name.removeprefix("file_"))}.isdisjoint(self._asked):
                size = int(rows[name].estimated_size()) + _BYTES_A_CELL * len(rows)
                self._bytes[name] += size * times
        for heaviest, _ in self._bytes.most_common():
            if self._bytes.total() > max(_FREE_BYTES, _BYTES_A_POST * self._posts):
                self.dropped.add(heaviest)
                del self._bytes[heaviest]


def typed(column: pl.Series) -> pl.Series:
    """As numbers, if all are. A code with a leading zero or of many digits is none."""
    number = r"^-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?$"
    if column.dtype != pl.String or not column.count():
        return column
    if not all(part.str.contains(number).all() for part in (column.head(100), column)):
        return column
    return column.cast(pl.Float64 if column.str.contains(".", literal=True).any() else pl.Int64)

"""How the page's address names a pinned or dropped post: its index, and a checksum of its text.

An index alone would name another post once the file is edited, or another file is served.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import polars as pl
from pydantic import Field

Token = Annotated[str, Field(pattern=r"^[0-9]{1,18}-[0-9a-f]{8}$")]


@dataclass(frozen=True)
class Mark:
    token: str
    index: int | None = None
    text: str | None = None
    """Neither is known of a post that is gone."""


class Marks:
    def __init__(self, posts: pl.DataFrame, pin: Sequence[str], drop: Sequence[str]) -> None:
        self._indexes, self._texts = posts["index"].to_numpy(), posts["text"]
        self._rows_by_checksum: dict[str, int] = {}
        self.pinned, self.dropped = ([*map(self._find, tokens)] for tokens in (pin, drop))
        self.drop = [mark.index for mark in self.dropped if mark.index is not None]
        self.pin = [m.index for m in self.pinned if m.index not in (None, *self.drop)]

    def token(self, index: int) -> str:
        """For a pinned post, the one that it was pinned by."""
        given = (mark.token for mark in self.pinned if mark.index == index)
        return next(given, f"{index}-{_checksum(self._texts[self._row(index)])}")

    def texts(self, indexes: Sequence[int]) -> list[str]:
        return [self._texts[self._row(index)] for index in indexes]

    def _row(self, index: int) -> int:
        return min(int(self._indexes.searchsorted(index)), len(self._indexes) - 1)

    def _find(self, token: str) -> Mark:
        index, checksum = token.split("-")
        row: int | None = self._row(int(index))
        if self._texts.is_empty() or _checksum(self._texts[row or 0]) != checksum:
            if not self._rows_by_checksum:
                self._rows_by_checksum = {_checksum(t): n for n, t in enumerate(self._texts)}
            row = self._rows_by_checksum.get(checksum)
        if row is None:
            return Mark(token)
        return Mark(token, int(self._indexes[row]), self._texts[row])


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"

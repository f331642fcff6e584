"""JSON values and Python objects as records."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import polars as pl

from microsumm.read import columns, envelopes, header, platforms
from microsumm.read.platforms.record import Item, Record, dig
from microsumm.read.records import Records, Skip
from microsumm.read.table import SAMPLE_ROWS, Table, needed

_NESTING = 3
_LARGEST_VERSION = 2**62


class Values:
    """Gathers values, and turns them into rows a batch at a time."""

    def __init__(self, records: Records, *, strip: bool = True) -> None:
        self._records, self._strip = records, strip
        self._items: list[Any] = []
        self._checked = False
        self._header: list[str] | None = None

    def add(self, value: Any) -> None:
        if isinstance(value, list | tuple) and _is_row(value):
            if self._header is None:
                named = header.named_header([list(map(str, value))], self._records.options)
                self._header = columns.distinct(value if named else [None] * len(value))
                if named:
                    return
            value = dict(zip(self._header, value, strict=False))
        try:
            self._items += list(envelopes.unwrap(value, self._records.options.text_column))
        except RecursionError:
            self.reject(Skip.TOO_DEEP, None)

    def extend(self, values: list[Any]) -> None:
        """Far quicker than `add` where no value is an envelope."""
        if set(map(type, values)) == {dict} and envelopes.are_bare(values):
            self._items += values
        else:
            for value in values:
                self.add(value)

    def reject(self, reason: Skip, line: int | None) -> None:
        self._records.reject(reason, line, len(self._items))

    def flush(self) -> None:
        items, self._items = self._items, []
        if items:
            if set(map(type, items)) != {dict}:
                name = self._records.options.text_column or "text"
                items = [item if isinstance(item, dict) else _bare(item, name) for item in items]
            self._convert(items, _keys(items))

    def _convert(self, items: list[Item], keys: list[Any]) -> None:
        records = self._records
        if platforms.MARKS.isdisjoint(keys):
            records.add(self._table_rows(items, keys))
            return
        found = [platforms.recognize(item, records.formats) for item in items]
        known = [at for at, record in enumerate(found) if record]
        other = [at for at, record in enumerate(found) if not record]
        parts = []
        if known:
            parts.append(self._platform_rows([r for r in found if r], [items[at] for at in known]))
        if other:
            # Among a platform's records, an error's "message" or "title" is no post.
            rest = [items[at] if not known or "text" in items[at] else {} for at in other]
            self._checked |= bool(known)
            parts.append(self._table_rows(rest, _keys(rest)))
        rows = pl.concat(parts, how="diagonal")
        records.add(rows[pl.Series(known + other).arg_sort()] if known and other else rows)

    def _platform_rows(self, found: list[Record], items: list[Item]) -> pl.DataFrame:
        fields = dict(zip(Record._fields, zip(*found, strict=True), strict=True))
        self._records.replaced += chain.from_iterable(fields.pop("replaces"))
        versions = [v and min(abs(v), _LARGEST_VERSION) for v in fields.pop("version")]
        for role, name in self._records.options.columns.items():
            chosen = _column(items, name)
            if any(value is not None for value in chosen):
                fields["written" if role == "time" else role] = tuple(chosen)
        fields["skip"] = tuple(skip and skip.value for skip in fields["skip"])
        rows = pl.DataFrame({name: strings(values) for name, values in fields.items()})
        return rows.with_columns(version=pl.Series(versions, dtype=pl.Int64))

    def _table_rows(self, items: list[Item], keys: list[Any]) -> pl.DataFrame:
        records = self._records
        paths = dict.fromkeys(chain.from_iterable(map(_paths, items[:SAMPLE_ROWS])))
        nested = {path.partition(".")[0] for path in paths} - paths.keys()
        paths |= dict.fromkeys(key for key in keys if isinstance(key, str) and key not in nested)
        for name in records.options.columns.values():
            if "." in name and any(value is not None for value in _column(items, name)):
                paths[name] = None
        if not self._checked:
            columns.check(records.name, paths, records.options)
            self._checked = True
        names = needed(paths, records)[:SAMPLE_ROWS]
        frame = pl.DataFrame(
            [
                strings(_column(items, name)).alias(alias)
                for name, alias in zip(names, columns.distinct(names), strict=True)
            ]
            or {"text": strings([None] * len(items))}
        )
        return Table(_sample(frame), records, strip=self._strip).rows(frame)


def strings(values: Sequence[Any]) -> pl.Series:
    try:
        return pl.Series(values, dtype=pl.String)
    except (TypeError, ValueError, OverflowError, pl.exceptions.PolarsError):
        if set(map(type, values)) == {int}:
            return pl.Series(list(map(str, values)), dtype=pl.String)
        return pl.Series(list(map(_string, values)), dtype=pl.String)


def _unwrapped(value: Any) -> Any:
    """MongoDB exports a time as {"$date": ...}, and a long number as {"$numberLong": ...}."""
    while isinstance(value, dict) and len(value) == 1 and value.keys() <= {"$date", "$numberLong"}:
        (value,) = value.values()
    return value


def _string(value: Any) -> str | None:
    value = _unwrapped(value)
    if isinstance(value, list) and value and isinstance(value[0], str):
        value = " ".join(part for part in value if isinstance(part, str))
    if isinstance(value, str):
        # A text cut in the middle of an emoji ends in half a surrogate pair.
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    if value is None or isinstance(value, dict | list):
        return None
    return None if (text := str(value)) in ("nan", "NaT", "<NA>") else text


def _bare(value: Any, name: str) -> Item:
    return {name: value} if isinstance(value, str | bytes) else {}


def _keys(items: list[Item]) -> list[Any]:
    return [*items[0], *sorted(set().union(*items) - items[0].keys(), key=str)]


def _is_row(cells: Sequence[Any]) -> bool:
    return bool(cells) and not any(isinstance(cell, dict | list) for cell in cells)


def _paths(item: Item, depth: int = _NESTING) -> Iterator[str]:
    for key, value in item.items():
        if isinstance(_unwrapped(value), dict):
            yield from (f"{key}.{path}" for path in _paths(value, depth - 1)) if depth else ()
        elif value is not None:
            yield str(key)


def _column(items: Iterable[Item], name: str) -> list[Any]:
    if "." not in name:
        return [item.get(name) for item in items]
    path = name.split(".")
    return [item[name] if name in item else dig(item, *path) for item in items]


def _sample(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.gather_every(-(-len(frame) // SAMPLE_ROWS))

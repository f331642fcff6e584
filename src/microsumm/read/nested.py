"""JSON values and Python objects as records."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import polars as pl

from microsumm.read import columns, envelopes, header, platforms
from microsumm.read.other_columns import carried_name
from microsumm.read.platforms.record import Item, Record
from microsumm.read.records import Records, Skip
from microsumm.read.table import SAMPLE_ROWS, Table

_NESTING = 3
_MOST_FIELDS = 200
"""Objects that are keyed by ids or words have fields without end."""
_FEW_ROWS = 20
_LARGEST_VERSION = 2**62


def read_objects(items: list[Any], records: Records, *, strip: bool = False) -> None:
    kinds = set(map(type, items))
    if kinds <= {str, type(None)}:
        records.add(strings(items).to_frame("text"))
        return
    values = Values(records, strip=strip)
    values.extend(items if kinds == {dict} else list(map(_plain, items)))
    values.flush()


class Values:
    """Gathers values, and turns them into rows a batch at a time."""

    def __init__(self, records: Records, *, strip: bool = True) -> None:
        self._records, self._strip = records, strip
        self._items: list[Item] = []
        self._rejected: dict[int, Record] = {}
        self._checked = False
        self._table: Table | None = None
        self._paths: dict[str, str] = {}
        self._header: list[str] | None = None

    def extend(self, values: list[Any]) -> None:
        if set(map(type, values)) == {dict} and envelopes.are_bare(values):
            self._items += values
        else:
            for value in values:
                self._add(value)

    def _add(self, value: Any) -> None:
        options = self._records.options
        if isinstance(value, list | tuple) and _is_row(value):
            if self._header is None:
                named = header.named_header([list(map(str, value))], options)
                self._header = columns.distinct(value if named else [None] * len(value))
                if named:
                    return
            value = dict(zip(self._header, value, strict=False))
        try:
            items = list(envelopes.unwrap(value, options.text_column))
            name = options.text_column or "text"
            self._items += [item if isinstance(item, dict) else _bare(item, name) for item in items]
        except RecursionError:
            self.reject(Skip.TOO_DEEP, None)

    def reject(self, reason: Skip, line: int | None) -> None:
        self._rejected[len(self._items)] = Record(skip=reason, line=line)
        self._items.append({})

    def flush(self) -> None:
        items, rejected, records = self._items, self._rejected, self._records
        self._items, self._rejected = [], {}
        if not items:
            return
        marked = not platforms.MARKS.isdisjoint(keys := _keys(items))
        if not (marked or rejected):
            records.add(self._table_rows(items, keys))
            return
        found = [platforms.recognize(item, records.formats) for item in items]
        of_platform = any(found)
        for at, record in rejected.items():
            found[at] = record
        known = [at for at, record in enumerate(found) if record]
        other = [at for at, record in enumerate(found) if not record]
        parts = []
        if known:
            parts.append(self._platform_rows([r for r in found if r], [items[at] for at in known]))
        if other:
            # Among a platform's records, an error's "message" or "title" is no post.
            rest = [items[at] if not of_platform or "text" in items[at] else {} for at in other]
            self._checked |= of_platform
            parts.append(self._table_rows(rest, _keys(rest)))
        rows = pl.concat(parts, how="diagonal")
        records.add(rows[pl.Series(known + other).arg_sort()] if known and other else rows)

    def _platform_rows(self, found: list[Record], items: list[Item]) -> pl.DataFrame:
        records = self._records
        fields: dict[str, Any] = dict(zip(Record._fields, zip(*found, strict=True), strict=True))
        records.replaced += chain.from_iterable(fields.pop("replaces"))
        versions = [v and min(abs(v), _LARGEST_VERSION) for v in fields.pop("version")]
        numbers = pl.DataFrame({"version": versions, "line": fields.pop("line")}).cast(pl.Int64)
        for role, name in records.options.columns.items():
            if any(chosen := _column(items, name)):
                fields["written" if role == "time" else role] = chosen
        fields["skip"] = [skip and skip.value for skip in fields["skip"]]
        # Of a platform's many nested fields, only the counts of likes and reposts go along.
        paths = _sampled_paths(items[:: -(-len(items) // _FEW_ROWS)], [])
        named = chain.from_iterable(columns.by_name(paths, records.options).values())
        own = [*named, *platforms.MARKS, *(p for p in paths if "." in p and "metrics." not in p)]
        fields |= {carried_name(n): _column(items, n) for n in records.other.wanted(paths, own)}
        return numbers.hstack([strings(values).alias(name) for name, values in fields.items()])

    def _table_rows(self, items: list[Item], keys: list[Any]) -> pl.DataFrame:
        records = self._records
        paths = _sampled_paths(items[: _FEW_ROWS if self._table else SAMPLE_ROWS], keys)
        given = (name for name in records.options.columns.values() if name not in paths)
        paths += [name for name in given if any(_column(items, name))]
        if not self._checked:
            columns.check(records.name, paths, records.options)
            self._checked = True
        named = chain.from_iterable(columns.by_name(paths, records.options).values())
        paths = list(dict.fromkeys([*paths[:_MOST_FIELDS], *named])) or ["text"]

        def frame(rows: list[Item], names: Iterable[str]) -> pl.DataFrame:
            return pl.DataFrame({name: strings(_column(rows, self._paths[name])) for name in names})

        if self._table is None or set(paths) != set(self._paths.values()):
            self._paths = dict(zip(columns.distinct(paths), paths, strict=True))
            sample = frame(items[:: -(-len(items) // SAMPLE_ROWS)], self._paths)
            self._table = Table(sample, records, strip=self._strip)
        return self._table.rows(frame(items, self._table.wanted))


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


def _plain(item: Any) -> Any:
    if dataclasses.is_dataclass(item):
        return {field.name: getattr(item, field.name) for field in dataclasses.fields(item)}
    if hasattr(item, "_asdict"):
        return item._asdict()
    return dict(item) if isinstance(item, Mapping) else item


def _bare(value: Any, text_name: str) -> Item:
    return {text_name: value} if isinstance(value, str | bytes) else {}


def _keys(items: list[Item]) -> list[Any]:
    return [*items[0], *sorted(set().union(*items) - items[0].keys(), key=str)]


def _is_row(cells: Sequence[Any]) -> bool:
    return bool(cells) and not any(isinstance(cell, dict | list) for cell in cells)


def _sampled_paths(items: list[Item], keys: list[Any]) -> list[str]:
    """The fields of these items, as in a.b, and those of `keys` that they do not have."""
    paths = dict.fromkeys(chain.from_iterable(map(_paths, items)))
    seen = {path.partition(".")[0] for path in paths} | paths.keys()
    return [*paths, *(key for key in keys if isinstance(key, str) and key not in seen)]


def _paths(item: Item, depth: int = _NESTING) -> Iterator[str]:
    for key, value in item.items():
        if isinstance(_unwrapped(value), dict):
            yield from (f"{key}.{path}" for path in _paths(value, depth - 1)) if depth else ()
        elif value is not None:
            yield str(key)


def _column(items: list[Item], name: str) -> list[Any]:
    if "." not in name:
        return [item.get(name) for item in items]
    values: list[Any] = items
    for key in name.split("."):
        values = [value.get(key) if isinstance(value, dict) else None for value in values]
    return [item.get(name, value) for item, value in zip(items, values, strict=True)]

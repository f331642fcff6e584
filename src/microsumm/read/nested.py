"""JSON values and Python objects as records."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import polars as pl

from microsumm.read import columns, envelopes, header, platforms, privacy
from microsumm.read.other_columns import carried_name
from microsumm.read.platforms.record import Item, Record
from microsumm.read.records import Records, Skip
from microsumm.read.table import CLOCK_NAMES, SAMPLE_ROWS, ZONE_NAMES, Table

_NESTING = 3
_MOST_FIELDS = 200
"""Objects that are keyed by ids or words have fields without end."""
_FEW_ROWS = 20
_DEEPEST_OWNER = 6
_TELLING = columns.KNOWN_NAMES.union(CLOCK_NAMES, ZONE_NAMES)
_LARGEST_VERSION = 2**62
_NOT_STRINGS = {"version": pl.Int64, "line": pl.Int64, "private": pl.Boolean, "deleted": pl.Boolean}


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
        self._of_platform = False
        self._sample: list[Item] = []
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
        keys = _keys(items)
        telling = list(_telling_paths(items, keys))
        if platforms.MARKS.isdisjoint(keys) and not (rejected or self._of_platform):
            records.add(self._table_rows(items, keys, telling))
            return
        found = [platforms.recognize(item, records.formats) for item in items]
        self._of_platform |= any(found)
        for at, record in rejected.items():
            found[at] = record
        known = [at for at, record in enumerate(found) if record]
        other = [at for at, record in enumerate(found) if not record]
        parts = []
        if known:
            own = [items[at] for at in known]
            parts.append(self._platform_rows([r for r in found if r], own, telling))
        if other:
            # Among a platform's records, an error's "message" or "title" is no post.
            rest = [
                items[at] if not self._of_platform or "text" in items[at] else {} for at in other
            ]
            parts.append(self._table_rows(rest, _keys(rest), telling))
        rows = pl.concat(parts, how="diagonal")
        records.add(rows[pl.Series(known + other).arg_sort()] if known and other else rows)

    def _platform_rows(
        self, found: list[Record], items: list[Item], telling: list[str]
    ) -> pl.DataFrame:
        records = self._records
        fields: dict[str, Any] = dict(zip(Record._fields, zip(*found, strict=True), strict=True))
        records.replaced += chain.from_iterable(fields.pop("replaces"))
        fields["version"] = [v and min(abs(v), _LARGEST_VERSION) for v in fields["version"]]
        typed = pl.DataFrame({name: fields.pop(name) for name in _NOT_STRINGS}, _NOT_STRINGS)
        for role, name in records.options.columns.items():
            if any(chosen := _column(items, name)):
                fields["written" if role == "time" else role] = chosen
        fields["skip"] = [skip and skip.value for skip in fields["skip"]]
        # Of a platform's many nested fields, only the counts of likes and reposts go along.
        paths = _sampled_paths(items[:: -(-len(items) // _FEW_ROWS)], [], depth=1)
        named = chain.from_iterable(columns.by_name(paths, records.options).values())
        own = [*named, *platforms.MARKS, *(p for p in paths if "." in p and "metrics." not in p)]
        fields |= {carried_name(n): _column(items, n) for n in records.other.wanted(paths, own)}
        if signs := [path for path in telling if privacy.is_sign(path)]:
            tests = [(kind, pl.lit(typed[kind])) for kind in ("private", "deleted")]
            frame = pl.DataFrame({path: strings(_column(items, path)) for path in signs})
            typed = typed.with_columns(frame.select(**privacy.joined(tests + privacy.signs(signs))))
        return typed.hstack([strings(values).alias(name) for name, values in fields.items()])

    def _table_rows(self, items: list[Item], keys: list[Any], telling: list[str]) -> pl.DataFrame:
        """Planned from the first items, so that a row reads the same whatever its batch."""
        records = self._records
        if not (self._sample or any(items)):
            return pl.select(text=pl.repeat(None, len(items), dtype=pl.String))
        if not self._sample:
            self._sample = list(islice(filter(None, items), SAMPLE_ROWS))
            paths = _sampled_paths(self._sample, keys)
            paths += [n for n in records.options.columns.values() if any(_column(items, n))]
            if not self._of_platform:
                records.check_columns(paths)
            named = chain.from_iterable(columns.by_name(paths, records.options).values())
            tool = columns.collector_of(paths)
            absent = (name for name in tool.columns if not columns.find(paths, name))
            signs = (columns.find(paths, name) or name for name in tool.has)
            self._plan([*paths[:_MOST_FIELDS], *named, *signs, *absent, *telling] or ["text"])
        if holder := records.columns.get("text", "").rpartition(".")[0]:
            inner = [value for value in _column(items, holder) if isinstance(value, dict)] or [{}]
            telling = [*telling, *(f"{holder}.{p}" for p in _telling_paths(inner, _keys(inner)))]
        if not set(telling) <= set(self._paths.values()):
            self._plan([*self._paths.values(), *telling])
        return self._table.rows(self._frame(items, self._table.wanted))

    def _plan(self, paths: list[str]) -> None:
        paths = list(dict.fromkeys(paths))
        self._paths = dict(zip(columns.distinct(paths), paths, strict=True))
        self._table = Table(
            self._frame(self._sample, self._paths), self._records, strip=self._strip
        )

    def _frame(self, items: list[Item], names: Iterable[str]) -> pl.DataFrame:
        return pl.DataFrame({name: strings(_column(items, self._paths[name])) for name in names})


def _telling_paths(items: list[Item], keys: Iterable[Any], above: str = "") -> Iterator[str]:
    """The fields that may be a post's own or a sign of privacy, in any item and not in a sample."""
    for key in map(str, keys):
        path, inner = above + key, []
        if privacy.is_owner(key) and path.count(".") < _DEEPEST_OWNER:
            inner = [value for item in items if isinstance(value := item.get(key), dict)]
            yield from _telling_paths(inner, sorted(set().union(*inner), key=str), f"{path}.")
        if len(inner) < len(items) and (privacy.is_sign(path) or columns.plain(path) in _TELLING):
            yield path


def strings(values: Sequence[Any]) -> pl.Series:
    try:
        return pl.Series(values, dtype=pl.String)
    except (TypeError, ValueError, OverflowError, pl.exceptions.PolarsError):
        if set(map(type, values)) - {type(None)} in ({int}, {bool}):
            with suppress(TypeError, OverflowError, pl.exceptions.PolarsError):
                return pl.Series(values).cast(pl.String)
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


def _sampled_paths(items: list[Item], keys: list[Any], depth: int = _NESTING) -> list[str]:
    """The fields of these items, as in a.b, and those of `keys` that they do not have."""
    paths = dict.fromkeys(path for item in items for path in _paths(item, depth))
    seen = {path.partition(".")[0] for path in paths} | paths.keys()
    return [*paths, *(key for key in keys if isinstance(key, str) and key not in seen)]


def _paths(item: Item, depth: int) -> Iterator[str]:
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

"""Posts that are already in Python."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any

import polars as pl

from microsumm.errors import InputError
from microsumm.read import frames
from microsumm.read.records import Records
from microsumm.read.values import Values, strings


def is_frame(source: Any) -> bool:
    is_pandas = hasattr(source, "iloc") and hasattr(source, "columns")
    return is_pandas or isinstance(source, pl.DataFrame | pl.LazyFrame)


def read_frame(frame: Any, records: Records) -> None:
    try:
        if hasattr(frame, "iloc"):
            frames.read_pandas(frame, records)
        else:
            frames.read_polars(frame.lazy(), records)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"Cannot read the frame: {str(error).splitlines()[0]}") from error


def items_of(source: Any) -> list[Any]:
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        kind = type(source).__name__
        raise InputError(f"Posts are strings, dicts, a frame or a path, not {kind}.")
    return [source] if isinstance(source, Mapping) else list(source)


def read_items(items: list[Any], records: Records) -> None:
    kinds = set(map(type, items))
    if kinds <= {str, type(None)}:
        records.add(strings(items).to_frame("text"))
        return
    values = Values(records, strip=False)
    values.extend(items if kinds == {dict} else list(map(_plain, items)))
    values.flush()


def _plain(item: Any) -> Any:
    if dataclasses.is_dataclass(item):
        return {field.name: getattr(item, field.name) for field in dataclasses.fields(item)}
    if hasattr(item, "_asdict"):
        return item._asdict()
    return dict(item) if isinstance(item, Mapping) else item

"""The one way in: anything that holds posts becomes a `PostTable`."""

import io
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import polars as pl

from microsumm.errors import InputError
from microsumm.io import exports, frames, settle
from microsumm.io.content import read_parts
from microsumm.io.files import expand
from microsumm.io.options import ReadOptions
from microsumm.io.records import RECORD_SCHEMA, NoPostsError, Records, Skip
from microsumm.io.store import is_store, read_store
from microsumm.io.unpack import name_of
from microsumm.io.values import Values, strings
from microsumm.types import POST_SCHEMA, PostTable

_NOTICES_SHOWN = 20


@dataclass(frozen=True)
class Found:
    """What one file, one member of an archive or one Python object holds."""

    name: str
    records: pl.DataFrame = field(default_factory=RECORD_SCHEMA.to_frame)
    """Posts and deletions in `RECORD_SCHEMA`, not yet settled, with `index` counted from 0."""
    read: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    """By reason, the records that were read but are not in `records`."""
    notices: tuple[str, ...] = ()
    formats: tuple[str, ...] = ()
    columns: dict[str, str] = field(default_factory=dict)
    refusal: str | None = None
    """Why there is no post in it."""


def read_posts(source: Any, options: ReadOptions) -> PostTable:
    return settled(find_records(source, options))


def find_records(source: Any, options: ReadOptions) -> list[Found]:
    if isinstance(source, str | os.PathLike):
        source = [Path(source)]
    if isinstance(source, io.TextIOBase):
        source = getattr(source, "buffer", None) or io.BytesIO(source.read().encode())
    if hasattr(source, "read") and not hasattr(source, "columns"):
        return list(read_file(source, options))
    records = Records("The input", options)
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        frames.read_polars(source.lazy(), records)
    elif hasattr(source, "iloc") and hasattr(source, "columns"):
        frames.read_pandas(source, records)
    elif isinstance(source, bytes) or not isinstance(source, Iterable):
        raise InputError(
            f"Posts are strings, dicts, a frame or a path, not {type(source).__name__}."
        )
    else:
        items = _items(source)
        if items and all(isinstance(item, os.PathLike) for item in items):
            return [found for path in input_files(items) for found in read_file(path, options)]
        if set(map(type, items)) <= {str, type(None), float}:
            records.add(strings(items).to_frame("text"))
        else:
            values = Values(records, strip=False)
            values.extend(items)
            values.flush()
    return [_found(records)]


def _items(source: Any) -> list[Any]:
    if not isinstance(source, Mapping):
        return (
            [dict(item) if isinstance(item, Mapping) else item for item in source]
            if not isinstance(source, list)
            else source
        )
    columns = source.values()
    if all(isinstance(c, list) and not (c and isinstance(c[0], dict)) for c in columns):
        if len(set(map(len, columns))) > 1:
            raise InputError("The columns of the input differ in length.")
        return [dict(zip(source, row, strict=True)) for row in zip(*columns, strict=True)]
    return [dict(source)]


def input_files(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """Like `expand`, without the files of a folder that are known to hold no posts."""
    named = [Path(path) for path in paths]
    files = expand(named)
    wanted = {*named, *exports.holding_posts(files)}
    return [file for file in files if file in wanted] or files


def read_file(path: Path | IO[bytes], options: ReadOptions) -> Iterator[Found]:
    """One result for a file; one for each file in an archive."""
    name = name_of(path)
    if isinstance(path, Path) and is_store(path):
        posts = read_store(path).frame.with_columns(version=pl.lit(None, pl.Int64), deleted=False)
        refusal = None if len(posts) else f"{name} holds no posts yet."
        yield Found(name, posts, len(posts), formats=("store",), refusal=refusal)
        return
    empty = True
    for part in read_parts(path, options):
        empty = False
        yield (Found(name, refusal=str(part)) if isinstance(part, NoPostsError) else _found(part))
    if empty:
        yield Found(name, refusal=f"{name} holds no posts.")


def _found(records: Records) -> Found:
    rows, refusal = records.take(), None
    if rows["deleted"].all():
        skipped = records.skipped + Counter({"deletions": rows["index"].count()})
        why = f" Its records: {_by_reason(skipped)}." if skipped else ""
        refusal = f"{records.name} holds no posts.{why} {records.hint}".strip()
    notices, formats = tuple(records.notices), tuple(records.formats)
    return Found(
        records.name,
        rows,
        records.read,
        records.skipped,
        notices,
        formats,
        records.columns,
        refusal,
    )


def settled(parts: list[Found]) -> PostTable:
    """The posts that stand. Their `index` runs on from one part to the next."""
    refusals = [part.refusal for part in parts if part.refusal]
    if len(refusals) == len(parts):
        more = f" Nor do the {len(parts) - 1:,} other files." if len(parts) > 1 else ""
        raise InputError(refusals[0] + more)
    read, numbered, skipped = 0, [], Counter[str]()
    for part in parts:
        numbered.append(part.records.with_columns(pl.col("index") + read) if read else part.records)
        read += part.read
        skipped += part.skipped
    rows = pl.concat(numbered)
    if rows["id"].count():
        rows = settle.with_closed_accounts(rows)
        gone, repeated = settle.verdicts(rows)
        skipped[Skip.DELETED] += int((gone & rows["index"].is_not_null()).sum())
        skipped[Skip.REPEATED] += int((repeated & ~gone).sum())
        rows = rows.filter(~(gone | repeated))
    if rows.is_empty():
        raise InputError(f"No post is left in {parts[0].name}: {_by_reason(skipped)}.")
    notices = [notice for part in parts for notice in part.notices]
    notices += [part.refusal for part in parts if part.refusal and part.records.is_empty()]
    if len(notices) > _NOTICES_SHOWN:
        notices[_NOTICES_SHOWN:] = [f"{len(notices) - _NOTICES_SHOWN:,} more notices like these."]
    if skipped.total() > skipped[Skip.BROKEN] or (skipped.total() and not notices):
        notices.append(f"Skipped {skipped.total():,} of {read:,} records: {_by_reason(skipped)}.")
    return PostTable(rows.select(*POST_SCHEMA), read - len(rows), tuple(notices))


def _by_reason(skipped: Counter[str]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in (+skipped).most_common())

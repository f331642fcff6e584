"""The posts that stand when all parts of the input are seen, and an account of the rest."""

from collections import Counter
from collections.abc import Collection

import polars as pl

from microsumm.errors import InputError
from microsumm.read import edits
from microsumm.read.other_columns import typed
from microsumm.read.records import RECORD_SCHEMA, Part, Skip, by_reason
from microsumm.types import PostTable

_NOTICES_SHOWN = 20


def settled(parts: list[Part]) -> PostTable:
    rows = numbered(parts, columns_dropped(parts))
    rows = edits.with_closed_accounts(rows, edits.closed_accounts(rows))
    posts, dropped = edits.standing(rows, edits.verdicts(rows))
    return PostTable(posts, *account(parts, dropped, len(posts)))


def columns_dropped(parts: list[Part]) -> set[str]:
    """What one part has given up goes from all, so that no column has silent holes."""
    return {name for part in parts for name in part.columns_dropped}


def numbered(parts: list[Part], without: Collection[str], start: int = 0) -> pl.DataFrame:
    """The records of all parts, with an `index` that runs on from `start`."""
    frames = []
    for part in parts:
        frames.append(part.records.with_columns(pl.col("index") + start) if start else part.records)
        start += part.read
    rows = pl.concat(frames, how="diagonal_relaxed")
    kept = (column for column in rows if column.name not in without)
    return pl.DataFrame([c if c.name in RECORD_SCHEMA else typed(c) for c in kept])


def account(parts: list[Part], dropped: Counter[str], kept: int) -> tuple[int, tuple[str, ...]]:
    """How many records were skipped, and the notices. Refuses an input that leaves no post."""
    if all(part.refusal for part in parts):
        more = " No other file holds posts either." if len(parts) > 1 else ""
        raise InputError(" ".join([f"{parts[0].refusal}{more}", *parts[0].notices]))
    read, skipped = sum(part.read for part in parts), sum((p.skipped for p in parts), dropped)
    if not kept:
        raise InputError(f"No post is left in {parts[0].name}: {by_reason(skipped)}.")
    notices = [notice for part in parts for notice in part.notices]
    notices += [part.refusal for part in parts if part.refusal and part.records.is_empty()]
    if len(notices) > _NOTICES_SHOWN:
        notices[_NOTICES_SHOWN:] = [f"{len(notices) - _NOTICES_SHOWN:,} more notices like these."]
    # Broken records have a notice of their own, which says where they are.
    if skipped.total() > skipped[Skip.BROKEN]:
        notices.append(f"Skipped {skipped.total():,} of {read:,} records: {by_reason(skipped)}.")
    return read - kept, tuple(notices)

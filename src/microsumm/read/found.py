"""What each part of the input holds, and the posts that stand when all parts are seen."""

from collections import Counter
from dataclasses import dataclass, field

import polars as pl

from microsumm.errors import InputError
from microsumm.read import settle
from microsumm.read.records import RECORD_SCHEMA, Records, Skip
from microsumm.types import PostTable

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

    @classmethod
    def of(cls, records: Records) -> "Found":
        rows, refusal = records.take(), None
        if rows["deleted"].all():
            skipped = records.skipped + Counter({Skip.DELETED: rows["index"].count()})
            why = f" Its records: {_by_reason(skipped)}." if skipped else ""
            hint = records.hint if skipped[Skip.NO_TEXT] * 2 > records.read else ""
            refusal = f"{records.name} holds no posts.{why} {hint}".strip()
        return cls(
            records.name,
            rows,
            records.read,
            records.skipped,
            tuple(records.notices),
            tuple(records.formats),
            records.columns,
            refusal,
        )


def settled(parts: list[Found]) -> PostTable:
    rows = numbered(parts)
    rows = settle.with_closed_accounts(rows, settle.closed_accounts(rows))
    posts, dropped = settle.standing(rows, settle.verdicts(rows))
    return PostTable(posts, *account(parts, dropped, len(posts)))


def numbered(parts: list[Found], start: int = 0) -> pl.DataFrame:
    """The records of all parts, with an `index` that runs on from `start`."""
    frames = []
    for part in parts:
        frames.append(part.records.with_columns(pl.col("index") + start) if start else part.records)
        start += part.read
    return pl.concat(frames)


def account(parts: list[Found], dropped: Counter[str], kept: int) -> tuple[int, tuple[str, ...]]:
    """How many records were skipped, and the notices. Refuses an input that leaves no post."""
    if all(part.refusal for part in parts):
        more = " No other file holds posts either." if len(parts) > 1 else ""
        raise InputError(" ".join([f"{parts[0].refusal}{more}", *parts[0].notices]))
    read, skipped = sum(part.read for part in parts), sum((p.skipped for p in parts), dropped)
    if not kept:
        raise InputError(f"No post is left in {parts[0].name}: {_by_reason(skipped)}.")
    notices = [notice for part in parts for notice in part.notices]
    notices += [part.refusal for part in parts if part.refusal and part.records.is_empty()]
    if len(notices) > _NOTICES_SHOWN:
        notices[_NOTICES_SHOWN:] = [f"{len(notices) - _NOTICES_SHOWN:,} more notices like these."]
    # Broken records have a notice of their own, which says where they are.
    if skipped.total() > skipped[Skip.BROKEN]:
        notices.append(f"Skipped {skipped.total():,} of {read:,} records: {_by_reason(skipped)}.")
    return read - kept, tuple(notices)


def _by_reason(skipped: Counter[str]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in (+skipped).most_common())

"""The posts that stand when all parts of the input are seen, and an account of the rest."""

from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import PureWindowsPath

import polars as pl

from microsumm.errors import InputError
from microsumm.read import edits, privacy
from microsumm.read.other_columns import typed
from microsumm.read.records import RECORD_SCHEMA, Part, Skip, by_reason
from microsumm.types import PostTable

_NOTICES_SHOWN = 20


def settled(parts: list[Part]) -> PostTable:
    parts = without_earlier_output(parts)
    rows = with_other_columns(numbered(parts), columns_dropped(parts))
    rows = edits.without_withdrawn(rows, edits.withdrawals(rows, edits.deleted_ids(rows)))
    accounts = edits.is_account(rows["id"])
    posts, dropped = edits.standing(rows.drop(edits.SETTLED), edits.verdicts(rows), accounts)
    return PostTable(posts, *account(parts, dropped, len(posts)), any(p.private for p in parts))


def without_earlier_output(parts: list[Part]) -> list[Part]:
    """Unless there is nothing else, as when daily digests are summarized."""
    if all(part.refusal or part.is_earlier_output for part in parts):
        return parts
    return [
        Part(part.name, refusal=f"{part.name} is a result of microsumm, not posts.")
        if part.is_earlier_output
        else part
        for part in parts
    ]


def columns_dropped(parts: list[Part]) -> set[str]:
    """What one part has given up goes from all, so that no column has silent holes."""
    return {name for part in parts for name in part.columns_dropped}


def numbered(parts: list[Part]) -> pl.DataFrame:
    """The records of all parts, with an `index` that runs on from one to the next."""
    frames, start = [], 0
    for part in parts:
        rows = part.records
        if "id" in part.columns:
            rows = edits.within_table(rows, edits.deleted_ids(rows))
        frames.append(rows.with_columns(pl.col("index") + start) if start else rows)
        start += part.read
    return pl.concat(frames, how="diagonal_relaxed")


def with_other_columns(rows: pl.DataFrame, without: Collection[str]) -> pl.DataFrame:
    kept = (column for column in rows if column.name not in without)
    return pl.DataFrame([c if c.name in RECORD_SCHEMA else typed(c) for c in kept])


def account(parts: list[Part], dropped: Counter[str], kept: int) -> tuple[int, tuple[str, ...]]:
    """How many records were skipped, and the notices. Refuses an input that leaves no post."""
    for role in dict.fromkeys(role for part in parts for role in part.named):
        if all(refusals := [part.named[role] for part in parts if role in part.named]):
            raise InputError(refusals[0])
    if all(part.refusal for part in parts):
        fullest = max(parts, key=lambda part: part.read)
        more = " No other file holds posts either." if len(parts) > 1 else ""
        raise InputError(" ".join([f"{fullest.refusal}{more}", *fullest.notices]))
    read, skipped = sum(part.read for part in parts), sum((p.skipped for p in parts), dropped)
    if not kept:
        raise InputError(f"No post is left in {parts[0].name}: {by_reason(skipped)}.")
    notices = [notice for part in parts if not part.refusal for notice in part.notices]
    if len(notices) > _NOTICES_SHOWN:
        notices[_NOTICES_SHOWN:] = [f"{len(notices) - _NOTICES_SHOWN:,} more notices like these."]
    notices = [privacy.NOTICE] * any(part.private for part in parts) + notices
    notices += _fields_not_found([part for part in parts if not part.refusal])
    if any(part.refusal or part.left_out for part in parts):
        notices.append("Left out files or sheets without posts; `microsumm inspect` names them.")
    # Broken records have a notice of their own, which says where they are.
    if skipped.total() > sum(part.skipped[Skip.BROKEN] for part in parts if not part.refusal):
        notices.append(f"Skipped {skipped.total():,} of {read:,} records: {by_reason(skipped)}.")
    return read - kept, tuple(notices)


def _fields_not_found(parts: list[Part]) -> Iterator[str]:
    for roles in dict.fromkeys(part.lacks for part in parts if part.lacks):
        first, *others = (part.name for part in parts if part.lacks == roles)
        yield (
            PureWindowsPath(first).name
            + f" and {len(others):,} more" * bool(others)
            + f": found no {' or '.join(f'{role}s' for role in roles)}. If there are any, name "
            + f"their {' and '.join(f'--{role}-column' for role in roles)}."
        )

"""What the frames of either Jetstream version mean."""

from collections.abc import Iterator
from datetime import datetime
from itertools import compress
from typing import Any

import msgspec
import polars as pl

from microsumm.live.batch import Batch
from microsumm.live.match import Keywords
from microsumm.read.incremental import Changes, changes
from microsumm.read.platforms.record import dig

Event = dict[str, Any]

FEED = "bluesky"


class Cursor(msgspec.Struct):
    host: str = ""
    seq: int | None = None
    """Version 2's position, which is valid on `host` alone."""
    time_us: int = 0
    """Version 1's position, which any host of either version takes."""


def decoded(frames: list[Any]) -> Iterator[Event]:
    for frame in frames:
        try:
            event = msgspec.json.decode(frame, type=dict)
        except (ValueError, RecursionError):
            continue
        payload = event.get("payload")
        yield payload if isinstance(payload, dict) else event


def cursor_at(event: Event, host: str) -> Cursor | None:
    try:
        if "time_us" in event:
            return Cursor(host, None, int(event["time_us"]))
        witnessed = datetime.fromisoformat(event["time"]).timestamp()
        return Cursor(host, int(event["seq"]), round(witnessed * 1e6))
    except (LookupError, TypeError, ValueError):
        return None


def batch_of(events: list[Event], keywords: Keywords, cursor: Cursor, skipped: int) -> Batch:
    """The last word on each record. Some clients edit by deleting a post and making it again."""
    latest: dict[str, tuple[Event, Any]] = {}
    for event in events:
        commit, account = event.get("commit", event), f"at://{event.get('did')}/"
        if isinstance(commit, dict) and "rkey" in commit:
            text = dig(commit, "record", "text") if commit.get("operation") == "create" else None
            latest[f"{account}{commit.get('collection')}/{commit['rkey']}"] = event, text
    # Reading a post costs ten times as much as seeing that it is not wanted.
    texts = pl.Series([text for _, text in latest.values()], dtype=pl.String, strict=False)
    wanted = compress(latest.values(), keywords.found_in(texts).fill_null(True))
    found = changes([*(event for event, _ in wanted), *(e for e in events if "account" in e)])
    # Whatever gave no post replaces its post with nothing, as when only a picture is left.
    deleted = {*found.deleted, *latest.keys() - set(found.posts["id"])}
    position = msgspec.to_builtins(cursor)
    return Batch(Changes(found.posts, list(deleted), skipped), FEED, position, ordered=True)

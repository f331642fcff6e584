"""What the frames of either Jetstream version mean."""

from collections.abc import Collection, Iterator
from datetime import datetime
from itertools import compress
from typing import Any

import msgspec
import polars as pl

from microsumm.live.match import Keywords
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


def last_words(events: list[Event]) -> dict[str, Event]:
    """By the id of its record. Some clients edit by deleting a post and making it again."""
    latest = {}
    for event in events:
        commit = event.get("commit", event)
        if isinstance(commit, dict) and "rkey" in commit:
            latest[f"at://{event.get('did')}/{commit.get('collection')}/{commit['rkey']}"] = event
    return latest


def wanted(events: Collection[Event], keywords: Keywords) -> list[Event]:
    """All but new posts without the keywords. Reading one costs ten times as much as this."""
    commits = (event.get("commit", event) for event in events)
    texts = [dig(c, "record", "text") if c.get("operation") == "create" else None for c in commits]
    found = keywords.found_in(pl.Series(texts, dtype=pl.String, strict=False))
    return list(compress(events, found.fill_null(True)))


def erased_accounts(events: list[Event]) -> list[str]:
    states = {str(event.get("did")): dig(event, "account", "status") for event in events}
    return [f"at://{did}/" for did, status in states.items() if status == "deleted"]

"""Mastodon: statuses from the API, and the activities in an archive's outbox."""

import html
import re
from typing import Any
from urllib.parse import urlsplit

from microsumm.read.platforms.markup import from_html
from microsumm.read.platforms.record import Item, Record, dig, microseconds
from microsumm.read.records import Skip

NAME = "Mastodon"
MARKS = {"account", "actor", "attributedTo", "last_status"}

_PUBLIC = {"https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public"}


def record(item: Item) -> Record | None:
    if isinstance(item.get("account"), dict) and item.keys() & {"content", "reblog"}:
        return _status(item)
    if item.get("last_status"):
        return _status(item["last_status"])._replace(private=True)
    if item.get("actor") and item.get("object") and item.get("type"):
        return _activity(item)
    return _note(item) if item.get("attributedTo") else None


def _text(warning: Any, content: Any) -> str:
    return "\n\n".join(filter(None, (warning, from_html(content or ""))))


def _status(status: Item) -> Record:
    """A boost is a copy of its post, under the boost's own id."""
    post = status.get("reblog") or status
    audiences = {(part.get("visibility") or "public").strip().lower() for part in (status, post)}
    return Record(
        status.get("uri") or status.get("id"),
        _text(post.get("spoiler_text"), post.get("content")),
        post.get("created_at"),
        dig(post, "account", "acct") or dig(post, "account", "username"),
        post.get("url") or post.get("uri"),
        post.get("language"),
        microseconds(post.get("edited_at")) or 0,
        original=None if post is status else post.get("uri") or post.get("id"),
        private=not audiences <= {"public", "unlisted"},
    )


def _activity(activity: Item) -> Record:
    target = activity["object"]
    if activity["type"] == "Delete":
        return Record(dig(target, "id") or target, deleted=True)
    if activity["type"] not in ("Create", "Update") or not isinstance(target, dict):
        # An outbox names a boosted post only by its address.
        return Record(skip=Skip.NO_TEXT if activity["type"] == "Announce" else Skip.NOT_A_POST)
    inherited = {key: activity.get(key) for key in ("to", "cc", "published")}
    return _note(inherited | {"attributedTo": activity["actor"]} | target)


def _note(note: Item) -> Record:
    audience = [note.get("to") or [], note.get("cc") or []]
    public = (_PUBLIC.intersection([to] if isinstance(to, str) else to) for to in audience)
    actor, url = urlsplit(str(note["attributedTo"])), note.get("url")
    named = re.search(r"/@([^/]+)/", str(url))
    warning = html.unescape(note.get("summary") or "")
    return Record(
        note.get("id"),
        _text(warning, note.get("content")),
        note.get("published"),
        f"{named[1] if named else actor.path.rpartition('/')[2]}@{actor.hostname}",
        url if isinstance(url, str) else note.get("id"),
        next(iter(note.get("contentMap") or ()), None),
        microseconds(note.get("updated")) or 0,
        private=not any(public),
    )

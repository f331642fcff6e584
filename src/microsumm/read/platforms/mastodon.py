"""Mastodon: statuses from the API, and the activities in an archive's outbox."""

import html
import re
from typing import Any
from urllib.parse import urlsplit

from microsumm.read.platforms.record import Item, Record, dig, microseconds
from microsumm.read.records import Skip

NAME = "Mastodon"
MARKS = {"account", "actor", "attributedTo", "last_status"}

_PUBLIC = {"https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public"}
# Servers sanitize `content` down to a few tags, and escape every other angle bracket.
_BLOCK_END = re.compile(r"</(?:p|blockquote|pre|h\d|ul|ol)>\s*", re.IGNORECASE)
_LINE_END = re.compile(r"(?:<br\b[^<>]*>|</li>)\n?", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def record(item: Item) -> Record | None:
    if isinstance(item.get("account"), dict) and item.keys() & {"content", "reblog"}:
        return _status(item)
    if item.get("last_status"):
        return Record(skip=Skip.PRIVATE)
    if item.get("actor") and item.get("object") and item.get("type"):
        return _activity(item)
    return _note(item) if item.get("attributedTo") else None


def shown_text(content: str) -> str:
    return html.unescape(_TAG.sub("", _LINE_END.sub("\n", _BLOCK_END.sub("\n\n", content)))).strip()


def _text(warning: Any, content: Any) -> str:
    return "\n\n".join(filter(None, (warning, shown_text(content or ""))))


def _status(status: Item) -> Record:
    """A boost is a copy of its post, under the boost's own id."""
    post = status.get("reblog") or status
    audiences = {(part.get("visibility") or "public").strip().lower() for part in (status, post)}
    if audiences - {"public", "unlisted"}:
        return Record(skip=Skip.PRIVATE)
    return Record(
        status.get("uri") or status.get("id"),
        _text(post.get("spoiler_text"), post.get("content")),
        post.get("created_at"),
        dig(post, "account", "acct") or dig(post, "account", "username"),
        post.get("url") or post.get("uri"),
        post.get("language"),
        microseconds(post.get("edited_at")) or 0,
    )


def _activity(activity: Item) -> Record:
    target = activity["object"]
    if activity["type"] == "Delete":
        return Record(dig(target, "id") or target, skip=Skip.DELETED)
    if activity["type"] not in ("Create", "Update") or not isinstance(target, dict):
        # An outbox names a boosted post only by its address.
        return Record(skip=Skip.NO_TEXT if activity["type"] == "Announce" else Skip.NOT_A_POST)
    inherited = {key: activity.get(key) for key in ("to", "cc", "published")}
    return _note(inherited | {"attributedTo": activity["actor"]} | target)


def _note(note: Item) -> Record:
    audience = [note.get("to") or [], note.get("cc") or []]
    if not any(
        _PUBLIC.intersection([part] if isinstance(part, str) else part) for part in audience
    ):
        return Record(skip=Skip.PRIVATE)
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
    )

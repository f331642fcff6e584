"""Bluesky: post views, a repository's records, and Jetstream events of versions 1 and 2."""

from typing import Any

from microsumm.read.platforms.record import Item, Record, dig, microseconds, objects
from microsumm.read.records import Skip

NAME = "Bluesky"
MARKS = {"uri", "did", "$type", "sentAt"}
ACCOUNT = "^at://[^/]+/"
"""Starts the ids of an account's posts. A deletion with no more than this closes the account."""
REOPENED = "#active"
"""After that start, it opens the account again."""

_POSTS = "app.bsky.feed.post"
_BASE_32 = str.maketrans("234567abcdefghijklmnopqrstuvwxyz", "0123456789abcdefghijklmnopqrstuv")
_CLOCK_ERROR = 600_000_000
_FIRST_POST = 1_668_000_000_000_000
_FIRST_CLAIM = 1_140_000_000_000_000
"""People import their old posts, back to those of 2006."""


def record(item: Item) -> Record | None:
    uri = item.get("uri")
    if isinstance(uri, str) and uri.startswith("at://"):
        if isinstance(post := item.get("record") or item.get("value"), dict):
            return _view(item, uri, post)
        return None if "text" in item else Record(skip=Skip.NOT_A_POST)
    if item.get("did") and (item.get("time_us") is not None or item.get("seq") is not None):
        return _event(item)
    kind = str(item.get("$type"))
    if kind.startswith("chat.bsky.") or (item.get("sentAt") and dig(item, "sender", "did")):
        sent = item.get("id"), item.get("text"), item.get("sentAt"), dig(item, "sender", "did")
        return Record(*sent, private=True)
    return Record(skip=Skip.NOT_A_POST) if kind.startswith("network.bsky.") else None


def _view(view: Item, uri: str, post: Item) -> Record:
    did, collection, key = uri.removeprefix("at://").split("/")
    if collection != _POSTS:
        return Record(skip=Skip.NOT_A_POST)
    seen, handle = microseconds(view.get("indexedAt")), dig(view, "author", "handle")
    found = _post(did, key, post, seen, None if handle == "handle.invalid" else handle, seen)
    labels = [*objects(dig(view, "author", "labels")), *objects(view.get("labels"))]
    hidden = any(
        label.get("val") == "!no-unauthenticated" and not label.get("neg") for label in labels
    )
    return found._replace(private=True) if hidden else found


def _event(event: Item) -> Record:
    did, commit = event["did"], event.get("commit") or event
    seen = int(event.get("time_us") or 0) or microseconds(event.get("time"))
    if account := event.get("account"):
        active = account.get("active", not account.get("status"))
        return Record(f"at://{did}/" + REOPENED * bool(active), version=seen, deleted=True)
    if commit.get("collection") != _POSTS:
        return Record(skip=Skip.NOT_A_POST)
    key, operation = commit["rkey"], commit.get("operation")
    version = _revision_time(commit.get("rev")) or seen
    if operation == "delete":
        return Record(f"at://{did}/{_POSTS}/{key}", deleted=True)
    return _post(did, key, commit["record"], seen, None, version)


def _post(did: str, key: str, post: Item, seen: Any, handle: Any, version: int | None) -> Record:
    languages = post.get("langs")
    return Record(
        f"at://{did}/{_POSTS}/{key}",
        _with_whole_links(post),
        _time(post, seen),
        handle or did,
        f"https://bsky.app/profile/{did}/post/{key}",
        languages[0] if languages and isinstance(languages, list) else None,
        version,
    )


def _time(post: Item, seen: int | None) -> Any:
    """The client's claim, unless it is later than a server saw the post, or absurd.

    An early claim stands, since servers send an account's old posts again as new events.
    """
    claimed = microseconds(post.get("createdAt"))
    if seen is None or seen < _FIRST_POST:
        return claimed
    return claimed if claimed and _FIRST_CLAIM <= claimed <= seen + _CLOCK_ERROR else seen


def _revision_time(revision: Any) -> int | None:
    """Unlike an event's time, this is the same on every server. It starts with microseconds."""
    try:
        return int(revision.translate(_BASE_32), 32) >> 10 if len(revision) == 13 else None
    except (TypeError, AttributeError, ValueError):
        return None


def _with_whole_links(post: Item) -> str:
    """Clients shorten a link in the text, and keep its address in a facet."""
    text = post.get("text") or ""
    if "..." not in text and "…" not in text:
        return text
    links = [
        (dig(facet, "index", "byteStart"), dig(facet, "index", "byteEnd"), feature["uri"])
        for facet in objects(post.get("facets"))
        for feature in objects(facet.get("features"))
        if isinstance(feature.get("uri"), str)
    ]
    data = text.encode(errors="replace")
    placed = (link for link in links if isinstance(link[0], int) and isinstance(link[1], int))
    for start, end, address in sorted(placed, reverse=True):
        shown = data[start:end].decode(errors="replace")
        if shown.endswith(("...", "…")) and shown.rstrip(".…") in address:
            data = data[:start] + address.encode(errors="replace") + data[end:]
    return data.decode(errors="replace")

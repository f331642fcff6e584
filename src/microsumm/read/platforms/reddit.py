"""Reddit: submissions and comments, as the dumps and the API have them."""

import re

from microsumm.read.platforms.markup import from_reddit
from microsumm.read.platforms.record import Item, Record

NAME = "Reddit"
MARKS = {"subreddit", "selftext", "link_id", "was_comment"}
SITE = "https://www.reddit.com"
REMOVED = r"(?:^|\n\n)\[ ?(?:[Dd]eleted|[Rr]emoved)(?: by .*)? ?\](?:$|\n\n)"
"""A notice in place of a title or a text."""


def record(item: Item) -> Record | None:
    get = item.get
    if not any(get(key) is not None for key in MARKS) or not (get("title") or get("body")):
        return None
    if get("text") and not (get("body") or get("selftext")):
        return None
    parts = [get("body")] if get("body") else [get("title"), get("selftext")]
    text = from_reddit("\n\n".join(filter(None, parts)))
    # `edited` is false, a time, or true in old dumps.
    edited = get("edited")
    return Record(
        get("id"),
        text,
        get("created_utc") or get("created_at") or get("created"),
        None if get("author") == "[deleted]" else get("author"),
        _link(item),
        version=int(edited) if isinstance(edited, int | float) else 0,
        deleted="[" in text and bool(re.search(REMOVED, text)),
    )


def _link(item: Item) -> str | None:
    if path := item.get("permalink"):
        return SITE + path if path.startswith("/") else path
    if not item.get("id"):
        return None
    if not item.get("body"):
        return f"{SITE}/comments/{item['id']}/"
    thread = item.get("link_id")
    return thread and f"{SITE}/comments/{thread.removeprefix('t3_')}/_/{item['id']}/"

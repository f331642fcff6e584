"""Reddit: submissions and comments, as the dumps and the API have them."""

from microsumm.read.platforms.record import Item, Record, dig
from microsumm.read.platforms.x import unescape
from microsumm.read.records import Skip

NAME = "Reddit"
MARKS = {"subreddit", "selftext", "link_id", "was_comment"}
SITE = "https://www.reddit.com"
GONE = ("[deleted]", "[removed]", "[ Removed by Reddit ]", "[deleted by user]")


def record(item: Item) -> Record | None:
    get = item.get
    if get("was_comment") is False or get("subreddit_type") == "private":
        return Record(skip=Skip.PRIVATE)
    if not any(get(key) is not None for key in MARKS) or not (get("title") or get("body")):
        return None
    if get("text") and not (get("body") or get("selftext")):
        return None
    parts = [get("body")] if get("body") else [get("title"), get("selftext")]
    later_deleted = dig(item, "_meta", "was_deleted_later")
    if any(part in GONE for part in parts) or get("removed_by_category") or later_deleted:
        return Record(get("id"), skip=Skip.DELETED)
    # `edited` is false, a time, or true in old dumps.
    edited = get("edited")
    return Record(
        get("id"),
        unescape("\n\n".join(filter(None, parts))).replace("&#x200B;", "").strip(),
        get("created_utc") or get("created_at") or get("created"),
        None if get("author") in GONE else get("author"),
        _link(item),
        version=int(edited) if isinstance(edited, int | float) else 0,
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

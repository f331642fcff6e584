"""X: API v1.1 and v2, twarc2's flattened posts, compliance records and the account archive."""

import re
from collections.abc import Iterator
from typing import Any

from microsumm.io.ids import x_milliseconds
from microsumm.io.platforms.record import Item, Record, dig, objects
from microsumm.io.records import Skip

NAME = "X"
MARKS = {
    *("id_str", "author_id", "conversation_id", "edit_history_tweet_ids", "edit_history_post_ids"),
    *("referenced_tweets", "referenced_posts", "note_tweet", "note_post", "retweeted_status"),
    *("dm_conversation_id", "message_create", "dmConversation", "messageCreate", "event_type"),
    *("delete", "action", "from_x", "limit", "full_text", "extended_tweet"),
}
ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}

_MESSAGE_KEYS = ("dm_conversation_id", "message_create", "dmConversation", "messageCreate")
_POST_KEYS = (
    *("from_x", "edit_history_tweet_ids", "edit_history_post_ids", "referenced_tweets"),
    *("referenced_posts", "note_tweet", "note_post", "id_str", "retweeted_status", "__twarc"),
)
_CUT = re.compile(r"…(?: https://t\.co/\w+)*$")


def is_page(value: Item) -> bool:
    data = value.get("data")
    first = next(iter(objects(data)), None) if isinstance(data, list) else data
    if not isinstance(first, dict):
        return False
    return bool(value.keys() & {"includes", "__twarc", "matching_rules"}) or (
        dig(value, "meta", "result_count") is not None
    )


def page_items(page: Item) -> Iterator[Item]:
    """The results of a v2 page, filled in from its context as `twarc2 flatten` does."""
    includes = page.get("includes")
    users = {str(user.get("id")): user for user in objects(dig(includes, "users"))}
    results = objects(page["data"] if isinstance(page["data"], list) else [page["data"]])
    context = objects(dig(includes, "tweets") or dig(includes, "posts"))
    posts = {str(post.get("id")): post for post in (*context, *results)}

    def with_author(post: Item) -> Item:
        return {"author": users.get(str(post.get("author_id")))} | post

    for post in results:
        references = [
            with_author(posts.get(str(reference.get("id")), {})) | reference
            for reference in _references(post)
        ]
        yield with_author(post) | {"from_x": True, "referenced_tweets": references}


def record(item: Item) -> Record | None:
    get = item.get
    if any(map(get, _MESSAGE_KEYS)) or get("event_type") == "MessageCreate":
        return Record(skip=Skip.PRIVATE)
    if get("id_str") and get("sender_id") and get("recipient_id"):
        return Record(skip=Skip.PRIVATE)
    if deleted := dig(item, "delete", "status") or dig(item, "delete", "tweet"):
        return Record(deleted.get("id_str") or deleted["id"], skip=Skip.DELETED)
    if get("action") == "delete" and get("id") and "text" not in item:
        return Record(item["id"], skip=Skip.DELETED)
    if dig(item, "limit", "track") is not None:
        return Record(skip=Skip.NOT_A_POST)
    flattened = get("author_id") and (get("conversation_id") or dig(item, "author", "username"))
    classic = dig(item, "user", "screen_name")
    if not (flattened or classic or any(get(key) is not None for key in _POST_KEYS)):
        return None
    text, id = _text(item), str(get("id_str") or get("id"))
    if not text or not (id.isdecimal() or (get("from_x") and get("id"))):
        return Record(skip=Skip.NOT_A_POST) if get("from_x") or get("screen_name") else None
    if _is_protected(item):
        return Record(skip=Skip.PRIVATE)
    if get("deleted_at"):
        return Record(id, skip=Skip.DELETED)
    if (original := _reposted(item)) and (whole := _text(original)):
        prefix = re.match(r"RT @\w+: ", text)
        handle = _handle(original)
        text = (f"RT @{handle}: " if handle else prefix[0] if prefix else "") + whole
    text, author, edits = unescape(text), _handle(item), list(map(str, _edits(item)))
    return Record(
        id,
        text,
        get("created_at") or x_milliseconds(id),
        author or get("author_id"),
        f"https://x.com/{author or 'i'}/status/{id}",
        get("lang"),
        # An id's text never changes, but one file may have it cut and another whole.
        version=len(text),
        replaces=tuple(edits[: edits.index(id)] if id in edits else ()),
    )


def unescape(text: str) -> str:
    """Only these are escaped; any other entity is what the author typed."""
    for entity, character in ENTITIES.items():
        text = text.replace(entity, character)
    return text


def uncut(text: str, long_posts: list[str]) -> str:
    """An archive keeps the whole of a long post in another file, under another id."""
    if not (long_posts and _CUT.search(text)):
        return text
    start = re.sub(r"^(?:@\w+ )+", "", _CUT.sub("", text)).partition("https://")[0][:100]
    whole = [post for post in long_posts if start and start in post]
    return whole[0] if len(whole) == 1 else text


def _text(post: Item) -> Any:
    return (
        dig(post, "note_tweet", "text")
        or dig(post, "note_post", "text")
        or dig(post, "extended_tweet", "full_text")
        or post.get("full_text")
        or post.get("text")
    )


def _handle(post: Item) -> Any:
    named = (post.get(key) for key in ("username", "screen_name", "author", "user"))
    return (
        dig(post, "author", "username")
        or dig(post, "user", "screen_name")
        or next((name for name in named if isinstance(name, str)), None)
    )


def _is_protected(post: Item) -> bool:
    return True in (dig(post, "author", "protected"), dig(post, "user", "protected"))


def _references(post: Item) -> list[Item]:
    return objects(post.get("referenced_tweets") or post.get("referenced_posts"))


def _reposted(post: Item) -> Item | None:
    reposts = (r for r in _references(post) if r.get("type") in ("retweeted", "reposted"))
    return post.get("retweeted_status") or next(reposts, None)


def _edits(post: Item) -> list[Any]:
    return (
        post.get("edit_history_tweet_ids")
        or post.get("edit_history_post_ids")
        or dig(post, "edit_history", "edit_tweet_ids")
        or dig(post, "edit_info", "edit", "editControlInitial", "editTweetIds")
        or []
    )

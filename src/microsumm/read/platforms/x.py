"""X: API v1.1 and v2, twarc2, its pages' own posts, compliance records and the account archive."""

import html
import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from microsumm.read.ids import x_milliseconds
from microsumm.read.platforms.markup import unescape
from microsumm.read.platforms.record import Item, Record, dig, objects
from microsumm.read.records import Skip

NAME = "X"
MARKS = {
    *("id_str", "author_id", "conversation_id", "edit_history_tweet_ids", "edit_history_post_ids"),
    *("referenced_tweets", "referenced_posts", "note_tweet", "note_post", "retweeted_status"),
    *("dmConversation", "messageCreate", "legacy"),
    *("delete", "action", "from_x", "limit", "full_text", "extended_tweet"),
}
ARCHIVE_FILE = re.compile(
    rb"\s*(?:window\.YTD\.|Grailbird\.data\.)(\w+?)(?:\.part\d+|_\d+_\d+)\s*="
)
ARCHIVED_POSTS = ("tweet", "tweets", "community_tweet")

_OTHER_KEYS = {"dmConversation", "messageCreate", "delete", "action", "limit"}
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
    if dig(item, "legacy", "full_text"):
        item = _from_graphql(item)
    get = item.get
    if not _OTHER_KEYS.isdisjoint(item) and (other := _other_kind(item)):
        return other
    flattened = get("author_id") and (get("conversation_id") or dig(item, "author", "username"))
    if not (flattened or any(map(get, _POST_KEYS)) or dig(item, "user", "screen_name")):
        return None
    text, id = _text(item), str(get("id_str") or get("id"))
    if not text or not (id.isdecimal() or (get("from_x") and get("id"))):
        return Record(skip=Skip.NOT_A_POST) if get("from_x") or get("screen_name") else None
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
        original=original and (original.get("id_str") or original.get("id")),
        private=_is_protected(item) or bool(original and _is_protected(original)),
        replaces=tuple(edits[: edits.index(id)] if id in edits else ()),
    )


def _other_kind(item: Item) -> Record | None:
    get = item.get
    if get("dmConversation") or get("messageCreate"):
        sent = get("messageCreate") or {}
        return Record(sent.get("id"), sent.get("text"), sent.get("createdAt"), private=True)
    if deleted := dig(item, "delete", "status") or dig(item, "delete", "tweet"):
        return Record(deleted.get("id_str") or deleted["id"], deleted=True)
    if get("action") == "delete" and get("id") and not get("text"):
        return Record(item["id"], deleted=True)
    return Record(skip=Skip.NOT_A_POST) if dig(item, "limit", "track") is not None else None


def archive_filler(sibling: Callable[[str], bytes]) -> Callable[[Any], Any]:
    """Gives an archive's post its author, audience and whole text, which are in other files."""

    def entries(name: str) -> list[Item]:
        try:
            return objects(json.loads(sibling(name).partition(b"=")[2]))
        except (json.JSONDecodeError, UnicodeError, RecursionError):
            return []

    handle = next((dig(entry, "account", "username") for entry in entries("account.js")), None)
    notes = (dig(entry, "noteTweet", "core", "text") for entry in entries("note-tweet.js"))
    long_posts = [note for note in notes if isinstance(note, str)]

    history = (entry.get("protectedHistory") or {} for entry in entries("protected-history.js"))
    latest = max(history, key=lambda change: str(change.get("protectedAt")), default={})
    protected = str(latest.get("action")).lower() == "protect"
    known = {"user": {"screen_name": handle, "protected": protected}, "from_x": True}

    def fill(entry: Any) -> Any:
        post = dig(entry, "tweet") or entry
        if not isinstance(text := dig(post, "full_text"), str):
            return post
        return post | {"full_text": _uncut(text, long_posts), **known}

    return fill


def _uncut(text: str, long_posts: list[str]) -> str:
    """An archive keeps the whole of a long post in another file, under another id."""
    if not (long_posts and _CUT.search(text)):
        return text
    start = re.sub(r"^(?:@\w+ )+", "", _CUT.sub("", unescape(text))).partition("https://")[0][:100]
    whole = [post for post in long_posts if start and start in post]
    return html.escape(whole[0], quote=False) if len(whole) == 1 else text


def _text(post: Item) -> Any:
    return (
        dig(post, "note_tweet", "text")
        or dig(post, "note_post", "text")
        or dig(post, "extended_tweet", "full_text")
        or post.get("full_text")
        or post.get("text")
    )


def _handle(post: Item) -> Any:
    user = post.get("author") or post.get("user") or post
    return user.get("username") or user.get("screen_name") if isinstance(user, dict) else user


def _from_graphql(post: Item) -> Item:
    """What X's own pages receive, as Zeeschuimer and 4CAT save it, in the shape of API v1.1."""
    post = post.get("tweet") or post
    user = dig(post, "core", "user_results", "result") or post.get("user") or {}
    about = (user, *(user.get(part) or {} for part in ("legacy", "core", "privacy")))
    own, edits = post.get("legacy") or {}, post.get("edit_control")
    original = dig(own, "retweeted_status_result", "result")
    return own | {
        "id_str": post.get("rest_id") or own.get("id_str"),
        "user": {key: value for part in about for key, value in part.items()},
        "note_tweet": dig(post, "note_tweet", "note_tweet_results", "result"),
        "retweeted_status": original and _from_graphql(original),
        "edit_history": dig(edits, "edit_control_initial") or edits,
    }


def _is_protected(post: Item) -> bool:
    return dig(post.get("author") or post.get("user"), "protected") is True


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

"""Take records out of the pages, replies and exports that hold them."""

from collections.abc import Iterator
from typing import Any

from microsumm.io.columns import ROLES, plain
from microsumm.io.platforms import telegram, x
from microsumm.io.platforms.record import Item

KEYS = (
    *("data", "feed", "posts", "statuses", "tweets", "orderedItems", "messages", "chats", "list"),
    *("left_chats", "results", "items", "records", "rows", "comments", "children", "events"),
    *("payload", "tweet", "post", "thread", "replies", "ancestors", "descendants"),
)
"""Where replies and exports keep their records."""

_TEXT_NAMES = frozenset(ROLES["text"])
_NO_RESULTS = {"errors", "includes", "meta", "__twarc", "matching_rules"}


def unwrap(value: Any, text_column: str | None = None) -> Iterator[Any]:
    """Records, in order. Whatever is no envelope is one."""
    if isinstance(value, list):
        for part in value:
            yield from unwrap(part, text_column)
    elif not isinstance(value, dict):
        yield value
    elif telegram.is_chat(value):
        yield from telegram.chat_items(value)
    elif x.is_page(value):
        yield from x.page_items(value)
    elif not (value and value.keys() <= _NO_RESULTS):
        parts = _contents(value, text_column)
        yield from (value,) if parts is None else unwrap(parts, text_column)


def _contents(value: Item, text_column: str | None) -> list[Any] | None:
    keys = [key for key in KEYS if isinstance(value.get(key), dict | list)]
    if not keys and len(value) < 6:
        keys = [key for key, part in value.items() if key not in _NO_RESULTS and _is_rows(part)]
    if not keys or _has_text(value, text_column):
        return None
    if keys == ["post"] and "record" not in value["post"]:
        return None
    return [value[key] for key in keys]


def _is_rows(part: Any) -> bool:
    return (
        isinstance(part, list) and bool(part) and isinstance(part[0], dict) and _has_text(part[0])
    )


def _has_text(value: Item, text_column: str | None = None) -> bool:
    if text_column:
        start, _, rest = text_column.partition(".")
        inner = value.get(start)
        if isinstance(inner, dict if rest else str) or text_column in value:
            return True
    named = (key for key, part in value.items() if isinstance(part, str))
    # A reply may carry a "message" such as "OK" beside its records.
    return any(plain(str(key)) in _TEXT_NAMES and key != "message" for key in named) or (
        "message" in value and not any(isinstance(value.get(key), list) for key in KEYS)
    )

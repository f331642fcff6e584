"""Take records out of the pages, replies and exports that hold them."""

from collections.abc import Iterator
from typing import Any

from microsumm.read import privacy
from microsumm.read.columns import ROLES, plain
from microsumm.read.platforms import telegram, x
from microsumm.read.platforms.record import Item, dig, objects

KEYS = (
    *("data", "feed", "posts", "statuses", "tweets", "orderedItems", "messages", "chats", "list"),
    *("left_chats", "results", "items", "records", "rows", "comments", "children", "events"),
    *("payload", "tweet", "post", "thread", "replies", "ancestors", "descendants"),
    *("json", "things", "conversations", "itemList"),
)
"""Where replies and exports keep their records."""

_KEYS = frozenset(KEYS)
_REPLIES = ("replies", "comments", "children")
_TEXT_NAMES = frozenset(ROLES["text"])
_NO_RESULTS = {"errors", "includes", "meta", "__twarc", "matching_rules"}


def unwrap(value: Any, text_column: str | None = None) -> Iterator[Any]:
    """Records, in order. Whatever is no envelope is one."""
    if isinstance(value, list):
        for part in value:
            yield from unwrap(part, text_column)
    elif not isinstance(value, dict):
        yield value
    elif telegram.is_export(value):
        yield from telegram.export_items(value)
    elif x.is_page(value):
        yield from x.page_items(value)
    elif not (value and value.keys() <= _NO_RESULTS):
        if (parts := _contents(value, text_column)) is not None:
            yield from _with_signs_of(value, unwrap(parts, text_column))
            return
        yield value
        if below := [value[key] for key in _REPLIES if isinstance(value.get(key), dict | list)]:
            replies = (part for part in unwrap(below, text_column) if isinstance(part, dict))
            yield from (reply for reply in replies if has_text(reply, text_column))


def _with_signs_of(envelope: Item, records: Iterator[Any]) -> Iterator[Any]:
    """What marks an envelope as private marks all that is in it."""
    signs = {
        key: value
        for key, value in envelope.items()
        if key not in _KEYS and (privacy.is_sign(str(key)) or privacy.is_owner(str(key)))
    }
    if "messages" in envelope and isinstance(envelope.get("participants"), list):
        signs["private"] = True
    if not any(isinstance(value, str | int | dict) for value in signs.values()):
        return records
    rows = (record if isinstance(record, dict) else {"text": record} for record in records)
    return (row | {"envelope": signs | {"envelope": row.get("envelope")}} for row in rows)


def are_bare(values: list[Item]) -> bool:
    """A quick test that none of these is an envelope."""
    suspects = (_KEYS | {"snippet"}) & set().union(*values)
    if any(isinstance(value.get(key), dict | list) for key in suspects for value in values):
        return False
    return isinstance(values[0].get("id", values[0].get("did")), str | int) or has_text(values[0])


def has_text(value: Item, text_column: str | None = None) -> bool:
    """Whether this is a post itself, so that any posts within it are its replies or context."""
    if text_column:
        start, _, rest = text_column.partition(".")
        if isinstance(value.get(text_column), str) or (rest and isinstance(value.get(start), dict)):
            return True
    named = [key for key in value if plain(str(key)) in _TEXT_NAMES]
    # A reply may carry a message such as "OK" beside its records.
    if named == ["message"] and "id" not in value and len(str(value["message"]).split()) < 4:
        return not any(_is_posts(part, text_column) for part in value.values())
    return "text_entities" in value or any(isinstance(value[key], str | None) for key in named)


def _contents(value: Item, text_column: str | None) -> list[Any] | None:
    if has_text(value, text_column):
        return None
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = list(map(str, value["columns"]))
        return [
            dict(zip(names, row, strict=False)) for row in value["data"] if isinstance(row, list)
        ]
    if (rows := _from_columns(value, text_column)) is not None:
        return rows
    keys = [key for key in KEYS if isinstance(value.get(key), dict | list)]
    if keys == ["post"] and "record" not in value["post"]:
        return None
    if comment := dig(value, "snippet", "topLevelComment"):
        return [comment, *objects(dig(value, "replies", "comments"))]
    if "id" in value:
        # A list of strings beside an id names members or further replies.
        return [
            value[key] for key in keys if isinstance(value[key], dict) or objects(value[key])
        ] or None
    if "post" in keys and isinstance(value.get("parent"), dict):
        keys.insert(0, "parent")
    if keys:
        return [value[key] for key in keys]
    parts = [part for key, part in value.items() if key not in _NO_RESULTS]
    if len(parts) > 1 and all(isinstance(part, dict) and has_text(part) for part in parts):
        return parts
    return [part for part in parts if _is_posts(part, text_column)] or None


def _is_posts(part: Any, text_column: str | None) -> bool:
    first = part[0] if isinstance(part, list) and part else None
    return isinstance(first, dict) and has_text(first, text_column)


def _from_columns(value: Item, text_column: str | None) -> list[Item] | None:
    """A list for each column, or a dict by row number, as pandas writes by default."""
    if not any(key == text_column or plain(str(key)) in _TEXT_NAMES for key in value):
        return None
    columns = list(value.values())
    if all(isinstance(c, dict) and all(str(key).isdecimal() for key in c) for c in columns):
        return [{name: column.get(row) for name, column in value.items()} for row in columns[0]]
    if not all(isinstance(c, list) and len(c) == len(columns[0]) for c in columns):
        return None
    if all(column and isinstance(column[0], dict | list) for column in columns):
        return None
    return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]

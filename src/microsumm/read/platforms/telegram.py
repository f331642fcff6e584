"""Telegram Desktop's JSON export, of one chat or of a whole account."""

from collections.abc import Iterator
from typing import Any

from microsumm.read.platforms.record import Item, Record, dig, objects
from microsumm.read.records import Skip

NAME = "Telegram"
MARKS = {"in_chat", "text_entities", "rich_message"}

_CHAT_LISTS = ("chats", "left_chats")
_CHAT_TYPES = ("public_", "private_", "personal_chat", "bot_chat", "saved_messages", "replies")


def is_export(value: Item) -> bool:
    return _is_chat(value) or any(dig(value, key, "list") for key in _CHAT_LISTS)


def export_items(export: Item) -> Iterator[Item]:
    listed = [chat for key in _CHAT_LISTS for chat in objects(dig(export, key, "list"))]
    for chat in listed or [export]:
        about = {key: chat.get(key) for key in ("id", "name", "type")}
        yield from (message | {"in_chat": about} for message in objects(chat.get("messages")))


def _is_chat(value: Item) -> bool:
    messages = value.get("messages")
    if not isinstance(messages, list):
        return False
    first = next(iter(objects(messages[:1])), {})
    return str(value.get("type")).startswith(_CHAT_TYPES) or (
        first.get("type") in ("message", "service") and "date" in first
    )


def record(item: Item) -> Record | None:
    chat = item.get("in_chat")
    if not chat and item.get("text_entities") is None and "date_unixtime" not in item:
        return None
    if item.get("type", "message") != "message":
        return Record(skip=Skip.NOT_A_POST)
    text = _shown(item.get("text") or item.get("rich_message")).strip()
    chat_id, number = dig(chat, "id"), item.get("id")
    return Record(
        # Each chat numbers its messages from 1.
        f"{chat_id}/{number}" if chat_id and number else None,
        text,
        # `date` is in the zone of the computer that made the export.
        item.get("date_unixtime") or item.get("date"),
        item.get("forwarded_from") or item.get("from") or dig(chat, "name"),
        f"https://t.me/c/{chat_id}/{number}" if chat_id and number else None,
        version=int(item.get("edited_unixtime") or 0),
        # Messages that come without their chat were picked out of an export by the user.
        private=bool(chat) and not str(dig(chat, "type")).startswith("public_"),
    )


def _shown(node: Any) -> str:
    """The words of a text's entities, or of a rich message's tree of blocks."""
    if isinstance(node, list):
        return "".join(map(_shown, node))
    if not isinstance(node, dict):
        return node if isinstance(node, str) else ""
    if str(node.get("type")).startswith("strike"):
        return ""
    text, link = _shown(node.get("text") or node.get("texts")), node.get("href") or node.get("url")
    if text and isinstance(link, str) and link not in text:
        text += f" ({link})"
    # Kinds of block come and go, so whatever else a node holds is taken as lines of their own.
    inner = (value for key, value in node.items() if key not in ("text", "texts"))
    blocks = (block for value in inner for block in (value if isinstance(value, list) else [value]))
    lines = [text, *(_shown(block) for block in blocks if isinstance(block, dict | list))]
    return "\n".join(filter(None, lines))

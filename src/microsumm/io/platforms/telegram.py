"""Telegram Desktop's JSON export, of one chat or of a whole account."""

from collections.abc import Iterator

from microsumm.io.platforms.record import Item, Record, dig, objects
from microsumm.io.records import Skip

NAME = "Telegram"
MARKS = {"in_chat", "date_unixtime", "text_entities"}

_CHAT_TYPES = ("public_", "private_", "personal_chat", "bot_chat", "saved_messages", "replies")


def is_chat(value: Item) -> bool:
    messages = value.get("messages")
    if not isinstance(messages, list):
        return False
    first = next(iter(objects(messages[:1])), {})
    return str(value.get("type")).startswith(_CHAT_TYPES) or (
        first.get("type") in ("message", "service") and "date" in first
    )


def chat_items(chat: Item) -> Iterator[Item]:
    about = {key: chat.get(key) for key in ("id", "name", "type")}
    return (message | {"in_chat": about} for message in objects(chat["messages"]))


def record(item: Item) -> Record | None:
    chat = item.get("in_chat")
    if not chat and item.get("text_entities") is None:
        return None
    # Messages that come without their chat were picked out of an export by the user.
    if chat and not str(chat["type"]).startswith("public_"):
        return Record(skip=Skip.PRIVATE)
    if item.get("type", "message") != "message":
        return Record(skip=Skip.NOT_A_POST)
    text = item.get("text") or ""
    if not isinstance(text, str):
        text = "".join(part if isinstance(part, str) else part["text"] for part in text)
    chat_id, number = dig(chat, "id"), item.get("id")
    return Record(
        # Each chat numbers its messages from 1.
        f"{chat_id}/{number}" if chat_id and number else None,
        text,
        # `date` is in the zone of the computer that made the export.
        item.get("date_unixtime") or item.get("date"),
        item.get("from") or dig(chat, "name"),
        f"https://t.me/c/{chat_id}/{number}" if chat_id and number else None,
        version=int(item.get("edited_unixtime") or 0),
    )

"""Slack: a workspace's export, and the messages of its API. Even a public channel is private."""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from microsumm.read.platforms.markup import from_chat, unescape
from microsumm.read.platforms.record import Item, Record, dig, objects
from microsumm.read.records import Skip

NAME = "Slack"
MARKS = {"ts"}
DAY_FILE = re.compile(r"(?:^|[/\\])\d{4}-\d\d-\d\d\.json$")

_TIME = re.compile(r"\d{10}\.\d{6}")
_WRITTEN = (None, "bot_message", "file_share", "me_message", "thread_broadcast", "message_changed")
_REFERENCE = re.compile(r"<([@#!]?)([^<>|]+)(?:\|([^<>]*))?>")


def record(item: Item) -> Record | None:
    if item.get("type") != "message" or not _TIME.fullmatch(str(item["ts"])):
        return None
    kind, names = item.get("subtype"), item.get("member_names") or {}
    # An edit or a deletion has a time of its own, and names its message by that message's time.
    id = item.get("deleted_ts") or dig(item, "original", "ts") or dig(item, "message", "ts")
    id, message = id or item["ts"], item.get("message") or item
    if kind in ("message_deleted", "tombstone"):
        return Record(id, deleted=True)
    if kind not in _WRITTEN:
        return Record(skip=Skip.NOT_A_POST)

    def shown(found: re.Match[str]) -> str:
        sign, target, label = found.groups()
        if sign:
            return sign.replace("!", "@") + (label or names.get(target) or target)
        return f"{label} ({target})" if label and label not in target else label or target

    text = unescape(_REFERENCE.sub(shown, from_chat(message.get("text") or "")))
    user = message.get("user")
    author = names.get(user) or dig(message, "user_profile", "name") or message.get("username")
    version = float(dig(message, "edited", "ts") or item["ts"]) * 1e6
    return Record(id, text, id, author or user, version=round(version), private=True)


def export_filler(sibling: Callable[[str], bytes]) -> Callable[[Any], Any]:
    """Gives a message the members' names, which are in another file."""
    names = _names(sibling("../users.json") or sibling("../org_users.json"))
    return lambda item: item | {"member_names": names} if names and dig(item, "ts") else item


@lru_cache(maxsize=1)
def _names(users: bytes) -> dict[str, str]:
    try:
        return {str(user["id"]): str(user["name"]) for user in objects(json.loads(users))}
    except (ValueError, KeyError, RecursionError):
        return {}

"""One record of a platform, in common terms."""

from datetime import UTC, datetime
from typing import Any, NamedTuple

from microsumm.read.records import Skip

Item = dict[str, Any]


class Record(NamedTuple):
    """Values are as the file has them; they are made strings later, a column at a time."""

    id: Any = None
    text: Any = None
    written: Any = None
    author: Any = None
    url: Any = None
    language: Any = None
    version: int | None = None
    original: Any = None
    """The id of the post that this one reposts."""
    private: bool = False
    """Only what `privacy` cannot tell from the names of fields."""
    deleted: bool = False
    skip: Skip | None = None
    replaces: tuple[str, ...] = ()
    """Earlier versions that have ids of their own."""
    line: int | None = None
    """Where a broken one is."""


def dig(value: Any, *path: str) -> Any:
    for key in path:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def objects(value: Any) -> list[Item]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def microseconds(iso_time: Any) -> int | None:
    try:
        time = datetime.fromisoformat(str(iso_time))
        return round(time.replace(tzinfo=time.tzinfo or UTC).timestamp() * 1e6)
    except ValueError:
        return None

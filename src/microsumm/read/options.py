"""What a user can tell the readers. Each field is a keyword in Python and a flag of the command."""

from dataclasses import dataclass, field
from typing import Any

from microsumm.errors import OptionError, unknown_name


def _option(help: str, default: Any = None) -> Any:
    return field(default=default, metadata={"help": help})


@dataclass(frozen=True)
class ReadOptions:
    text_column: str | None = _option("Column that holds the text; a.b reaches a nested field.")
    id_column: str | None = _option("Column that holds the post's id.")
    time_column: str | None = _option("Column that holds the time.")
    author_column: str | None = _option("Column that holds the author.")
    date_order: str | None = _option("How to read 01/02/2024: dmy or mdy.")
    input_timezone: str | None = _option("Of times that state none, as in Asia/Tokyo or +09:00.")
    encoding: str | None = _option("If the one that is detected is wrong, as in cp1251.")
    keep_columns: str | None = _option("Other columns to keep at any size, as in likes,label.")
    include_private: bool = _option("Also read private posts and chats, if they are yours.", False)

    def __post_init__(self) -> None:
        if self.date_order and self.date_order.lower() not in ("dmy", "mdy"):
            raise unknown_name("date order", self.date_order, ["dmy", "mdy"])
        if self.input_timezone:
            from microsumm.read.zones import zone_named

            zone_named(self.input_timezone)
        try:
            b" ".decode(self.encoding or "utf-8", "replace")
        except (LookupError, ValueError):
            raise OptionError(f"Unknown encoding {self.encoding!r}.") from None

    @classmethod
    def popped_from(cls, keywords: dict[str, Any]) -> "ReadOptions":
        """Takes the reading options out of `keywords`."""
        names = cls.__dataclass_fields__.keys() & keywords.keys()
        return cls(**{name: keywords.pop(name) for name in names})

    @property
    def columns(self) -> dict[str, str]:
        """The names that were given, by role."""
        roles = ("text", "id", "time", "author")
        return {role: str(name) for role in roles if (name := getattr(self, f"{role}_column"))}

"""What a user can tell the readers. Each field is a keyword in Python and a flag of the command."""

from dataclasses import dataclass, field
from typing import Any


def _option(help: str) -> Any:
    return field(default=None, metadata={"help": help})


@dataclass(frozen=True)
class ReadOptions:
    text_column: str | None = _option("Column that holds the text.")
    id_column: str | None = _option("Column that holds the post's id.")
    time_column: str | None = _option("Column that holds the time.")
    author_column: str | None = _option("Column that holds the author.")

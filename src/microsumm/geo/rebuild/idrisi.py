"""Posts whose place names are marked, from IDRISI."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from microsumm.text.language import post_languages


@dataclass(frozen=True)
class Annotated:
    name: str
    texts: list[str]
    places: list[list[dict[str, Any]] | None]
    """For each post, its names' `start` and `end`; None where it was not annotated."""
    language: str

    @classmethod
    def read(cls, path: Path) -> "Annotated":
        with path.open(encoding="utf-8") as lines:
            posts = [json.loads(line) for line in lines]
        texts = [post["text"] for post in posts]
        undeclared = pl.DataFrame({"text": texts}).with_columns(language=pl.lit(None, pl.String))
        language = post_languages(undeclared).mode()[0]
        return cls(path.stem, texts, [post.get("places") for post in posts], language)

    def spans(self) -> set[tuple[int, int, int]]:
        return {
            (row, place["start"], place["end"])
            for row, places in enumerate(self.places)
            for place in places or ()
        }

"""The words of vocabulary.toml, as look-up tables."""

import tomllib
from importlib.resources import files

import polars as pl

_SOURCE = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text("utf-8"))


def unaccented(texts: pl.Series) -> pl.Series:
    return texts.str.normalize("NFKD").str.replace_all("[\u0300-\u036f]", "")


def _entries() -> pl.DataFrame:
    groups = [(role, None, words) for role, words in _SOURCE["roles"].items()]
    for label, roles in _SOURCE["labels"].items():
        groups += [(role, label, words) for role, words in roles.items()]
    for role in ("hazards", "numbers", "scales"):
        groups += [(role[:-1], meaning, words) for meaning, words in _SOURCE[role].items()]
    rows = [(w.replace("_", " "), role, of) for role, of, words in groups for w in words.split()]
    table = pl.DataFrame(
        rows, schema=["spelling", "role", "meaning"], orient="row", infer_schema_length=None
    )
    return table.with_columns(word=unaccented(table["spelling"]))


LABELS = tuple(_SOURCE["labels"])
NAMES = {kind: words.split() for kind, words in _SOURCE["names"].items()}
ENTRIES = _entries()
"""A row for each `word`: its accented `spelling`, `role` and `meaning` (label, hazard or value)."""


def meanings(role: str) -> dict[str, str]:
    return dict(ENTRIES.filter(role=role).select("word", "meaning").drop_nulls().iter_rows())

"""The roles that words have around place names, as `words.toml` lists them."""

import tomllib
from functools import cache

import polars as pl

from microsumm.geo.gazetteer import DATA
from microsumm.geo.keys import word_keys

LISTED = "at toward link part area site storm event person body calendar".split()
ROLE = pl.Enum(["plain", "stop", "number", "handle", "url", *LISTED])
_ARABIC_PARTICLES = ("", "و", "ب", "ل", "ال", "وال", "بال", "لل")


def _forms(word: str, language: str, role: str) -> list[str]:
    takes_particles = language == "ar" and role in ("part", "area", "site", "event")
    return [particle + word for particle in _ARABIC_PARTICLES] if takes_particles else [word]


@cache
def listed_roles() -> pl.DataFrame:
    """`language`, `key` and `role`."""
    languages = tomllib.loads((DATA / "words.toml").read_text("utf-8"))
    rows = [
        (language, form, role)
        for language, roles in languages.items()
        for role, words in roles.items()
        for word in words.split()
        for form in _forms(word, language, role)
    ]
    table = pl.DataFrame(rows, {"language": str, "key": str, "role": ROLE}, orient="row")
    return table.with_columns(word_keys(pl.col("key")))


def keys_with(*roles: str) -> list[str]:
    return listed_roles().filter(pl.col("role").is_in(roles))["key"].to_list()

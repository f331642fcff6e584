"""The word lists of languages/, as one table. languages/Latin/en.toml explains their format."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import polars as pl

_FOLDER = Path(__file__).parent / "languages"
LANGUAGES = {path.stem: path.parent.name for path in sorted(_FOLDER.glob("*/*.toml"))}
"""The Unicode script of each language whose figures are read."""
BASE_LANGUAGE = "en"
# Below this share of the posts, the others are likely to report the same figures.
_MUCH = 0.25
_NUMERIC = {
    "numbers": "numeral",
    "fractions": "fraction",
    "scales": "scale",
    "multipliers": "multiplier",
    "ordinals": "ordinal",
}
_NAMED = {"hazards": "hazard", "speeds": "speed", "areas": "area"}
_NAMED_STORMS = ("hurricane", "typhoon", "cyclone", "storm")
_CHOICES = re.compile(r"\{(.*?)\}")
_SCHEMA = pl.Schema(
    {"entry": pl.String(), "role": pl.String(), "meaning": pl.String(), "value": pl.Float64()}
)


@cache
def _source(language: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / LANGUAGES[language] / f"{language}.toml").read_text("utf-8"))


KINDS = tuple(_source(BASE_LANGUAGE)["labels"])
"""What a figure can count or measure, in the order in which figures are shown."""


def _groups(source: dict[str, Any]) -> Iterator[tuple[str, str, str | None, float | None]]:
    """Each list of entries, with their role, meaning and value."""
    for kind, roles in source["labels"].items():
        for role, entries in roles.items():
            implied = float(role) if role.isdigit() else None
            yield entries, role if implied is None else "implied", kind, implied
    for table, role in _NUMERIC.items():
        for value, entries in source.get(table, {}).items():
            yield entries, role, None, float(value)
    for table, role in _NAMED.items():
        for meaning, entries in source.get(table, {}).items():
            yield entries, "storm" if meaning in _NAMED_STORMS else role, meaning, None
    for role, entries in source["roles"].items():
        yield entries, role, None, None


def _expanded(entries: str, endings: str) -> Iterator[str]:
    for entry in entries.replace("*", f"{{{endings}}}").split():
        parts = _CHOICES.split(entry)
        choices = [part.split(",") if n % 2 else [part] for n, part in enumerate(parts)]
        yield from ("".join(choice).replace("_", " ") for choice in product(*choices))


@cache
def entries(language: str) -> pl.DataFrame:
    """Each `entry` with its `role`, and its `meaning` (a kind, hazard or unit) or `value`."""
    source = _source(language)
    rows = [
        (entry, *senses)
        for group, *senses in _groups(source)
        for entry in _expanded(group, source.get("endings", ""))
    ]
    plain = pl.DataFrame(rows, schema=_SCHEMA, orient="row").with_columns(language=pl.lit(language))
    prefixes = ["", *source.get("prefixes", "").split()]
    return pl.concat(plain.with_columns(entry=prefix + pl.col("entry")) for prefix in prefixes)


def hints(languages: tuple[str, ...]) -> pl.DataFrame:
    """Each `entry` that may tell of a figure, though in no form of the grammar, and its `label`."""
    rows = [
        (entry, label)
        for source in map(_source, languages)
        for label, group in source.get("hints", {}).items()
        for entry in _expanded(group, source.get("endings", ""))
    ]
    return pl.DataFrame(rows, ["entry", "label"], orient="row")


def languages_for(texts: pl.Series) -> tuple[str, ...]:
    """Those whose script occurs in the texts, the base language first."""
    beyond_ascii = texts.filter(texts.str.len_bytes() > texts.str.len_chars())
    beyond_latin = beyond_ascii.filter(beyond_ascii.str.contains(r"[\u0370-\u1fff\u3000-\ufdff]"))
    scripts = {LANGUAGES[BASE_LANGUAGE]}
    scripts |= {
        script
        for script in set(LANGUAGES.values()) - scripts
        if beyond_latin.str.contains(rf"\p{{{script}}}").any()
    }
    found = (language for language, script in LANGUAGES.items() if script in scripts)
    return tuple(sorted(found, key=lambda language: language != BASE_LANGUAGE))


def unread_notice(languages: pl.Series) -> str | None:
    """What to tell the reader if many of the posts' `languages` have no word list."""
    unread = languages.filter(~languages.is_in(list(LANGUAGES)))
    share = len(unread) / max(len(languages), 1)
    if share < _MUCH:
        return None
    counts = Counter(unread.sort())
    return (
        f"Key figures are not read in the language of {share:.0%} of the posts "
        f"(mostly {counts.most_common(1)[0][0]}), so some may be absent or out of date."
    )

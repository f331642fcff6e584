"""Rows with named columns, from whatever kind of file or frame, as records."""

import re

import polars as pl

from microsumm.read import columns, ids, privacy
from microsumm.read.columns import plain
from microsumm.read.other_columns import carried_name
from microsumm.read.platforms import flat
from microsumm.read.records import Records
from microsumm.types import POST_SCHEMA

SAMPLE_ROWS = 200

_CLOCK_NAMES = ("time", "zeit", "uhrzeit", "hora", "heure", "время")
_ONLY_CLOCK = r"^\s*\d\d?:\d\d"
_SIGNS_OF_X = r"https?://t\.co/|pic\.twitter\.com/"


class Table:
    """A plan for reading rows like those of `sample`."""

    def __init__(self, sample: pl.DataFrame, records: Records, *, strip: bool = True) -> None:
        self._records, self._strip = records, strip
        options, sample = records.options, sample.head(SAMPLE_ROWS)
        found = columns.by_name(sample.columns, options)
        if "text" not in found and not options.text_column:
            found |= self._unnamed_text(sample)
        for role in found:
            filled = (name for name in found[role] if _suits(role, sample[name]))
            found[role] = list(dict.fromkeys([next(filled, found[role][0]), *found[role]]))
        self._fields = {role: _value(role, sample[names[0]]) for role, names in found.items()}
        used = {role: names[0] for role, names in found.items()}
        if "text" in found:
            # JSON records may differ in which of several names they use.
            others = [name for name in found["text"][1:] if plain(name).endswith("text")]
            self._fields["text"] = pl.coalesce(self._fields["text"], *map(_string, others))
        if "time" in found:
            self._plan_time(sample, found["time"], used)
        if "text" in used:
            records.columns |= used
            records.from_x |= "id" in used and _is_from_x(sample, used)
            self._fields |= flat.adjust(sample.columns, self._fields, records)
            skips = privacy.reasons(sample.columns)
            skips += [self._fields["skip"]] if "skip" in self._fields else []
            self._fields |= {"skip": pl.coalesce(skips)} if skips else {}
        else:
            self._fields = {"text": pl.when(False).then(_string(sample.columns[0]))}
        self._names, self._used = sample.columns, list(used.values())

    @property
    def wanted(self) -> list[str]:
        """The columns that `rows` needs, for sources where each costs time."""
        roots = (name for field in self._fields.values() for name in field.meta.root_names())
        return list(dict.fromkeys([*roots, *self._records.other.wanted(self._names, self._used)]))

    def _unnamed_text(self, sample: pl.DataFrame) -> dict[str, list[str]]:
        records = self._records
        if known := records.columns.get("text"):
            return {"text": [known]} if known in sample else {}
        unlabelled = sample.columns in (["0"], ["column 1"], ["column_0"])
        prose = sample.columns if unlabelled else columns.prose_columns(sample)
        if len(prose) != 1:
            records.hint = (
                f"No column is named like a post's text; it has {columns.listed(sample.columns)}. "
                "If one of them is the text, name it with --text-column."
            )
            return {}
        if sample.width > 1:
            records.say(f"took the text from {prose[0]!r}; --text-column names another.")
        return {"text": prose}

    def _plan_time(self, sample: pl.DataFrame, names: list[str], used: dict[str, str]) -> None:
        del self._fields["time"]
        near = [*names, *(name for name in sample.columns if plain(name) in _CLOCK_NAMES)]
        clocks = [name for name in near if _is_clock(sample[name])]
        used["time"] = name = next((name for name in names if name not in clocks), names[0])
        column, written = sample[name], _string(name)
        if column.dtype == pl.Datetime and not clocks:
            self._fields["time"] = pl.col(name).cast(POST_SCHEMA["time"])
            return
        if clocks and name not in clocks:
            day = written.str.replace(r"[ T]00:00:00(?:\.0+)?$", "")
            clock = _string(clocks[0]).str.replace(r"^1899-12-3\d ", "")
            joined = pl.concat_str(day, clock, separator=" ", ignore_nulls=True)
            written = pl.when(day.str.contains(":")).then(written).otherwise(joined)
            used["time"] = f"{name} + {clocks[0]}"
        self._fields["written"] = written

    def rows(self, frame: pl.DataFrame) -> pl.DataFrame:
        """What `Records.add` takes."""
        other = self._records.other.wanted(self._names, self._used)
        fields = {carried_name(name): pl.col(name) for name in other} | self._fields
        rows = frame.select(field.alias(name) for name, field in fields.items())
        if "replaces" in rows:
            self._records.replaced += ids.replaced(rows)
        return rows.with_columns(pl.col("text").str.strip_chars()) if self._strip else rows


def is_filled(frame: pl.DataFrame) -> pl.Series:
    """Whether each row has more than white space."""
    filled = pl.repeat(False, len(frame), eager=True)
    for column in frame:
        filled |= column.str.contains(r"\S").fill_null(False)
        if filled.all():
            break
    return filled


def _string(name: str) -> pl.Expr:
    return pl.col(name).cast(pl.String)


def _value(role: str, sample: pl.Series) -> pl.Expr:
    value = _string(sample.name)
    if role in ("text", "time"):
        return value
    if role == "id" and sample.dtype.is_float():
        number = pl.col(sample.name).fill_nan(None)
        exact = number.cast(pl.Int64, strict=False).cast(pl.String)
        return pl.when(number.abs() < 2**53).then(exact).otherwise(number.cast(pl.String))
    if role == "id":
        return value
    value = value.str.strip_chars()
    if role == "url":
        return pl.when(value.str.contains("^(?:https?:/)?/")).then(value)
    if role == "language":
        return value.str.extract(r"^\W*([\w-]+)").str.to_lowercase()
    return value.replace("", None)


def _suits(role: str, sample: pl.Series) -> bool:
    values = sample.drop_nulls().cast(pl.String)
    if role == "text":
        numbers_or_links = values.str.contains(r"^(?:\d+|https?://\S+)$").all()
        # A "Content" column may only say "text" or "photo".
        kinds = values.str.contains(r"^[A-Za-z_-]+$").all() and values.n_unique() < len(values)
        return values.is_empty() or not (numbers_or_links or kinds)
    return bool(values.str.contains(r"\d" if role == "time" else r"\S").any())


def _is_clock(sample: pl.Series) -> bool:
    values = sample.drop_nulls().cast(pl.String).str.replace(r"^1899-12-3\d ", "")
    return (
        values.str.contains(_ONLY_CLOCK).sum() > 0
        and not values.str.contains(r"[ /.-]20\d\d\b").any()
    )


def _is_from_x(sample: pl.DataFrame, used: dict[str, str]) -> bool:
    if re.search("tweet|idstr", plain(used["id"]) + plain(used["text"])):
        return True
    texts = sample[used["text"]].cast(pl.String)
    return bool(texts.str.contains(_SIGNS_OF_X).any())

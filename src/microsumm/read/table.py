"""Rows with named columns, from whatever kind of file or frame, as records."""

import re
from collections.abc import Callable

import polars as pl

from microsumm.read import columns, ids, privacy, zones
from microsumm.read.collectors import Collector
from microsumm.read.columns import plain
from microsumm.read.other_columns import carried_name
from microsumm.read.platforms import markup, reddit
from microsumm.read.records import Records, Skip
from microsumm.types import POST_SCHEMA

SAMPLE_ROWS = 200
CLOCK_NAMES = ("time", "zeit", "uhrzeit", "hora", "heure", "время")
ZONE_NAMES = ("timezone", "tz", "utcoffset", "zeitzone", "zonahoraria", "fuseauhoraire")

# Spreadsheets put a time of day on their day 0.
_ONLY_CLOCK = r"^(?:1899-12-3\d)?\s*\d\d?:\d\d"
_YEAR = r"[ /.-]20\d\d\b"
_SIGNS_OF_X = r"https?://t\.co/|pic\.twitter\.com/"
_MARKUP: dict[str, Callable[[pl.Expr], pl.Expr]] = {
    "x": lambda text: text.str.replace_many(markup.ENTITIES),
    "twarc": lambda text: text.str.replace_many({r"\n": "\n", **markup.ENTITIES}),
    "reddit": lambda text: _MARKUP["x"](text).str.replace_all(markup.HIDDEN_ON_REDDIT.pattern, ""),
    "html": lambda text: text.map_elements(markup.from_html, pl.String),
}


class Table:
    """A plan for reading rows like those of `sample`."""

    def __init__(self, sample: pl.DataFrame, records: Records, *, strip: bool = True) -> None:
        self._records, self._strip = records, strip
        self._sample = sample = sample.head(SAMPLE_ROWS)
        collector = columns.collector_of(sample.columns)
        found = columns.by_name(sample.columns, records.options)
        if not records.options.text_column:
            found["text"] = self._text_columns(found.get("text", []))
        self._used: dict[str, str] = {}
        self._fields: dict[str, pl.Expr] = {"text": pl.when(False).then(_string(sample.columns[0]))}
        if not found.get("text"):
            return
        for role, names in ((role, names) for role, names in found.items() if names):
            names = names if role in collector.fields else self._in_turn(role, names)
            self._used[role] = names[0]
            self._fields[role] = _first_of([_value(role, sample[name]) for name in names])
        self._plan_time(found.get("time", []), collector)
        self._plan_text(collector)
        self._plan_marks(collector)
        records.columns |= {role: self._used[role] for role in columns.ROLES if role in self._used}
        records.formats |= {collector.name: None} if collector.name else {}
        records.has_unused_columns |= sample.width > len(self._used)

    @property
    def wanted(self) -> list[str]:
        """The columns that `rows` needs, for sources where each costs time."""
        roots = (name for field in self._fields.values() for name in field.meta.root_names())
        return list(dict.fromkeys([*roots, *self._others()]))

    def rows(self, frame: pl.DataFrame) -> pl.DataFrame:
        """What `Records.add` takes."""
        fields = {carried_name(name): pl.col(name) for name in self._others()} | self._fields
        rows = frame.select(field.alias(name) for name, field in fields.items())
        if "replaces" in rows:
            self._records.replaced += ids.replaced(rows)
        return rows.with_columns(pl.col("text").str.strip_chars()) if self._strip else rows

    def _others(self) -> list[str]:
        return self._records.other.wanted(self._sample.columns, self._used.values())

    def _text_columns(self, named: list[str]) -> list[str]:
        records, sample = self._records, self._sample
        if named or "text" in records.columns:
            return list(
                dict.fromkeys([*named, *{records.columns.get("text", "")} & {*sample.columns}])
            )
        unlabelled = sample.columns in (["0"], ["column 1"], ["column_0"])
        prose = sample.columns if unlabelled else columns.prose_columns(sample)
        if len(prose) != 1:
            records.hint = (
                f"No column is named like a post's text; it has {columns.listed(sample.columns)}. "
                "If one of them is the text, name it with --text-column."
            )
            return []
        if sample.width > 1:
            records.say(f"took the text from {prose[0]!r}; --text-column names another.")
        return prose

    def _in_turn(self, role: str, names: list[str]) -> list[str]:
        """The best column, and those that stand in for it: records may differ in their names."""
        if len(names) == 1:
            return names
        sample = self._sample
        best = next((name for name in names if _suits(role, sample[name])), names[0])
        others = (name for name in names if name != best)
        return [
            best,
            *(
                name
                for name in others
                if (role == "text" and plain(name).endswith("text"))
                or not (sample[name].is_not_null() & sample[best].is_not_null()).any()
            ),
        ]

    def _plan_time(self, names: list[str], collector: Collector) -> None:
        if not names:
            return
        sample, written = self._sample, self._fields.pop("time")
        near = [*names, *(name for name in sample.columns if plain(name) in CLOCK_NAMES)]
        clocks = [name for name in dict.fromkeys(near) if _is_clock(sample[name])]
        name = self._used["time"]
        if name in clocks and (days := [other for other in names if other not in clocks]):
            name, written = days[0], _string(days[0])
        self._used["time"] = name
        if clocks and name not in clocks:
            day = written.str.replace(r"[ T]00:00:00(?:\.0+)?$", "")
            clock = _string(clocks[0]).str.replace(r"^1899-12-3\d ", "")
            joined = pl.concat_str(day, clock, separator=" ", ignore_nulls=True)
            written = pl.when(day.str.contains(r":|^\d{9}")).then(written).otherwise(joined)
            self._used["time"] += f" + {clocks[0]}"
        stated = zones.in_header(self._used["time"]) or collector.zone
        apart = (column for column in sample.columns if plain(column) in ZONE_NAMES)
        if stated or (column := next(apart, None)):
            self._fields["zone"] = pl.lit(stated) if stated else _value("zone", sample[str(column)])
        kind = sample[name].dtype
        zoned = "zone" in self._fields or self._records.options.input_timezone
        if isinstance(kind, pl.Datetime) and not clocks and (kind.time_zone or not zoned):
            self._fields["time"] = pl.col(name).cast(POST_SCHEMA["time"])
        else:
            self._fields["written"] = written

    def _plan_text(self, collector: Collector) -> None:
        fields, used, records = self._fields, self._used, self._records
        text, named_for_x = fields["text"], any(plain(n).startswith("tweet") for n in used.values())
        whole, author = fields.pop("original_text", None), fields.pop("original_author", None)
        if whole is not None and author is not None:
            text = pl.coalesce("RT @" + author + ": " + whole, text)
        if (title := fields.pop("title", None)) is not None and not records.options.text_column:
            text = text.str.strip_chars()
            title = pl.when(~text.str.starts_with(title).fill_null(False)).then(title)
            text = pl.concat_str(title, text, separator="\n\n", ignore_nulls=True)
        kind = collector.markup or "x" * (named_for_x and not collector.name)
        fields["text"] = _MARKUP[kind](text) if kind else text
        if "id" in used:
            texts = self._sample[used["text"]].cast(pl.String)
            records.from_x |= collector.markup in ("x", "twarc") or bool(
                re.search("tweet|idstr", plain(used["id"]) + plain(used["text"]))
                or texts.str.contains(_SIGNS_OF_X).any()
            )
        if (edits := fields.pop("edits", None)) is not None and "id" in fields:
            fields["replaces"] = edits.str.extract_all(r"\d+")
        if collector.markup == "reddit" and "url" in fields:
            fields["url"] = fields["url"].str.replace("^/", f"{reddit.SITE}/")
        parts = [
            fields.get(part, self._column(part)) if at % 2 else pl.lit(part)
            for at, part in enumerate(collector.link_parts)
        ]
        if collector.link:
            fields["url"] = pl.coalesce(fields.get("url"), pl.concat_str(parts))

    def _plan_marks(self, collector: Collector) -> None:
        tests = privacy.signs(self._sample.columns, self._used["text"])
        for kind, (name, values) in collector.marks.items():
            tests.append((kind, privacy.has_value(self._column(name), values)))
        if collector.markup == "reddit":
            parts = columns.by_name(self._sample.columns, self._records.options).get("text", [])
            tests += [("deleted", _string(name).str.contains(reddit.REMOVED)) for name in parts]
        self._fields |= privacy.joined(tests)
        if (context := self._fields.pop("context", None)) is not None:
            self._fields["skip"] = pl.when(context).then(pl.lit(Skip.CONTEXT.value))

    def _column(self, name: str) -> pl.Expr:
        found = columns.find(self._sample.columns, name)
        return _string(found) if found else pl.lit(None, pl.String)


def is_filled(frame: pl.DataFrame) -> pl.Series:
    """Whether each row has more than white space."""
    filled = pl.repeat(False, len(frame), eager=True)
    for column in frame:
        filled |= column.str.contains(r"\S").fill_null(False)
        if filled.all():
            break
    return filled


def _first_of(values: list[pl.Expr]) -> pl.Expr:
    return pl.coalesce(values) if values[1:] else values[0]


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
    # R writes NA for what is missing.
    return value.replace(["", "NA"], None)


def _suits(role: str, sample: pl.Series) -> bool:
    values = sample.drop_nulls().cast(pl.String)
    if role == "text":
        numbers_or_links = values.str.contains(r"^(?:\d+|https?://\S+)$").all()
        # A "Content" column may only say "text" or "photo".
        kinds = values.str.contains(r"^[A-Za-z_-]+$").all() and values.n_unique() < len(values)
        return values.is_empty() or not (numbers_or_links or kinds)
    return bool(values.str.contains(r"\d" if role == "time" else r"\S").any())


def _is_clock(sample: pl.Series) -> bool:
    values = sample.cast(pl.String)
    return values.str.contains(_ONLY_CLOCK).any() and not values.str.contains(_YEAR).any()

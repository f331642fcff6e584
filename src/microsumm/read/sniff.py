"""Tell from its first lines how a text file is laid out."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from microsumm.read import columns, header
from microsumm.read.options import ReadOptions

ONE_COLUMN = "\x1f"

_SEPARATORS = ("\t", ",", ";", "|")
_ROWS = 60
_MARKDOWN_RULE = re.compile(r"[|: ]*-[-|: ]*")
_JSON = re.compile(
    r"""(?:\s|```\w*\n|//.*\n)*+
    (?: \{\s* (?: "[^"\n]*"\s*: | \} )
      | \[\s* (?: \{\s*["}] | \[\s*[\[{"] | \]\s*$ | "(?:[^"\\\n]|\\.)*+"\s*(?:,|\]\s*$) )
    )""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Dialect:
    separator: str
    names: list[str]
    first_line: int
    """How many lines come before the first record."""
    sample: list[list[str]]
    has_header: bool


def is_json(head: str) -> bool:
    return bool(_JSON.match(head))


def is_json_lines(head: str, name: str) -> bool:
    """Lines that each hold an object; the first may be the end of one that was cut off."""
    lines = [line.rstrip() for line in head.split("\n", _ROWS)[:_ROWS] if line.strip()]
    declared = bool(re.search(r"\.(?:jsonl|ndjson)\b", name, re.IGNORECASE))
    if declared and lines and all(line[0] == line[-1] == '"' for line in lines):
        return True
    if len(lines) < 2 or lines[0].lstrip().startswith("["):
        return False
    opened = [line for line in lines if line.startswith(('{"', "{'"))]
    return any(line.endswith("}") for line in opened) and (
        declared or len(opened) * 2 >= len(lines)
    )


def table_dialect(head: str, name: str, options: ReadOptions) -> Dialect | None:
    """None for a file of one post a line, whatever commas the posts contain."""
    declared = bool(re.search(r"\.[ct]sv\b", name, re.IGNORECASE))
    lines = head.split("\n")
    separators = [separator for separator in _SEPARATORS if separator in head]
    splits = {separator: _split(lines, separator) for separator in [*separators, ONE_COLUMN]}
    named = [
        (found[1], len(rows[found[0]]), -found[0], separator)
        for separator, (rows, _) in splits.items()
        if (found := header.named_header(rows, options))
        and _heads_table(rows, lines, separator, *found, declared=declared)
    ]
    if named:
        _, _, at, separator = max(named)
        return _dialect(separator, *splits[separator], -at, has_header=True)
    for separator in separators:
        rows, ends = splits[separator]
        if _is_regular(rows, lines, separator, declared=declared):
            at, has_header = header.unnamed_header(rows)
            return _dialect(separator, rows, ends, at, has_header=has_header)
    if declared:
        return _dialect(ONE_COLUMN, *splits[ONE_COLUMN], 0, has_header=False)
    return None


def _split(lines: list[str], separator: str) -> tuple[list[list[str]], list[int]]:
    """The first rows, and the number of the line on which each ends."""
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    rows, ends = [], []
    try:
        for row in islice(reader, _ROWS):
            rows.append(row)
            ends.append(reader.line_num)
    except csv.Error:
        pass
    return rows, ends


def _heads_table(
    rows: list[list[str]], lines: list[str], separator: str, at: int, roles: int, *, declared: bool
) -> bool:
    """Whether a row that names columns is a header, and not a post that happens to read so."""
    first = all(line.startswith("```") or not line.strip() for line in lines[:at])
    if separator == ONE_COLUMN:
        return first or declared
    width, below = len(rows[at]), [row for row in rows[at + 1 :] if any(row)]
    if width < 2 or (roles > 1 and (first or declared)):
        return width > 1
    fitting = sum(len(row) == width for row in below) >= len(below) / 2
    return fitting and (declared or roles > 1 or _is_tight(lines[at : at + 5], separator))


def _is_tight(lines: list[str], separator: str) -> bool:
    """In prose a space follows a comma, except within a number such as 1,200."""
    tight = re.compile(rf"{re.escape(separator)}(?! )(?!(?<=\d,)\d{{3}}\b)")
    return all(tight.search(line) for line in lines if separator in line)


def _is_regular(rows: list[list[str]], lines: list[str], separator: str, *, declared: bool) -> bool:
    """Whether rows without a known header are a table all the same."""
    rows = [row for row in rows if any(row)]
    width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    if width < 2 or count < max(0.8 * len(rows) - declared, 2 - declared):
        return False
    if separator == "\t" or (declared and _is_tight(lines[:5], separator)):
        return True
    regular = [row for row in rows if len(row) == width]
    labelled = header.is_labels(regular[0]) and not any(map(header.is_data, regular[0]))
    body, is_value = regular[labelled:], header.is_data if labelled else header.is_id_or_time
    has_values = any(all(map(is_value, cells)) for cells in zip(*body, strict=True))
    return has_values and (declared or _is_tight(lines[:5], separator))


def _dialect(
    separator: str, rows: list[list[str]], ends: list[int], at: int, *, has_header: bool
) -> Dialect:
    if has_header:
        below = separator.join(rows[at + 1]) if rows[at + 1 :] else ""
        last = at + (separator == "|" and bool(_MARKDOWN_RULE.fullmatch(below)))
        names, start, sample = rows[at], ends[last], rows[last + 1 :]
    else:
        sample, start = rows[at:], ends[at - 1] if at else 0
        width = Counter(len(row) for row in sample if row).most_common(1)
        names = ["text"] if separator == ONE_COLUMN else header.guessed_names(sample, width[0][0])
    return Dialect(separator, columns.distinct(names), start, sample, has_header)

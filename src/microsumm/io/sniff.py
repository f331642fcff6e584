"""Tell from its first lines how a text file is laid out."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from microsumm.io import columns, header
from microsumm.io.options import ReadOptions

ONE_COLUMN = "\x1f"

_SEPARATORS = ("\t", ",", ";", "|")
_ROWS = 60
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


def is_json_lines(head: str) -> bool:
    """Lines that each hold an object; the first may be the end of one that was cut off."""
    lines = [line.rstrip() for line in head.split("\n", _ROWS)[:_ROWS] if line.strip()]
    whole = sum(line.lstrip(" ").startswith('{"') and line.endswith("}") for line in lines)
    in_array = lines and lines[0].lstrip().startswith("[")
    opened = sum(line.startswith('{"') for line in lines)
    return whole > 0 and not in_array and len(lines) > 1 and opened * 2 >= len(lines)


def table_dialect(head: str, name: str, options: ReadOptions) -> Dialect | None:
    """None for a file of one post a line, whatever commas the posts contain."""
    declared = bool(re.search(r"\.[ct]sv\b", name, re.IGNORECASE))
    lines = head.split("\n")
    separators = [separator for separator in _SEPARATORS if separator in head]
    splits = {separator: _split(lines, separator) for separator in [*separators, ONE_COLUMN]}
    named = []
    for separator, (rows, _) in splits.items():
        if found := header.named_header(rows, options):
            at, roles = found
            width, below = len(rows[at]), [row for row in rows[at + 1 :] if any(row)]
            fitting = sum(len(row) == width for row in below) >= len(below) / 2
            first = not any(map(any, rows[:at]))
            if separator == ONE_COLUMN:
                sure = first or declared
            else:
                sure = width > 1 and (roles > 1 or (fitting and (first or declared or at < 5)))
            if sure and header.is_labels([c for c in rows[at] if declared is False or len(c) < 30]):
                named.append((roles, width, -at, separator))
    if named:
        *_, at, separator = max(named)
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


def _is_regular(rows: list[list[str]], lines: list[str], separator: str, *, declared: bool) -> bool:
    """Whether rows without a known header are a table all the same."""
    rows = [row for row in rows if any(row)]
    if not rows:
        return False
    width, count = Counter(map(len, rows)).most_common(1)[0]
    if width < 2 or count < 0.8 * len(rows) - declared:
        return False
    if separator == "\t" and (count > 1 or declared):
        return True
    regular = [row for row in rows if len(row) == width]
    body = regular[1:] if header.is_labels(regular[0]) else regular
    is_value = header.is_id_or_time if body is regular and not declared else header.is_data
    # In prose a space follows a comma, except within a number such as 1,200.
    tight = all(
        re.search(rf"{re.escape(separator)}(?! |\d{{3}}\b)", line)
        for line in lines[:5]
        if separator in line
    )
    valued = len(body) > (not declared) and any(
        all(map(is_value, c)) for c in zip(*body, strict=True)
    )
    stamped = bool(body) and all(header.is_id_or_time(row[0]) for row in body)
    return (tight and (declared or valued)) or (declared and stamped)


def _dialect(
    separator: str, rows: list[list[str]], ends: list[int], at: int, *, has_header: bool
) -> Dialect:
    if has_header:
        names, start, sample = rows[at], ends[at], rows[at + 1 :]
    else:
        sample, start = rows[at:], ends[at - 1] if at else 0
        width = Counter(len(row) for row in sample if row).most_common(1)
        names = ["text"] if separator == ONE_COLUMN else header.guessed_names(sample, width[0][0])
    return Dialect(separator, columns.distinct(names), start, sample, has_header)

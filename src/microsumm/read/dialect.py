"""Tell from its first lines whether a text file is a table, and how it is laid out."""

import re
from collections import Counter
from dataclasses import replace

from microsumm.read import columns, header
from microsumm.read.csv import ONE_COLUMN, Block, Dialect
from microsumm.read.options import ReadOptions

_SEPARATORS = ("\t", ",", ";", "|")
_LINES = 100
_MOST_TITLES = 2
_NO_TITLE = re.compile(r'[\s,;|"]*|```\w*|"?sep=.*')
_MARKDOWN_RULE = re.compile(r"[|: ]*-[-|: ]*")


def table_dialect(
    head: str, name: str, options: ReadOptions, earlier: Dialect | None = None
) -> Dialect | None:
    """None for a file of one post a line, whatever commas the posts contain."""
    declared = bool(re.search(r"\.[ct]sv\b", name, re.IGNORECASE))
    lines = head.split("\n", _LINES)[:_LINES]
    data = "".join(f"{line}\n" for line in lines).encode()
    separators = [separator for separator in _SEPARATORS if separator.encode() in data]
    splits, named = {}, []
    for separator in [*sorted(separators, key=lines[0].count, reverse=True), ONE_COLUMN]:
        rows, _ = splits[separator] = Block(data, separator, final=True).rows()
        found = header.named_header(rows, options)
        if found and _heads_table(rows, lines, separator, *found, declared=declared):
            named.append((found[1], len(rows[found[0]]), -found[0], separator))
            if found[0] == 0 and found[1] > 1:
                break
    if named:
        _, _, at, separator = max(named)
        rows, starts = splits[separator]
        dialect = _dialect(separator, rows, starts, -at, has_header=True)
        first = header.first_record(rows, -at, options)
        titles = sum(not _NO_TITLE.fullmatch(line) for line in lines[: starts[first]])
        start = starts[first] if first < -at else dialect.first_line
        return replace(dialect, first_line=start, titles=titles)
    if earlier and earlier.separator in splits:
        rows = [row for row in splits[earlier.separator][0] if any(row)]
        if sum(len(row) == len(earlier.names) for row in rows) * 2 >= len(rows):
            return replace(earlier, first_line=0, titles=0)
    for separator in separators:
        rows, starts = splits[separator]
        if _is_regular(rows, lines, separator, declared=declared):
            at, has_header = header.unnamed_header(rows)
            titles = sum(not _NO_TITLE.fullmatch(line) for line in lines[: starts[at]])
            return replace(
                _dialect(separator, rows, starts, at, has_header=has_header), titles=titles
            )
    return Dialect(ONE_COLUMN, ["text"], 0, has_header=False) if declared else None


def _heads_table(
    rows: list[list[str]], lines: list[str], separator: str, at: int, roles: int, *, declared: bool
) -> bool:
    """Whether a row that names columns is a header, and not a post that happens to read so."""
    first = all(line.startswith("```") or not line.strip() for line in lines[:at])
    if separator == ONE_COLUMN:
        # With many lines above it, it is one more post.
        titles = sum(bool(line.strip()) for line in lines[:at])
        return first or (declared and (titles <= _MOST_TITLES or not lines[at - 1].strip()))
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
    separator: str, rows: list[list[str]], starts: list[int], at: int, *, has_header: bool
) -> Dialect:
    if has_header:
        names, at = rows[at], at + 1
        below = "|".join(rows[at]) if rows[at:] else ""
        at += separator == "|" and bool(_MARKDOWN_RULE.fullmatch(below))
    else:
        ((width, _),) = Counter(len(row) for row in rows[at:] if any(row)).most_common(1)
        names = header.guessed_names(rows[at:], width)
    return Dialect(separator, columns.distinct(names), starts[at], has_header)

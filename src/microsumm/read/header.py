"""Find a table's header among its first rows."""

import re
from collections.abc import Sequence

from microsumm.read import columns
from microsumm.read.options import ReadOptions

Row = Sequence[str]

_ID_OR_TIME = re.compile(
    r"['\"]?(?:\d{6,}|\d[.,]\d+[eE]\+\d+|\d{1,4}[-/.]\d\d?[-/.]\d{2,4}(?:[ T][\d:.+Z -]+)?)['\"]?"
)
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
# What a word processor puts before a tab, for each item of a list.
_LIST_MARK = re.compile(r"[(\[#]?\d+(?:\.\d+)*[.):\]-]?|\(?(?:[a-zA-Z]|[ivxIVX]+)[.)]|[^\w\s]|o")
_SENTENCE = re.compile(r"(?:[^\W\d]+\W+){2}\w|[^\0-\u0dff]{6}")
_LATEST_ROW = 30


def is_id_or_time(cell: str) -> bool:
    return bool(_ID_OR_TIME.fullmatch(cell.strip()))


def is_data(cell: str) -> bool:
    return is_id_or_time(cell) or bool(_NUMBER.fullmatch(cell.strip()))


def is_labels(row: Row) -> bool:
    cells = [cell for cell in row if cell.strip()]
    short = all(len(cell) < 80 and len(cell.split()) < 6 for cell in cells)
    short = short or bool(columns.collector_of(cells).name)
    return bool(cells) and short and not any(map(is_id_or_time, cells))


def named_header(rows: Sequence[Row], options: ReadOptions) -> tuple[int, int] | None:
    """The first row that names the most roles, the text or two others, and how many it names."""
    best, known = None, columns.KNOWN_NAMES.union(map(columns.plain, options.columns.values()))
    for at, row in enumerate(rows[:_LATEST_ROW]):
        short = [cell for cell in row if len(cell) < 200]
        if known.isdisjoint(map(columns.plain, short)):
            continue
        named = columns.by_name(short, ReadOptions()) | columns.by_name(short, options)
        enough = "text" in named or (len(named) > 1 and is_labels(row))
        better = enough and (best is None or len(named) > best[1])
        if better and not any(map(is_id_or_time, row)) and not _is_value(named, rows, at):
            best = at, len(named)
            # A fuller header further down is that of another file, joined to this one.
            if "text" in named and sum(map(bool, row)) > 1 and not any(map(is_data, row)):
                break
    return best


def is_header(row: Row, options: ReadOptions) -> bool:
    """Strict, for a row amid the data."""
    named = columns.by_name(row, options)
    return "text" in named and len(named) > 1 and is_labels(row) and not any(map(is_data, row))


def first_record(rows: Sequence[Row], at: int, options: ReadOptions) -> int:
    """Rows above the header at `at` are titles, up to the first that fits it and has a text."""
    names = list(rows[at])
    if len(names) > 1 and (text := columns.by_name(names, options).get("text")):
        place, filled = names.index(text[0]), sum(map(bool, names))
        for above, row in enumerate(rows[:at]):
            fits = len(row) == len(names) and sum(map(bool, row)) > max(filled / 2, 1)
            if fits and _SENTENCE.search(row[place]) and not row[0].endswith(":"):
                return above
    return at


def _is_value(named: dict[str, list[str]], rows: Sequence[Row], at: int) -> bool:
    """A word such as "comment" may be a row's kind, and not a column's name."""
    if len(named) > 1:
        return False
    row, name = rows[at], named["text"][0]
    place = slice(row.index(name), row.index(name) + 1)
    recurs = any(other != row and other[place] == row[place] for other in rows)
    return recurs or (at > 0 and any(map(is_data, row)))


def unnamed_header(rows: Sequence[Row]) -> tuple[int, bool]:
    """Where a table with unknown column names starts, and whether its first row is a header."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = sorted(count for count in filled if count)
    at = next(
        (at for at, count in enumerate(filled) if count and count >= usual[len(usual) // 2]), 0
    )
    if not usual or max(usual) == 1:
        return at, False
    labels = is_labels(rows[at]) and not any(map(is_data, rows[at]))
    return (at, True) if labels and not _is_list(rows[at:]) else (0, False)


def _is_list(rows: Sequence[Row]) -> bool:
    """Whether the first row is an item like the others. A "#" above numbers is a column's name."""
    marks = [row[0].strip() for row in rows if any(row)]
    shapes = {re.sub(r"\w+", "0", mark) for mark in marks[:2]}
    return len(shapes) == 1 and bool(_LIST_MARK.fullmatch(marks[0]))


def guessed_names(rows: Sequence[Row], width: int) -> list[str]:
    """For a table without a header: `id` and `time` where the values show it, else no name."""
    names = []
    for cells in zip(*(row for row in rows if len(row) == width and any(row)), strict=True):
        name = ""
        if all(map(is_id_or_time, cells)):
            name = "time" if re.search(r"\d[-/.]\d+[-/.]\d", cells[0]) else ""
            name = name or ("id" if len(cells[0]) > 16 else "")
        names.append("" if name in names else name)
    return names or [""] * width

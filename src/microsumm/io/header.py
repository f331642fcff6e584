"""Find a table's header among its first rows."""

import re
from collections.abc import Sequence

from microsumm.io import columns
from microsumm.io.options import ReadOptions

Row = Sequence[str]

_ID_OR_TIME = re.compile(
    r"['\"]?(?:\d{6,}|\d[.,]\d+[eE]\+\d+|\d{1,4}[-/.]\d\d?[-/.]\d{2,4}(?:[ T][\d:.+Z -]+)?)['\"]?"
)
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_LATEST_ROW = 30


def is_id_or_time(cell: str) -> bool:
    return bool(_ID_OR_TIME.fullmatch(cell.strip()))


def is_data(cell: str) -> bool:
    return is_id_or_time(cell) or bool(_NUMBER.fullmatch(cell.strip()))


def is_labels(row: Row) -> bool:
    cells = [cell for cell in row if cell.strip()]
    short = all(len(cell) < 80 and len(cell.split()) < 6 for cell in cells)
    return bool(cells) and short and not any(map(is_id_or_time, cells))


def named_header(rows: Sequence[Row], options: ReadOptions) -> tuple[int, int] | None:
    """The row that names the text and the most other roles, and how many it names."""
    best = None
    for at, row in enumerate(rows[:_LATEST_ROW]):
        short = [cell for cell in row if len(cell) < 200]
        roles = columns.by_name(short, options).keys()
        usual = columns.by_name(short, ReadOptions()).keys()
        count = len(roles | usual)
        if ("text" in roles | usual or (count > 1 and is_labels(row))) and (
            best is None or count > best[1]
        ):
            best = at, count
    return best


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
    return (at, True) if labels else (0, False)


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

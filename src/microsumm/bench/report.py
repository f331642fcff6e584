"""The tables and plots that `compare` and `reproduce` give, in each output format."""

import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from microsumm.errors import require, unknown_name
from microsumm.output import write_whole
from microsumm.render.inert import one_line

Cell = str | int | float | None
Plot = Callable[[Any], None]
"""Draws on the matplotlib `Axes` that it is given."""

_IN_JSON = ("title", "rows", "note", "signature")


@dataclass(frozen=True)
class Table:
    title: str
    rows: Sequence[Mapping[str, Cell]]
    """Each maps column names to values."""
    note: str = ""
    signature: str = ""
    """Of the ROUGE scores in it."""
    for_people: bool = True
    """False for raw figures that only CSV and JSON carry."""
    digits: int = 3
    """The decimals that people see."""

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows for name in row))


@dataclass(frozen=True)
class Report:
    tables: Sequence[Table]
    plots: Mapping[str, Plot] = field(default_factory=dict)
    """By the name of the file, without its ending."""
    notices: tuple[str, ...] = ()

    def table(self, title: str) -> Table:
        """The first table whose title begins so."""
        for table in self.tables:
            if table.title.lower().startswith(title.lower()):
                return table
        raise unknown_name("table", title, (table.title for table in self.tables))

    def render(self, format: str = "text") -> str:
        format = format.lower()
        if format == "json":
            from microsumm.render import json

            tables = [{name: getattr(table, name) for name in _IN_JSON} for table in self.tables]
            return json.dumps({"tables": tables, "notices": self.notices}, indent=2)
        if format == "csv":
            return _as_csv(self.tables)
        if format not in _FOR_PEOPLE:
            raise unknown_name("format", format, [*_FOR_PEOPLE, "csv", "json"])
        shown = (_FOR_PEOPLE[format](table) for table in self.tables if table.for_people)
        return "\n".join("\n".join(lines) + "\n" for lines in shown)

    def save_plots(self, folder: Path | str) -> list[Path]:
        figure_class = require("matplotlib.figure", "plots").Figure
        Path(folder).mkdir(parents=True, exist_ok=True)
        paths = [Path(folder) / f"{name}.png" for name in self.plots]
        for path, plot in zip(paths, self.plots.values(), strict=True):
            figure, image = figure_class(figsize=(8, 5), layout="constrained"), io.BytesIO()
            plot(figure.add_subplot())
            figure.savefig(image, format="png", dpi=150)
            write_whole(path, image.getvalue())
        return paths

    def __str__(self) -> str:
        return self.render()

    def _repr_markdown_(self) -> str:
        return self.render("markdown")


def _shown(column: str, value: Cell, digits: int) -> str:
    if value is None:
        return "-"
    if column == "p" and isinstance(value, float) and value < 10**-digits:
        return f"<{10**-digits:.{digits}f}"
    return f"{value:z.{digits}f}" if isinstance(value, float) else one_line(str(value))


def _cells(table: Table) -> list[list[str]]:
    columns = table.columns
    rows = ([_shown(name, row.get(name), table.digits) for name in columns] for row in table.rows)
    return [list(map(one_line, columns)), *rows]


def _footnotes(table: Table) -> list[str]:
    return [line for line in (table.note, table.signature and f"ROUGE: {table.signature}") if line]


def _as_text(table: Table) -> Iterator[str]:
    cells = _cells(table)
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    worded = [any(isinstance(row.get(name), str) for row in table.rows) for name in table.columns]
    yield f"== {one_line(table.title)} =="
    for row in cells:
        layout = zip(row, widths, worded, strict=True)
        yield "  ".join(f"{cell:{'<' if left else '>'}{n}}" for cell, n, left in layout).rstrip()
    yield from map(one_line, _footnotes(table))


def _as_markdown(table: Table) -> Iterator[str]:
    from microsumm.render import markdown

    def escaped(cell: str) -> str:
        return cell if cell.lstrip("-").replace(".", "").isdigit() else markdown.escape(cell)

    header, *rows = (f"| {' | '.join(map(escaped, row))} |" for row in _cells(table))
    yield from (f"## {escaped(table.title)}", "", header, "|" + "---|" * len(table.columns), *rows)
    yield from (f"\n{escaped(line)}" for line in _footnotes(table))


def _as_csv(tables: Sequence[Table]) -> str:
    """One sheet for all tables, to be filtered by its first column."""
    from microsumm.render import csv

    rows = [{"table": t.title, **row, "signature": t.signature} for t in tables for row in t.rows]
    columns = dict.fromkeys(name for table in tables for name in table.columns)
    return csv.table(rows, ["table", *columns, "signature"])


_FOR_PEOPLE = {"text": _as_text, "markdown": _as_markdown}

"""CSV, for a spreadsheet: a row for each post, and then one for each value of a key figure."""

import csv
import io
from typing import Any

import msgspec

from microsumm.render import outline
from microsumm.render.inert import cell
from microsumm.render.json import post_data
from microsumm.result import Result
from microsumm.summary import Summary

_COLUMNS = ("index", "id", "text", "time", "author", "url", "support", "section")


def render(summary: Summary) -> str:
    posts = [post_data(post) | {"similar": None} for post in summary.posts]
    figures = [
        post_data(reading.posts[0])
        | {"section": "key figures (as reported)", "support": reading.support}
        | {"figure": figure.label, "value": reading.value, "status": reading.status}
        | {"first_reported": reading.time, "last_confirmed": reading.last_confirmed}
        | {"place": figure.place, "unit": figure.unit, "qualifier": reading.qualifier}
        for figure in summary.figures
        for reading in figure.history
    ]
    used = (name for row in posts + figures for name, value in row.items() if value is not None)
    columns = list(dict.fromkeys((*_COLUMNS, *used)))
    return covered_table(summary, outline.headline(summary), posts + figures, columns)


def covered_table(
    result: Result, headline: str, rows: list[dict[str, Any]], columns: list[str]
) -> str:
    """Every row says what the result covers, so that sorting and filtering cannot lose it."""
    report = " · ".join([result.scope.title, headline, *outline.coverage(result)])
    about = {"report": report, "notices": " ".join(result.notices)}
    return table([row | about for row in rows], [*columns, *about])


def table(rows: list[dict[str, Any]], columns: list[str]) -> str:
    output = io.StringIO()
    writer = csv.DictWriter(output, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for row in msgspec.to_builtins(rows):
        writer.writerow({k: cell(v) if isinstance(v, str) else v for k, v in row.items()})
    return output.getvalue()

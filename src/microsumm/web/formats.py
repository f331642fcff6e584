"""A result as the body of a response."""

import csv
import io
import re

from fastapi import Response

from microsumm.brief_report import Brief
from microsumm.result import Result

MEDIA_TYPES = {
    "json": "application/json",
    "html": "text/html",
    "markdown": "text/markdown",
    "csv": "text/csv",
    "text": "text/plain",
    "geojson": "application/geo+json",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}
# Excel keeps 15 digits of a number, shows 11, and drops the zeros before it.
_DIGITS_AS_TEXT = re.compile(r"[0-9]{12,}|0[0-9]+")
_DECIMAL = re.compile(r"-?[0-9]+\.[0-9]+")


def written(result: Result, format: str) -> Response:
    if isinstance(result, Brief) and format == "docx":
        return Response(result.docx(), media_type=MEDIA_TYPES[format])
    return Response(result.render(format), media_type=MEDIA_TYPES[format])


def for_excel(result: Result, *, decimal_comma: bool) -> Response:
    """CSV that opens with a double click. Excel needs the byte-order mark to read UTF-8, and where
    people write 1,5 it splits rows at semicolons."""

    def cell(text: str) -> str:
        if _DIGITS_AS_TEXT.fullmatch(text):
            return f"'{text}"
        return text.replace(".", ",") if decimal_comma and _DECIMAL.fullmatch(text) else text

    rows, output = csv.reader(io.StringIO(result.render("csv"))), io.StringIO()
    writer = csv.writer(output, delimiter=";" if decimal_comma else ",")
    writer.writerows(map(cell, row) for row in rows)
    return Response(output.getvalue().encode("utf-8-sig"), media_type=MEDIA_TYPES["csv"])

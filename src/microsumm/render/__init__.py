"""A summary in each output format. Post text stays inert in all of them."""

import pkgutil
from typing import TYPE_CHECKING

from microsumm.errors import unknown_name

if TYPE_CHECKING:
    from microsumm.summary import Summary

FORMATS = ("text", "json", "csv", "markdown", "html")


def render(summary: "Summary", format: str) -> str:
    if (format := format.lower()) not in FORMATS:
        raise unknown_name("format", format, FORMATS)
    return pkgutil.resolve_name(f"microsumm.render.{format}:render")(summary)

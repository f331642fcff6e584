"""HTML, as one file to forward or a piece of a notebook. It has no script and loads nothing."""

import re
import zlib

import jinja2

from microsumm.render import charts, maps, outline
from microsumm.render.direction import direction, is_address, left_to_right_pieces
from microsumm.render.inert import visible, web_link
from microsumm.summary import Summary
from microsumm.types import SECTIONS

_BETWEEN_EMBEDDINGS = re.compile(r"[^\u202a-\u202c\u2066-\u2069]+")


def render(summary: Summary) -> str:
    return templates.get_template("document.html").render(summary=summary, scope="")


def fragment(summary: Summary) -> str:
    """Its styles reach only its own elements."""
    scope = scope_of(summary.posts)
    return templates.get_template("fragment.html").render(summary=summary, scope=scope)


def scope_of(content: object) -> str:
    """The start of a fragment's ids, so that they differ from those of another."""
    return f"s{zlib.crc32(repr(content).encode()):x}-"


def _readable(text: str) -> str:
    """Right-to-left posts need their embedding marks, which cannot act outside an element."""
    return _BETWEEN_EMBEDDINGS.sub(lambda found: visible(found[0]), text)


templates = jinja2.Environment(
    loader=jinja2.PackageLoader("microsumm.render"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    auto_reload=False,
)
templates.globals.update(charts=charts, maps=maps, outline=outline)
templates.filters.update(
    compact=lambda text: "\n".join(filter(str.strip, text.strip().split("\n"))),
    direction=direction,
    is_address=is_address,
    number="{:,}".format,
    pieces=left_to_right_pieces,
    readable=_readable,
    tone=lambda section: f"tone-{SECTIONS.index(section)}" if section in SECTIONS else "tone",
    web_link=web_link,
)

"""A brief as a Word file, in Word's own styles, so that it can be edited like any other."""

import io
import re
import zipfile
from datetime import UTC, datetime

import docx
from docx.document import Document
from docx.enum.section import WD_SECTION
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from microsumm.brief_report import Brief
from microsumm.render import maps
from microsumm.render.brief import PLACES_HEADING
from microsumm.render.brief_sheet import Entry, Sheet
from microsumm.render.direction import direction, left_to_right_pieces
from microsumm.render.inert import one_line, web_link
from microsumm.render.map_picture import map_png

_QUIET, _WARN = RGBColor(0x5A, 0x64, 0x70), RGBColor(0x8F, 0x4A, 0x00)
_DETAILS = "Details"
_PROPERTIES = "docProps/core.xml"
# Groups of Arabic-Indic digits would run from the right without a mark after each.
_AROUND_GROUPS = re.compile(r"^|$|(?<=[\u0660-\u0669])(?!\d)")
_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
_LONGEST_PROPERTY = 255


def as_docx(brief: Brief) -> bytes:
    sheet = Sheet(brief)
    document = _blank(brief, sheet.print_size)
    _write(document.add_paragraph(style="Title"), brief.title)
    _write(document.add_paragraph(), " · ".join(sheet.headline), quiet=True)
    _columns(document, WD_SECTION.CONTINUOUS, 2)
    _part(document, "Key figures", sheet.figures, bold=True)
    for part in sheet.parts:
        _part(document, part.heading, part.entries, prose=part.prose)
    if sheet.places:
        document.add_heading(PLACES_HEADING, 2)
        if laid_out := maps.lay_out(brief.places):
            picture = io.BytesIO(map_png(laid_out))
            shape = document.add_picture(picture, width=Mm(8 * sheet.print_size))
            shape._inline.docPr.set("descr", _safe(f"A map of {sheet.place_names}"))
        _write(document.add_paragraph(), sheet.place_names)
    _part(document, sheet.dispute.heading, sheet.dispute.entries)
    # Columns end level only before a section that goes on on the same page.
    _columns(document, WD_SECTION.CONTINUOUS, 1)
    _foot(document, sheet)
    return _saved(document)


def _blank(brief: Brief, size: float) -> Document:
    document = docx.Document()
    page, properties = document.sections[0], document.core_properties
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(15)
    properties.author, properties.comments, properties.last_modified_by = "microsumm", "", ""
    properties.title = _safe(brief.title)[:_LONGEST_PROPERTY]
    properties.created = properties.modified = brief.as_of or datetime.now(UTC)
    # Each style's size against the text's, and the points before and after it.
    shapes = {"Normal": (1, 0, 2), "Title": (2, 0, 4), "Heading 2": (1.1, 7, 2)}
    for name, (scale, before, after) in shapes.items():
        style = document.styles[name]
        style.font.name, style.font.size = "Calibri", Pt(round(size * scale * 2) / 2)
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1
    quiet = document.styles.add_style(_DETAILS, WD_STYLE_TYPE.CHARACTER).font
    quiet.color.rgb, quiet.size = _QUIET, Pt(min(size - 0.5, 8))
    return document


def _columns(document: Document, start: WD_SECTION, count: int) -> None:
    columns = document.add_section(start)._sectPr.find(qn("w:cols"))
    columns.set(qn("w:num"), str(count))
    columns.set(qn("w:space"), str(Mm(7).twips))


def _part(
    document: Document,
    heading: str,
    entries: list[Entry],
    *,
    prose: bool = False,
    bold: bool = False,
) -> None:
    if not entries:
        return
    _write(document.add_heading("", 2), heading)
    running = document.add_paragraph() if prose else None
    for entry in entries:
        paragraph = running or document.add_paragraph(style="List Bullet")
        _set_direction(paragraph, entry.text)
        if entry.change:
            mark = paragraph.add_run(f"{entry.mark}: ")
            mark.bold, mark.font.color.rgb = True, _WARN
        _write(paragraph, entry.text, bold=bold)
        # After right-to-left text, these marks keep the details in their own order.
        mark_of_order = "\u200e" * (direction(entry.text) == "rtl")
        _write(paragraph, f" {mark_of_order}({entry.details})\u00a0", quiet=True)
        for number in entry.sources:
            _link(paragraph, f"[{number}]", "w:anchor", f"source_{number}")
        _write(paragraph, f"{mark_of_order} ", quiet=True)


def _foot(document: Document, sheet: Sheet) -> None:
    start = len(document.paragraphs)
    if sheet.notes:
        document.add_heading("Notes", 2)
    for note in sheet.notes:
        _write(document.add_paragraph(), note)
    if sheet.sources:
        document.add_heading("Sources", 2)
    for source in sheet.sources:
        label = f"[{source.number}] {source.backing}: {source.remark}"
        _write(heading := document.add_paragraph(), label, bold=True)
        _bookmark(heading, source.number)
        for post in source.posts:
            paragraph = document.add_paragraph(style="List Continue")
            _write(paragraph, post.text)
            # Beside right-to-left text, the day of the date would read as the post's own number.
            if direction(post.text) == "rtl":
                paragraph = document.add_paragraph(style="List Continue")
            _write(paragraph, f" {sheet.byline(post)} ", quiet=True)
            if url := web_link(post.url):
                target = document.part.relate_to(_safe(url), RELATIONSHIP_TYPE.HYPERLINK, True)
                _link(paragraph, _safe(url), "r:id", target)
    for first in document.paragraphs[start : start + 1]:
        first.paragraph_format.page_break_before = True


def _safe(text: str) -> str:
    return _NOT_XML.sub("\ufffd", one_line(text))


def _link(paragraph: Paragraph, text: str, attribute: str, target: str) -> None:
    link = OxmlElement("w:hyperlink", {qn(attribute): target})
    link.append(paragraph.add_run(text, _DETAILS)._r)
    paragraph._p.append(link)


def _bookmark(paragraph: Paragraph, number: int) -> None:
    own = {qn("w:id"): str(number)}
    paragraph._p.append(OxmlElement("w:bookmarkStart", own | {qn("w:name"): f"source_{number}"}))
    paragraph._p.append(OxmlElement("w:bookmarkEnd", own))


def _set_direction(paragraph: Paragraph, text: str) -> None:
    """By its first text."""
    properties = paragraph._p.get_or_add_pPr()
    if direction(text) == "rtl" and not paragraph.runs and properties.find(qn("w:bidi")) is None:
        properties.append(OxmlElement("w:bidi"))


def _write(paragraph: Paragraph, text: str, *, bold: bool = False, quiet: bool = False) -> None:
    right_to_left = direction(text) == "rtl"
    _set_direction(paragraph, text)
    # Every second piece is a link or a phone number, which keeps its direction.
    for place, piece in enumerate(left_to_right_pieces(_safe(text))):
        guarded = right_to_left and place % 2 == 1
        run = paragraph.add_run(_AROUND_GROUPS.sub("\u200e", piece) if guarded else piece)
        run.bold, run.font.rtl = bold or None, (right_to_left and not guarded) or None
        if quiet:
            run.style = _DETAILS


def _saved(document: Document) -> bytes:
    """With its properties first and not compressed, where a reader of posts can see the author."""
    saved, ordered = io.BytesIO(), io.BytesIO()
    document.save(saved)
    with zipfile.ZipFile(saved) as parts, zipfile.ZipFile(ordered, "w") as package:
        for name in sorted(parts.namelist(), key=_PROPERTIES.__ne__):
            method = zipfile.ZIP_STORED if name == _PROPERTIES else zipfile.ZIP_DEFLATED
            package.writestr(zipfile.ZipInfo(name), parts.read(name), method)
    return ordered.getvalue()

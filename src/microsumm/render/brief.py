"""A brief as text, Markdown, HTML and JSON."""

from collections.abc import Callable, Iterator
from typing import Any

from microsumm.brief_report import Brief, Line
from microsumm.render import json, markdown, text
from microsumm.render.brief_sheet import Entry, Sheet
from microsumm.render.inert import one_line

_INDENT = "    "
PLACES_HEADING = "Places, by the posts that name them"


def _entry(entry: Entry, escape: Callable[[str], str] = one_line) -> str:
    mark = f"{entry.mark}: " if entry.change else ""
    return f"{mark}{escape(entry.text)} {escape(f'({entry.details}) {entry.cited}')}"


def _blocks(sheet: Sheet, escape: Callable[[str], str]) -> Iterator[tuple[str, list[str]]]:
    """The page's headings and lines, which plain text and Markdown write alike."""

    def listed(entries: list[Entry]) -> list[str]:
        return [f"- {_entry(entry, escape)}" for entry in entries]

    yield "Key figures", listed(sheet.figures)
    for part in sheet.parts:
        paragraph = " ".join(_entry(entry, escape) for entry in part.entries)
        yield part.heading, [paragraph] if part.prose else listed(part.entries)
    yield PLACES_HEADING, [escape(sheet.place_names)] * bool(sheet.places)
    yield sheet.dispute.heading, listed(sheet.dispute.entries)
    yield "Notes", [f"- {escape(note)}" for note in sheet.notes]


def as_text(brief: Brief) -> str:
    sheet, sources = Sheet(brief), []
    for source in sheet.sources:
        sources.append(f"[{source.number}] {source.backing}: {source.remark}".rstrip())
        for post in source.posts:
            quoted = f"“{post.text.strip()}” · {sheet.byline(post)} {post.url or ''}"
            sources.append(_INDENT + quoted.rstrip())
    blocks = [
        (brief.title, [" · ".join(sheet.headline)]),
        *_blocks(sheet, one_line),
        ("Sources", sources),
    ]
    return "\n".join(
        "".join(f"{one_line(line)}\n" for line in (text.heading(heading), *lines))
        for heading, lines in blocks
        if lines
    )


def as_markdown(brief: Brief) -> str:
    sheet, escape, sources = Sheet(brief), markdown.escape, []
    for source in sheet.sources:
        sources.append(f"{source.number}. {source.backing}: {source.remark}".rstrip())
        for post in source.posts:
            quoted = f"“{escape(post.text)}” · {escape(sheet.byline(post))} {markdown.link(post)}"
            sources.append(f"{_INDENT} - {quoted}".rstrip())
    page = [f"# {escape(brief.title)}", "", escape(" · ".join(sheet.headline)), ""]
    for heading, lines in (*_blocks(sheet, escape), ("Sources", sources)):
        page += [f"## {escape(heading)}", "", *lines, ""] * bool(lines)
    return "\n".join(page)


def html_context(brief: Brief, scope: str = "") -> dict[str, Any]:
    """What `brief.html` needs, for a page that includes it. `scope` starts every id."""
    return {"summary": brief, "sheet": Sheet(brief), "scope": scope}


def as_html(brief: Brief, frame: str = "document.html") -> str:
    from microsumm.render.html import scope_of, templates

    scope = "" if frame == "document.html" else scope_of(brief.lines)
    page = templates.get_template("brief_page.html")
    return page.render(html_context(brief, scope), frame=frame)


def fragment(brief: Brief) -> str:
    return as_html(brief, "fragment.html")


def _line_data(line: Line) -> dict[str, Any]:
    return vars(line) | {"sources": [json.post_data(post) for post in line.sources]}


def as_json(brief: Brief) -> str:
    place_fields = ("name", "kind", "region", "country", "lat", "lon", "size")
    data = {
        "title": brief.title,
        "as_of": brief.as_of and brief.as_of.astimezone(brief.timezone),
        "figures": [
            json.figure_data(figure) | {"change": brief.figure_changes.get(figure.label)}
            for figure in brief.figures
        ],
        "lines": [_line_data(line) for line in brief.lines],
        "places": [
            {name: getattr(place, name) for name in place_fields} for place in Sheet(brief).places
        ],
        "withheld": brief.withheld,
        **json.about(brief),
    }
    return json.dumps(data | ({"prose": brief.prose} if brief.prose else {}), indent=2)

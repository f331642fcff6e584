"""Markdown, for a chat message, a wiki or a notebook."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from microsumm.render import outline
from microsumm.render.inert import one_line, web_link
from microsumm.result import Result
from microsumm.summary import Summary
from microsumm.types import Post, Reading

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$#]|^[-+=]|(?<=\d)[.)](?=\s|$)")


def escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text).strip())


def head(result: Result, headline: str) -> list[str]:
    """The title, what is covered, and the notices."""
    covered = escape(" · ".join([headline, *outline.coverage(result)]))
    notices = [line for notice in result.notices for line in (f"> {escape(notice)}", "")]
    return [f"# {escape(result.scope.title)}", "", covered, "", *notices]


def render(summary: Summary) -> str:
    lines = head(summary, outline.headline(summary))
    if summary.figures:
        lines += [f"## {outline.FIGURES_HEADING}", ""]
        for figure in summary.figures:
            top = f"**{outline.figure_line(figure)}** · {outline.backing(figure.current)}"
            lines.append(f"- {top}. {_quote(figure.current)}")
            for reading in outline.other_readings(figure):
                lines.append(f"  - {outline.reading_line(reading)}. {_quote(reading)}")
        lines.append("")
    for heading, posts in outline.groups(summary.posts, summary.section_order):
        lines += [f"## {escape(heading)}", ""] if heading else []
        lines += [*(line for post in posts for line in post_lines(post)), ""]
    return "\n".join(lines)


def _quote(reading: Reading) -> str:
    return f"“{escape(reading.posts[0].text)}” {link(reading.posts[0])}".rstrip()


def link(post: Post) -> str:
    url = web_link(post.url)
    return f"[link]({quote(url, safe=':/?&=#%@+,;')})" if url else ""


def post_lines(post: Post) -> Iterator[str]:
    details = " · ".join(filter(None, [*map(escape, outline.byline(post)), link(post)]))
    yield f"- {escape(post.text)}" + (f"  \n  {details}" if details else "")
    if explanation := outline.explanation(post):
        yield f"  - {escape(explanation)}"
    yield from (
        f"  - “{escape(similar.text)}”" for similar in post.similar[: outline.SIMILAR_QUOTED]
    )

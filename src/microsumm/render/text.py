"""Plain text for a terminal: a post to a line, with what is known of it indented below."""

from collections.abc import Iterator

from microsumm.render import outline
from microsumm.render.inert import one_line
from microsumm.result import Result
from microsumm.summary import Summary
from microsumm.types import Figure, Post, Reading

_INDENT = "    "


def render(summary: Summary) -> str:
    if _is_bare(summary):
        return "".join(f"{one_line(text.strip())}\n" for text in summary.texts)
    return body(summary, head(summary, outline.headline(summary)))


def body(summary: Summary, opening: list[str]) -> str:
    """The key figures and the posts, after the `opening` lines."""
    blocks = [opening, *([list(_figures(summary.figures))] if summary.figures else [])]
    for title, posts in outline.groups(summary.posts, summary.section_order):
        lines = [line for post in posts for line in post_lines(post)]
        blocks.append([heading(title or "Chosen posts"), *lines])
    return "\n".join("".join(f"{one_line(line)}\n" for line in block) for block in blocks)


def _is_bare(summary: Summary) -> bool:
    """Plain lines in, plain lines out, as ROUGE scripts and pipes need them."""
    annotated = any(post.section or len(list(post_lines(post))) > 1 for post in summary.posts)
    return not (annotated or summary.figures or outline.coverage(summary))


def head(result: Result, headline: str) -> list[str]:
    """The title, what is covered, and the notices."""
    lines = [" · ".join([headline, *outline.coverage(result)]), *result.notices]
    return [heading(result.scope.title), *(_INDENT + line for line in lines)]


def heading(title: str) -> str:
    return f"== {title} =="


def _figures(figures: tuple[Figure, ...]) -> Iterator[str]:
    yield heading(outline.FIGURES_HEADING)
    for figure in figures:
        yield f"{_INDENT}{outline.figure_line(figure)} · {outline.backing(figure.current)}"
        yield _INDENT * 2 + _quote(figure.current)
        for reading in outline.other_readings(figure):
            yield _INDENT * 2 + outline.reading_line(reading)
            yield _INDENT * 3 + _quote(reading)


def _quote(reading: Reading) -> str:
    post = reading.posts[0]
    return f"“{post.text.strip()}” {post.url or ''}".rstrip()


def post_lines(post: Post) -> Iterator[str]:
    yield post.text.strip()
    details = [
        " · ".join(filter(None, [*outline.byline(post), post.url])),
        outline.explanation(post),
        *(f"  ~ {similar.text}" for similar in post.similar[: outline.SIMILAR_QUOTED]),
    ]
    yield from (_INDENT + line for line in details if line)

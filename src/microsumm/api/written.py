"""The posts of a summary, from plain text or from any format that `summarize` writes."""

import csv
import io
import os
import re
from collections.abc import Iterable
from typing import Any, TypeGuard

import msgspec

from microsumm.errors import InputError
from microsumm.io.dataset import split_lines
from microsumm.io.decode import read_text
from microsumm.io.files import expand
from microsumm.render.text import DETAIL_INDENT
from microsumm.summary import Summary

Written = Summary | str | os.PathLike[str] | Iterable[str]

_FILE_NAME = re.compile(r"[^\s:]+\.(?:txt|json|csv|md|html)", re.IGNORECASE)
_MARKDOWN_TITLE = re.compile(r"# [\d,]+ of [\d,]+ posts?, by ")
_HEADING = re.compile(r"== .+ ==")
_DETAIL = re.compile(r" UTC\b|\d copies\b| · |Stands for \d|^\s+https?://\S+$")


class _Post(msgspec.Struct):
    text: str


class _Summary(msgspec.Struct):
    posts: list[_Post]


def names_a_file(source: Written) -> TypeGuard[str | os.PathLike[str]]:
    if not isinstance(source, str):
        return isinstance(source, os.PathLike)
    # Unlike Path.exists, os.path.exists takes text that is too long for a name.
    return os.path.exists(source) or bool(_FILE_NAME.fullmatch(source))  # noqa: PTH110


def summary_lines(summary: Written) -> list[str]:
    if isinstance(summary, Summary):
        return summary.texts
    if names_a_file(summary):
        path, *others = expand([summary])
        if others:
            raise InputError(f"{summary} is several files, and a summary is one.")
        return _posts(read_text(path), str(path))
    if isinstance(summary, str):
        return _posts(summary, "The text")
    lines: list[Any] = list(summary) if isinstance(summary, Iterable) else [summary]
    if not all(isinstance(line, str) for line in lines):
        raise InputError("A summary or reference is a Summary, a file, a text or a list of texts.")
    return [line for line in lines if line.strip()]


def _posts(text: str, name: str) -> list[str]:
    start = text.lstrip()
    if re.match(r'\{\s*"|\[\s*[{"]', start):
        return _from_json(text, name)
    if start.lower().startswith("<!doctype html"):
        return _from_html(text, name)
    if _MARKDOWN_TITLE.match(start):
        items = (line[2:] for line in split_lines(text) if re.match(r"- (?!\*\*)", line))
        return [re.sub(r"\\(.)", r"\1", item).strip() for item in items]
    if re.match(r'(?i)"?(?:\w+"?([,;\t])"?)+text"?(?:\1[^\n]*)?\r?\n|text[,;\t]\w+\S*\r?\n', start):
        return _from_csv(start)
    return _from_text(split_lines(text))


def _from_json(text: str, name: str) -> list[str]:
    try:
        found = msgspec.json.decode(text, type=_Summary | list[_Post | str])
    except msgspec.DecodeError as error:
        raise InputError(f"{name} is no summary in JSON: {error}.") from None
    posts = found.posts if isinstance(found, _Summary) else found
    return [post if isinstance(post, str) else post.text for post in posts]


def _from_html(text: str, name: str) -> list[str]:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(text)
    if page.css_first(".microsumm") is None:
        raise InputError(f"{name} is a web page, but none that microsumm wrote. Save it as text.")
    return [post.text() for post in page.css("li.line > p.text")]


def _from_csv(text: str) -> list[str]:
    separator = max(",;\t", key=text.partition("\n")[0].count)
    header, *rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    records = (dict(zip(map(str.lower, header), row, strict=False)) for row in rows)
    posts = (record.get("text", "") for record in records if not record.get("figure"))
    return [re.sub(r"^'(?=\s*[-=+@])", "", post) for post in posts if post.strip()]


def _from_text(lines: list[str]) -> list[str]:
    """Indented lines are details in a written summary, but words that count in any other text."""
    indented = [line.startswith(DETAIL_INDENT) for line in lines]
    if lines and not indented[0]:
        has_details = any(_DETAIL.search(line) for line in lines if line.startswith(DETAIL_INDENT))
        # Authors alone have no pattern, but then every post has one.
        has_authors = len(lines) > 2 and indented == [False, True] * (len(lines) // 2)
        if _HEADING.fullmatch(lines[0]) or has_details or has_authors:
            return [
                line
                for line in lines
                if not line.startswith(DETAIL_INDENT) and not _HEADING.fullmatch(line)
            ]
    return lines

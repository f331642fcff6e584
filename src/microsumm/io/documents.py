"""Read documents as a table with a row for each sentence."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

import polars as pl
import sentencex

from microsumm.errors import InputError
from microsumm.io.decode import read_text
from microsumm.io.files import STANDARD_INPUT, expand
from microsumm.progress import track
from microsumm.text.language import post_languages
from microsumm.types import POST_SCHEMA, PostTable

_NOT_PROSE = re.compile(
    r"\.(?:pdf|docx?|odt|rtf|pages|epub|pptx?|xlsx?|ods|parquet|db|zip|gz|png|jpe?g|gif|webp|svg)",
    re.IGNORECASE,
)
_WEB_PAGE = re.compile(r"\s*<(?:!doctype html|html|\?xml)", re.IGNORECASE)
_NOT_SHOWN = ["head", "script", "style", "noscript", "template", "nav", "footer", "svg"]
_BLOCKS = "p,div,li,dt,dd,td,th,h1,h2,h3,h4,h5,h6,blockquote,pre,figcaption,section,article,br"
_MARKER = re.compile(r"\s*(?:#{1,6}|[-*+•]|\d{1,2}[.)])\s+")
_WRAP_WIDTHS = range(30, 133)


def read_documents(source: Any) -> PostTable:
    """From a path, a list of `Path`s, a list of texts, or a dict from names to texts.

    A sentence's `source` names its document, and its `id` adds its number there, from 1.
    """
    documents, notices = _documents(source)
    texts = pl.Series([_paragraphs(text) for text in documents.values()], dtype=pl.String)
    sample = texts.str.head(2_000).to_frame("text").with_columns(language=pl.lit(None, pl.String))
    each = zip(documents, texts, post_languages(sample, each=True), strict=True)
    rows = [
        (f"{name}#{number}", sentence, name)
        for name, text, language in track(each, "Splitting sentences", len(texts))
        for number, sentence in enumerate(_sentences(text, language), 1)
    ]
    if not rows:
        raise InputError(" ".join(["The documents hold no sentences.", *notices]))
    frame = pl.DataFrame(rows, ["id", "text", "source"], orient="row").with_row_index()
    missing = (pl.lit(None).alias(name) for name in POST_SCHEMA if name not in frame.columns)
    frame = frame.with_columns(missing).select(*POST_SCHEMA).cast(POST_SCHEMA)
    return PostTable(frame, notices=tuple(notices))


def _documents(source: Any) -> tuple[dict[str, str], list[str]]:
    if isinstance(source, str | os.PathLike):
        return _from_files(expand([source]))
    if not isinstance(source, Mapping):
        items = list(source) if isinstance(source, Iterable) else [source]
        if items and all(isinstance(item, os.PathLike) for item in items):
            return _from_files(expand(items))
        source = {f"document {number}": item for number, item in enumerate(items, 1)}
    if not all(isinstance(text, str) for text in source.values()):
        raise InputError("Documents are a path, a list of Paths, or a list or dict of texts.")
    return {str(name): text for name, text in source.items()}, []


def _from_files(paths: list[Path]) -> tuple[dict[str, str], list[str]]:
    documents, notices = {}, []
    for path in paths:
        if _NOT_PROSE.fullmatch(path.suffix):
            notices.append(f"Left out {path}: save it as text, Markdown or HTML.")
        else:
            documents[str(path)] = sys.stdin.read() if path == STANDARD_INPUT else read_text(path)
    return documents, notices


def _paragraphs(text: str) -> str:
    """With a blank line at every break that ends a sentence, and with wrapped lines joined."""
    if _WEB_PAGE.match(text):
        return _shown_text(text)
    lines = [line.rstrip() for line in text.splitlines()]
    lengths = sorted(len(line) for line in lines if line) or [0]
    # Not the longest line, which may be a link or a table's row.
    width = lengths[len(lengths) * 9 // 10]
    parts, joined = [], False
    for line, following in pairwise([*lines, ""]):
        marker = None if joined else _MARKER.match(line)
        joined = _wraps(line, following, width)
        parts += [line[marker.end() if marker else 0 :], " " if joined else "\n\n"]
    return "".join(parts)


def _wraps(line: str, following: str, width: int) -> bool:
    """Whether a line ends only because it was full, unlike a heading or the item of a list."""
    if not line or not following or _MARKER.match(following) or re.match(r"#+ ", line):
        return False
    word = following.split(maxsplit=1)[0]
    return word[0].islower() or (width in _WRAP_WIDTHS and len(line) + len(word) >= 0.85 * width)


def _shown_text(page: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(" ".join(page.split()))
    tree.strip_tags(_NOT_SHOWN, recursive=True)
    for block in tree.css(_BLOCKS):
        block.insert_before("\n\n")
        block.insert_after("\n\n")
    return tree.text()


def _sentences(text: str, language: str) -> Iterator[str]:
    for sentence in sentencex.segment(language, text):
        if any(map(str.isalnum, sentence)):
            yield " ".join(sentence.split())

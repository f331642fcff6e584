"""Read documents as a table with a row for each sentence."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import polars as pl
import sentencex

from microsumm.errors import InputError
from microsumm.progress import track
from microsumm.read.earlier_output import is_earlier_output
from microsumm.read.encoding import read_text
from microsumm.read.files import expand
from microsumm.read.options import ReadOptions
from microsumm.read.prose import paragraphs
from microsumm.text.language import post_languages
from microsumm.types import POST_SCHEMA, PostTable

_NOT_PROSE = re.compile(
    r"\.(?:pdf|docx?|odt|rtf|pages|epub|pptx?|xlsx?|ods|parquet|db|zip|gz|png|jpe?g|gif|webp|svg)",
    re.IGNORECASE,
)
_TABLES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson")


def read_documents(source: Any, options: ReadOptions | None = None) -> PostTable:
    """From a path, a list of `Path`s, a list of texts, or a dict from names to texts.

    A sentence's `source` names its document, and its `id` adds its number there, from 1.
    """
    documents, notices = _documents(source, options.encoding if options else None)
    parsed = [paragraphs(text) for text in track(documents.values(), "Reading documents")]
    starts = pl.Series("text", [" ".join(blocks[:50])[:2_000] for blocks, _ in parsed], pl.String)
    sample = starts.to_frame().with_columns(language=pl.lit(None, pl.String))
    each = zip(documents, parsed, post_languages(sample, each=True), strict=True)
    rows = [
        (f"{name}#{number}", sentence, name)
        for name, (blocks, _), language in track(each, "Splitting sentences", len(parsed))
        for number, sentence in enumerate(_sentences(blocks, language), 1)
    ]
    if not rows:
        raise InputError(" ".join(["The documents hold no sentences.", *notices]))
    if headings := sum(count for _, count in parsed):
        notices.append(f"Short headings left out: {headings:,}.")
    frame = pl.DataFrame(rows, ["id", "text", "source"], orient="row").with_row_index()
    missing = (pl.lit(None).alias(name) for name in POST_SCHEMA if name not in frame.columns)
    frame = frame.with_columns(missing).select(*POST_SCHEMA).cast(POST_SCHEMA)
    return PostTable(frame, notices=tuple(notices))


def _documents(source: Any, encoding: str | None) -> tuple[dict[str, str], list[str]]:
    if isinstance(source, str | os.PathLike):
        return _from_files(expand([source]), encoding)
    if not isinstance(source, Mapping):
        items = list(source) if isinstance(source, Iterable) else [source]
        if items and all(isinstance(item, os.PathLike) for item in items):
            return _from_files(expand(items), encoding)
        source = {f"document {number}": item for number, item in enumerate(items, 1)}
    if not all(isinstance(text, str) for text in source.values()):
        raise InputError("Documents are a path, a list of Paths, or a list or dict of texts.")
    return {str(name): text for name, text in source.items()}, []


def _from_files(paths: list[Path], encoding: str | None) -> tuple[dict[str, str], list[str]]:
    """Reports show these names, so they start below the folder that the documents share."""
    texts, left_out = {}, Counter[str]()
    for path in paths:
        if _NOT_PROSE.fullmatch(path.suffix):
            left_out[f"{path.suffix} files, to be saved as text, Markdown or HTML"] += 1
        elif path.suffix.lower() in _TABLES:
            left_out["tables, which are summarized without --documents"] += 1
        else:
            try:
                texts[path.absolute()] = read_text(path, encoding)
            except InputError:
                left_out["files that are not text"] += 1
    others = {path: text for path, text in texts.items() if not is_earlier_output(text)}
    if 0 < len(others) < len(texts):
        left_out["results of microsumm"], texts = len(texts) - len(others), others
    shared = os.path.commonpath([path.parent for path in texts]) if texts else ""
    documents = {path.relative_to(shared).as_posix(): text for path, text in texts.items()}
    return documents, [f"Left out {what}: {count:,}." for what, count in left_out.items()]


def _sentences(blocks: list[str], language: str) -> Iterator[str]:
    for block in blocks:
        for sentence in sentencex.segment(language, block):
            if any(map(str.isalpha, sentence)):
                yield sentence.strip()

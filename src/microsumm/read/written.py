"""The posts of a summary or reference: plain lines, a table, or anything `summarize` writes."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import msgspec

from microsumm.errors import InputError
from microsumm.read.decode import read_text
from microsumm.read.options import ReadOptions

_BINARY_TABLES = {".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".gz", ".zip", ".zst"}
_TEXT_TABLES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson"}
_TYPESET = {".doc", ".docx", ".odt", ".rtf", ".pages", ".pdf"}
_TABLE_START = re.compile(
    r'(?i)\s*(?:\{\s*"|\[\s*\{\s*"|(?:[^\t\n]{0,40}\t)+[^\t\n]{0,20}(?:text|tweet)"?[\t\r\n])'
)

_CSV_COLUMNS = {"text", "support", "section"}
_MARKDOWN_TITLE = re.compile(r"\s*# [\d,]+ of [\d,]+ posts?, by ")
_HEADING = re.compile(r"== .+ ==\s*")
_DETAIL = re.compile(r" UTC\b|\d copies\b| · |Stands for \d|^\s+https?://\S+\s*$")
_INDENT = "    "


class _Post(msgspec.Struct):
    text: str


class _Summary(msgspec.Struct):
    posts: list[_Post]


def split_lines(text: str) -> list[str]:
    """Not `str.splitlines`, which also splits at characters that occur inside posts."""
    return [line for line in re.split(r"\r\n?|\n", text) if line.strip()]


def is_litter(path: Path) -> bool:
    """A note about a folder's files, or what an editor or file manager left beside them."""
    name = path.name.lower()
    is_note = name.startswith(("readme", "license", "licence")) and not path.is_dir()
    return is_note or name.endswith(("~", ".bak", "thumbs.db", "desktop.ini"))


def read_written(path: Path, options: ReadOptions | None = None) -> list[str]:
    """Of `options`, the text column and the encoding apply, to the files that have use for them."""
    column, encoding = (options.text_column, options.encoding) if options else (None, None)
    ending = path.suffix.lower()
    if ending in _TYPESET:
        raise InputError(f"Save {path} as plain text, with a post or sentence on each line.")
    if ending in _BINARY_TABLES:
        return _from_table(lambda: path, ReadOptions(text_column=column, encoding=encoding))
    text = read_text(path, encoding)
    if (posts := _from_output(text)) is not None:
        return posts
    if text.strip() and (ending in _TEXT_TABLES or _TABLE_START.match(text)):
        return _from_table(lambda: _in_memory(text, path), ReadOptions(text_column=column))
    return _from_lines(split_lines(text))


def parse_written(text: str) -> list[str]:
    posts = _from_output(text)
    return _from_lines(split_lines(text)) if posts is None else posts


def _from_table(open_source: Callable[[], Path | io.BytesIO], options: ReadOptions) -> list[str]:
    from microsumm.read.columns import ROLES, plain
    from microsumm.read.found import settled
    from microsumm.read.read import find_records

    try:
        table = settled(find_records(open_source(), options))
    except InputError:
        # The column may be meant for another table, if this one names its own plainly.
        parts = find_records(open_source(), replace(options, text_column=None))
        if not all(plain(part.columns.get("text", "")) in ROLES["text"] for part in parts):
            raise
        table = settled(parts)
    return table.frame["text"].to_list()


def _in_memory(text: str, path: Path) -> io.BytesIO:
    """Standard input and pipes cannot be read again."""
    file = io.BytesIO(text.encode())
    file.name = str(path)
    return file


def _from_output(text: str) -> list[str] | None:
    """The posts alone, without the key figures and details that `summarize` writes around them."""
    if re.match(r"(?i)\s*<(?:!doctype html|html)", text):
        return _from_html(text)
    if _MARKDOWN_TITLE.match(text):
        items = (line[2:] for line in split_lines(text) if re.match(r"- (?!\*\*)", line))
        return [re.sub(r"\\(.)", r"\1", item).strip() for item in items]
    # A spreadsheet may have put a title above the header, or changed the separator.
    for line in re.finditer(r"[^\r\n]+", text[:2_000]):
        if _CSV_COLUMNS.issubset(cell.strip('" ') for cell in re.split("[,;\t|]", line[0].lower())):
            return _from_csv(text[line.start() :], max(",;\t|", key=line[0].count))
    try:
        found = msgspec.json.decode(text, type=_Summary | list[str])
    except (msgspec.DecodeError, RecursionError):
        return None
    return found if isinstance(found, list) else [post.text for post in found.posts]


def _from_html(text: str) -> list[str]:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(text)
    if page.css_first(".microsumm") is None:
        raise InputError("Only a web page that microsumm wrote can be scored. Save it as text.")
    return [post.text() for post in page.css("li.line > p.text")]


def _from_csv(text: str, separator: str) -> list[str]:
    try:
        header, *rows = csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True
        )
    except csv.Error as error:
        raise InputError(f"Cannot read the summary as CSV: {error}.") from None
    names = [name.strip().lower() for name in header]
    records = (dict(zip(names, row, strict=False)) for row in rows)
    posts = (record.get("text", "") for record in records if not record.get("figure", "").strip())
    # The apostrophe kept a spreadsheet from taking the post for a formula.
    return [re.sub(r"^'(?=\s*[-=+@])", "", post) for post in posts if post.strip()]


def _from_lines(lines: list[str]) -> list[str]:
    """Indented lines are details in a written summary, but words that count in any other text."""
    indented = [line.startswith(_INDENT) for line in lines]
    if not lines or indented[0]:
        return lines
    has_details = any(_DETAIL.search(line) for line in lines if line.startswith(_INDENT))
    # Authors and documents' names have no pattern, but then every post has one.
    has_authors = len(lines) > 2 and indented == [False, True] * (len(lines) // 2)
    if not (_HEADING.fullmatch(lines[0]) or has_details or has_authors):
        return lines
    return [line for line in lines if not line.startswith(_INDENT) and not _HEADING.fullmatch(line)]

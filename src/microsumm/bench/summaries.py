"""The posts of a summary or reference: plain lines, a table, or anything `summarize` writes."""

import io
import re
from dataclasses import replace
from pathlib import Path

from microsumm.errors import InputError
from microsumm.read.encoding import read_text
from microsumm.read.options import ReadOptions

_BINARY_TABLES = {".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".gz", ".zip", ".zst"}
_TEXT_TABLES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson"}
_TYPESET = {".doc", ".docx", ".odt", ".rtf", ".pages", ".pdf"}
_TABLE_START = re.compile(
    r'(?i)\s*(?:\{\s*"|\[\s*\{\s*"|index,id,text,'
    r'|(?:[^\t\n]{0,40}\t)+[^\t\n]{0,20}(?:text|tweet)"?[\t\r\n])'
)
_MARKDOWN_TITLE = re.compile(r"\s*# (?:.*\s+)?[\d,]+ of [\d,]+ posts?, by ")
_HEADING = re.compile(r"== .+ ==\s*")
_DETAIL = re.compile(r" UTC\b|\d copies\b| · |Stands for \d|^\s+https?://\S+\s*$")
_INDENT = "    "


def split_lines(text: str) -> list[str]:
    """Not `str.splitlines`, which also splits at characters that occur inside posts."""
    return [line for line in re.split(r"\r\n?|\n", text) if line.strip()]


def read_summary(path: Path, options: ReadOptions | None = None) -> list[str]:
    """Of `options`, the text column and the encoding apply, to the files that have use for them."""
    column, encoding = (options.text_column, options.encoding) if options else (None, None)
    if path.suffix.lower() in _TYPESET:
        raise InputError(f"Save {path} as plain text, with a post or sentence on each line.")
    if path.suffix.lower() in _BINARY_TABLES:
        return _from_table(path.read_bytes(), path, ReadOptions(column, encoding=encoding))
    return parse_summary(read_text(path, encoding), path, column)


def parse_summary(text: str, path: Path = Path("The text"), column: str | None = None) -> list[str]:
    """The posts alone, without the key figures and details that `summarize` writes around them."""
    if re.match(r"(?i)\s*<(?:!doctype html|html)", text):
        return _from_html(text)
    if _MARKDOWN_TITLE.match(text):
        items = (line[2:] for line in split_lines(text) if re.match(r"- (?!\*\*)", line))
        return [re.sub(r"\\(.)", r"\1", item).strip() for item in items]
    if text.strip() and (path.suffix.lower() in _TEXT_TABLES or _TABLE_START.match(text)):
        return _from_table(text.encode(), path, ReadOptions(column))
    return _from_lines(split_lines(text))


def _from_table(content: bytes, path: Path, options: ReadOptions) -> list[str]:
    # Scoring plain text should not wait for the table libraries.
    from microsumm.read import columns, parts, sources

    file = io.BytesIO(content)
    file.name = str(path)
    try:
        found = sources.read_parts(file, options)
    except InputError:
        # The column may be meant for another table, if this one names its own plainly.
        file.seek(0)
        found = sources.read_parts(file, replace(options, text_column=None))
        if columns.plain(found[0].columns.get("text", "")) not in columns.ROLES["text"]:
            raise
    if all(part.refusal for part in found):
        raise InputError(found[0].refusal)
    # Not settled: a post may be there twice, as a figure's source and in its own right.
    posts = parts.numbered(found).filter(deleted=False)
    if (figure := columns.find(posts.columns, "figure")) and columns.find(posts.columns, "status"):
        posts = posts.filter(posts[figure].is_null())
    # The apostrophe kept a spreadsheet from taking the post for a formula.
    return posts["text"].str.replace(r"^'(\s*[-=+@])", "$1").to_list()


def _from_html(text: str) -> list[str]:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(text)
    if page.css_first(".microsumm") is None:
        raise InputError("Only a web page that microsumm wrote can be scored. Save it as text.")
    return [post.text() for post in page.css("li.line > p.text")]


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

"""Score a summary against summaries that people made."""

import os
import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard

from microsumm.bench.summaries import parse_summary, read_summary
from microsumm.errors import InputError
from microsumm.metrics.rouge import Scorer
from microsumm.read.files import expand, is_note
from microsumm.read.options import ReadOptions

if TYPE_CHECKING:
    # Scoring files should not wait for the numeric libraries.
    from microsumm.summary import Summary

Written: TypeAlias = "Summary | str | os.PathLike[str] | Iterable[str]"

_FILE_NAME = re.compile(r"(?:[A-Z]:)?[^\s:]+\.(?:txt|jsonl?|[ct]sv|md|html|xlsx)", re.IGNORECASE)


def evaluate(
    summary: Written,
    references: "Written | Iterable[Written]",
    *,
    yardstick: str = "standard",
    text_column: str | None = None,
    encoding: str | None = None,
) -> dict[str, Any]:
    """ROUGE-1, -2, -L and -SU4, as `{"rouge-2": {"recall", "precision", "f1"}, ..., "signature"}`.

    Args:
        summary: a `Summary`, a file, a list of posts, or a text with a post on each line.
        references: a list with one such item for each reference, or one file, folder or text.
        yardstick: "standard" for ROUGE-1.5.5 with stemming and without stop words, "wordnet" to
            add its irregular forms, or "saini" for the measure of Saini et al. 2019.
        text_column: the column that holds the text, in those files that have it.
        encoding: of those files that are not Unicode, as in "cp1251".
    """
    reading = ReadOptions(text_column=text_column, encoding=encoding)
    return Scorer(reference_lines(references, reading), yardstick).score(_lines(summary, reading))


def reference_lines(
    references: "Written | Iterable[Written]", reading: ReadOptions
) -> list[list[str]]:
    alone = (
        isinstance(references, str) or _is_table(references) or not isinstance(references, Iterable)
    )
    several: Any = [references] if alone else references
    found = []
    for number, reference in enumerate(chain.from_iterable(map(_files_or_itself, several)), 1):
        found.append(_lines(reference, reading))
        if not found[-1]:
            name = reference if isinstance(reference, os.PathLike) else number
            raise InputError(f"Reference {name} is empty.")
    return found


def _files_or_itself(reference: Written) -> Iterable[Written]:
    if not _names_a_file(reference):
        return [reference]
    return [path for path in expand([reference]) if path == Path(reference) or not is_note(path)]


def _names_a_file(source: Written) -> TypeGuard[str | os.PathLike[str]]:
    """A missing file's name is an error, not a summary of one word."""
    if not isinstance(source, str):
        return isinstance(source, os.PathLike)
    # Unlike Path.exists, os.path.exists takes text that is too long for a name.
    return os.path.exists(source) or bool(_FILE_NAME.fullmatch(source))  # noqa: PTH110


def _is_table(source: Any) -> bool:
    """Going through one would give the names of its columns."""
    return isinstance(source, dict) or hasattr(source, "columns")


def _lines(summary: Written, reading: ReadOptions) -> list[str]:
    if hasattr(summary, "texts") and not _is_table(summary):
        return summary.texts
    if _names_a_file(summary):
        path, *others = expand([summary])
        if others:
            raise InputError(f"{summary} is several files, and a summary is one.")
        return read_summary(path, reading)
    if isinstance(summary, str):
        return parse_summary(summary)
    items: list[Any] = (
        list(summary) if isinstance(summary, Iterable) and not _is_table(summary) else [None]
    )
    lines = [getattr(item, "text", item) for item in items]
    if not all(isinstance(line, str) for line in lines):
        raise InputError("A summary or reference is a Summary, a file, a text or a list of texts.")
    return [line for line in lines if line.strip()]

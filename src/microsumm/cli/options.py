"""Options that several commands share."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from microsumm.errors import OptionError
from microsumm.read.options import ReadOptions

Files = Annotated[
    list[Path],
    typer.Argument(metavar="FILE...", help="Files or folders of posts; - is standard input."),
]
Posts = Annotated[int | None, typer.Option("-k", help="How many posts.  [default: 20]")]
Words = Annotated[int | None, typer.Option(help="The most words, instead of -k.")]
MethodName = Annotated[str, typer.Option("--method", help="See `microsumm methods`.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="An option of the method.")
]
Seed = Annotated[int, typer.Option(help="The same input and seed give the same result.")]
KeepCopies = Annotated[bool, typer.Option("--keep-copies", help="Do not merge reposts and copies.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write the result here.")]
SummaryFormat = Annotated[
    Literal["text", "json", "csv", "markdown", "html"] | None,
    typer.Option(help="Taken from the ending of --output, or else text.", case_sensitive=False),
]

_ENDINGS = {".json": "json", ".csv": "csv", ".md": "markdown", ".html": "html", ".htm": "html"}
_NOT_WRITTEN = {".xlsx", ".xls", ".ods", ".pdf", ".docx", ".doc", ".parquet", ".tsv", ".jsonl"}


def format_for(format: str | None, output: Path | None) -> str:
    ending = output.suffix.lower() if output else ""
    if not format and ending in _NOT_WRITTEN:
        raise OptionError(f"Cannot write {ending} files. Use .csv, .html, .md, .json or .txt.")
    return format or _ENDINGS.get(ending, "text")


def parse_settings(settings: list[str] | None) -> dict[str, str]:
    pairs = [setting.partition("=") for setting in settings or []]
    for name, equals, _ in pairs:
        if not equals:
            raise OptionError(f"--set needs NAME=VALUE, not {name!r}.")
    return {name.strip().lower(): value.strip() for name, _, value in pairs}


def with_read_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command a flag for each field of `ReadOptions`, gathered in its `reading` dict."""
    fields = dataclasses.fields(ReadOptions)
    flags = [
        inspect.Parameter(
            field.name,
            inspect.Parameter.KEYWORD_ONLY,
            default=field.default,
            annotation=Annotated[field.type, typer.Option(help=field.metadata["help"])],
        )
        for field in fields
    ]

    @functools.wraps(command)
    def gathering(**arguments: Any) -> None:
        reading = {field.name: arguments.pop(field.name) for field in fields}
        command(**arguments, reading=reading)

    own = [p for p in inspect.signature(command).parameters.values() if p.name != "reading"]
    gathering.__signature__ = inspect.Signature([*own, *flags])  # type: ignore[attr-defined]
    gathering.__annotations__ = {p.name: p.annotation for p in [*own, *flags]}
    return gathering

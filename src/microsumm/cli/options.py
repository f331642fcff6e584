"""Options that several commands share."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import typer

from microsumm.errors import OptionError
from microsumm.read.options import ReadOptions

Files = Annotated[
    list[Path],
    typer.Argument(metavar="FILE...", help="Files or folders of posts; - is standard input."),
]
Posts = Annotated[int | None, typer.Option("-k", help="How many posts.  [default: up to 20]")]
Words = Annotated[int | None, typer.Option(help="The most words, instead of -k.")]
MethodName = Annotated[
    str, typer.Option("--method", help="See `microsumm methods`; or package.module:Class.")
]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="An option of the method.")
]
Seed = Annotated[int, typer.Option(help="The same input and seed give the same result.")]
KeepCopies = Annotated[bool, typer.Option("--keep-copies", help="Do not merge reposts and copies.")]
Query = Annotated[str | None, typer.Option(help='Words, "a phrase", -excluded.')]
Since = Annotated[str | None, typer.Option(help="From this date or time, in UTC.")]
Until = Annotated[str | None, typer.Option(help="Up to this time, or this whole date.")]
Language = Annotated[str | None, typer.Option(help="Only these, as in en or en,es.")]
Place = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Only posts about this place, or places within it."),
]
Pin = Annotated[list[int] | None, typer.Option(help="Keep the post with this index.")]
Drop = Annotated[list[int] | None, typer.Option(help="Leave out this post and its copies.")]
Documents = Annotated[
    bool, typer.Option("--documents", help="The files are documents: choose sentences.")
]
Scheduler = Annotated[
    str | None, typer.Option(help="Share the files out on Dask: an address, or local.")
]
Encoder = Annotated[
    str | None,
    typer.Option(metavar="NAME_OR_FOLDER", help="Compare meanings, with this ONNX sentence model."),
]
Title = Annotated[str | None, typer.Option(help="Instead of the title that the posts suggest.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write the result here.")]
SummaryFormat = Annotated[
    Literal["text", "json", "csv", "markdown", "html"] | None,
    typer.Option(help="Taken from the ending of --output, or else text.", case_sensitive=False),
]

_FORMAT_OF_ENDING = {"md": "markdown", "htm": "html", "txt": "text"}
# Plain text under one of these endings would not open.
_NOT_TEXT = "csv json geojson html markdown xlsx xls ods pdf docx doc parquet tsv jsonl".split()


def format_for(format: str | None, output: Path | None, formats: Any = SummaryFormat) -> str:
    """`formats` is the annotation of the command's `--format`."""
    written = get_args(get_args(get_args(formats)[0])[0])
    ending = output.suffix.lower().removeprefix(".") if output else ""
    ending = _FORMAT_OF_ENDING.get(ending, ending)
    if not format and ending in _NOT_TEXT and ending not in written:
        raise OptionError(f"Cannot write .{ending} files. The formats are {', '.join(written)}.")
    return format or (ending if ending in written else "text")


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

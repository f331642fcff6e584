"""What the commands that score summaries share."""

import sys
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from microsumm.cli.console import emit, notify
from microsumm.cli.options import format_for
from microsumm.errors import OptionError, require
from microsumm.output import check_output

if TYPE_CHECKING:
    from microsumm.bench.report import Report

Yardstick = Annotated[
    Literal["standard", "wordnet", "saini"],
    typer.Option(
        help="ROUGE-1.5.5 -m -s; the same with irregular forms; or that of Saini 2019.",
        case_sensitive=False,
    ),
]
Format = Annotated[
    Literal["text", "json", "csv", "markdown"] | None,
    typer.Option(help="Taken from the ending of --output, or else text.", case_sensitive=False),
]
Plots = Annotated[Path | None, typer.Option(metavar="FOLDER", help="Save plots here, as PNG.")]
Posts = Annotated[
    int | None, typer.Option("-k", help="How many posts.  [default: as in the longest reference]")
]


def regroup(files: list[Path], references: list[Path]) -> tuple[list[Path], list[Path]]:
    """An option takes one value, so the rest of `--reference a b c` arrives among the files."""
    own, rest, listing = list(files), [], False
    for before, argument in pairwise(sys.argv):
        if argument.startswith("-"):
            listing = argument.partition("=")[0] == "--reference"
        elif listing and before != "--reference" and len(own) > 1:
            own.remove(Path(argument))
            rest.append(Path(argument))
    return own, [*references, *rest]


def check_destinations(
    format: str | None, output: Path | None, plots: Path | None, inputs: Iterable[Path]
) -> str:
    """Refuse now what would fail after the work. Returns the format to write."""
    if output:
        check_output(output, inputs)
    if plots:
        require("matplotlib", "plots")
        if plots.exists() and not plots.is_dir():
            raise OptionError(f"{plots} is a file; --plots needs a folder.")
    if (chosen := format_for(format, output)) == "html":
        raise OptionError("Scores are written as text, JSON, CSV or Markdown, not as HTML.")
    return chosen


def deliver(report: "Report", format: str, output: Path | None, plots: Path | None = None) -> None:
    for notice in report.notices:
        notify(notice)
    emit(report.render(format), output)
    if plots:
        notify(f"Saved {len(report.save_plots(plots))} plots in {plots}.")

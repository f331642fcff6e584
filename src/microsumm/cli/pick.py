from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from microsumm.cli import options
from microsumm.cli.console import deliver, emit
from microsumm.errors import InputError, OptionError
from microsumm.output import check_output

if TYPE_CHECKING:
    from microsumm.summary import Summary


def command(
    saved: Annotated[
        Path, typer.Argument(metavar="SAVED.json", help="What mootweetsumm wrote, as JSON.")
    ],
    number: Annotated[
        int | None, typer.Argument(metavar="[N]", help="The summary to print; else list them.")
    ] = None,
    format: options.SummaryFormat = None,
    output: options.Output = None,
) -> None:
    """List the Pareto front of a saved summary, or print another summary from it."""
    chosen_format = options.format_for(format, output)
    if output:
        check_output(output, [saved])
    summary = _load(saved)
    if number is None:
        emit(_listing(summary, chosen_format), output)
        return
    deliver(summary.pick(number), chosen_format, output)


def _load(path: Path) -> "Summary":
    import msgspec

    from microsumm.read.encoding import read_text
    from microsumm.summary import Summary

    try:
        summary = msgspec.json.decode(read_text(path), type=Summary)
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is no summary saved with --format json: {error}.") from None
    if not summary.front:
        raise InputError(f"{path} has no Pareto front; mootweetsumm gives one, without --every.")
    return summary


def _listing(summary: "Summary", format: str) -> str:
    import polars as pl

    from microsumm.bench.report import Report, Table
    from microsumm.text.clean import word_counts

    if format == "html":
        raise OptionError("A web page shows one summary: give its number, as in pick FILE 0.")
    chosen = {post.index for post in summary.posts}
    rows = [
        {
            "N": number,
            "posts": len(other.posts),
            "words": int(
                word_counts(pl.Series([p.text for p in other.posts], dtype=pl.String)).sum()
            ),
            "new posts": sum(post.index not in chosen for post in other.posts),
            **other.objectives,
        }
        for number, other in enumerate(summary.front)
    ]
    note = "New posts are those that the saved summary lacks. Higher objectives are better."
    return Report([Table("Pareto front", rows, note)]).render(format)

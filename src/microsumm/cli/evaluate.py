import json
from pathlib import Path
from typing import Annotated

import typer

import microsumm
from microsumm.cli import options, reports
from microsumm.cli.console import emit


def command(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="SUMMARY",
            help="A post on each line, or what summarize wrote; - is standard input.",
        ),
    ],
    reference: Annotated[
        list[Path], typer.Option(metavar="FILE...", help="Reference summaries, or their folder.")
    ],
    yardstick: reports.Yardstick = "standard",
    text_column: Annotated[
        str | None, typer.Option(help="Column that holds the text, in tables that have it.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(help="Of files that are not Unicode, as in cp1251.")
    ] = None,
    format: reports.Format = None,
    output: options.Output = None,
) -> None:
    """Score a summary against references with ROUGE."""
    from microsumm.bench.report import Report, Table

    (summary, *extra), references = reports.regroup(files, reference)
    if extra:
        raise microsumm.OptionError("Give one summary, and its references after --reference.")
    chosen_format = reports.check_destinations(format, output, None, [summary, *references])
    scores = microsumm.evaluate(
        summary, references, yardstick=yardstick, text_column=text_column, encoding=encoding
    )
    if chosen_format == "json":
        emit(json.dumps(scores, indent=2) + "\n", output)
        return
    signature = scores.pop("signature")
    rows = [{"measure": measure, **score} for measure, score in scores.items()]
    reports.deliver(
        Report([Table("Scores", rows, signature=signature, digits=4)]), chosen_format, output
    )

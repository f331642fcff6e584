from pathlib import Path
from typing import Annotated, Any

import typer

import microsumm
from microsumm.cli import options, reports
from microsumm.cli.console import showing_progress


@options.with_read_options
def command(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Files of posts, or one data set.")
    ],
    methods: Annotated[
        list[str] | None,
        typer.Option(
            "--method",
            "--methods",
            metavar="NAME[:OPTION=VALUE]...",
            help="Repeat it, or list names with commas. The others are tested against the first.",
        ),
    ] = None,
    reference: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE...", help="Reference summaries, or their folder."),
    ] = None,
    k: reports.Posts = None,
    words: options.Words = None,
    settings: options.Settings = None,
    yardstick: reports.Yardstick = "standard",
    format: reports.Format = None,
    output: options.Output = None,
    plots: reports.Plots = None,
    seed: options.Seed = 0,
    keep_copies: options.KeepCopies = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Run several methods on a file or a data set, side by side."""
    files, references = reports.regroup(files, reference or [])
    chosen_format = reports.check_destinations(format, output, plots, [*files, *references])
    with showing_progress():
        report = microsumm.compare(
            files,
            methods or None,
            references=references or None,
            k=k,
            words=words,
            seed=seed,
            keep_copies=keep_copies,
            yardstick=yardstick,
            options=options.parse_settings(settings),
            **reading,
        )
    reports.deliver(report, chosen_format, output, plots)

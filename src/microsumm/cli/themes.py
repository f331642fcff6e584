from pathlib import Path
from typing import Annotated, Any

import typer

import microsumm
from microsumm.cli import options
from microsumm.cli.console import deliver, showing_progress
from microsumm.errors import OptionError
from microsumm.output import check_output, write_whole


@options.with_read_options
def command(
    files: options.Files,
    n: Annotated[
        int | None, typer.Option("-n", help="How many themes.  [default: as the posts suggest]")
    ] = None,
    by: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Compare groups: author, language or any column."),
    ] = None,
    labels: Annotated[
        Path | None, typer.Option(help="Write each post with its theme, as .csv or .parquet.")
    ] = None,
    encoder: options.Encoder = None,
    title: options.Title = None,
    format: options.SummaryFormat = None,
    output: options.Output = None,
    query: options.Query = None,
    since: options.Since = None,
    until: options.Until = None,
    language: options.Language = None,
    place: options.Place = None,
    drop: options.Drop = None,
    documents: options.Documents = False,
    scheduler: options.Scheduler = None,
    seed: options.Seed = 0,
    keep_copies: options.KeepCopies = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Tell what the posts are about, how many say it, and whether it is growing."""
    from microsumm.render.frames import check_ending, frame_file

    chosen_format = options.format_for(format, output)
    for path in filter(None, (output, labels)):
        check_output(path, files)
    if labels:
        check_ending(labels)
        if output and output.resolve() == labels.resolve():
            raise OptionError("--labels and --output need different files.")
        if scheduler:
            raise OptionError("A cluster hands over a sample only, so it cannot write --labels.")
    with showing_progress():
        themes = microsumm.themes(
            files,
            n,
            by=by,
            encoder=encoder,
            title=title,
            seed=seed,
            query=query,
            since=since,
            until=until,
            language=language,
            place=place,
            drop=drop or (),
            scheduler=scheduler,
            keep_copies=keep_copies,
            documents=documents,
            **reading,
        )
    if labels:
        write_whole(labels, frame_file(themes.frame, labels))
    deliver(themes, chosen_format, output)

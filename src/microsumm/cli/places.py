from typing import Annotated, Any, Literal

import typer

import microsumm
from microsumm.cli import options
from microsumm.cli.console import deliver, showing_progress
from microsumm.output import check_output

Format = Annotated[
    Literal["text", "json", "csv", "markdown", "html", "geojson"] | None,
    typer.Option(help="Taken from the ending of --output, or else text.", case_sensitive=False),
]


@options.with_read_options
def command(
    files: options.Files,
    k: Annotated[
        int | None, typer.Option("-k", help="How many posts for each place.  [default: 3]")
    ] = None,
    title: options.Title = None,
    format: Format = None,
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
    """Tell where it is happening, and what is reported from each place."""
    chosen_format = options.format_for(format, output, Format)
    if output:
        check_output(output, files)
    with showing_progress():
        places = microsumm.places(
            files,
            k,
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
    deliver(places, chosen_format, output)

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import microsumm
from microsumm.cli import options
from microsumm.cli.console import deliver, notify, showing_progress
from microsumm.errors import OptionError
from microsumm.output import check_output, write_whole

Format = Annotated[
    Literal["text", "json", "markdown", "html", "docx"] | None,
    typer.Option(help="Taken from the ending of --output, or else text.", case_sensitive=False),
]


@options.with_read_options
def command(
    files: options.Files,
    words: Annotated[int, typer.Option(help="The most words that the lines may have.")] = 250,
    title: options.Title = None,
    timezone: Annotated[
        str | None, typer.Option(help="Show times in this zone, as in Asia/Manila or +08:00.")
    ] = None,
    since_brief: Annotated[
        Path | None, typer.Option(metavar="OLD.json", help="Mark what is new or has changed.")
    ] = None,
    format: Format = None,
    output: options.Output = None,
    query: options.Query = None,
    since: options.Since = None,
    until: options.Until = None,
    language: options.Language = None,
    place: options.Place = None,
    pin: options.Pin = None,
    drop: options.Drop = None,
    writer: Annotated[
        str | None,
        typer.Option(
            metavar="URL", help="Send the lines to this OpenAI-compatible API, for prose."
        ),
    ] = None,
    writer_model: Annotated[
        str | None, typer.Option(metavar="NAME", help="The model that the writer is to use.")
    ] = None,
    encoder: options.Encoder = None,
    documents: options.Documents = False,
    scheduler: options.Scheduler = None,
    seed: options.Seed = 0,
    keep_copies: options.KeepCopies = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Write a one-page situation report, with a source for every line."""
    chosen_format = options.format_for(format, output, Format)
    if output:
        check_output(output, files)
    if chosen_format == "docx" and output in (None, Path("-")):
        raise OptionError("A Word file needs a name, as in --output report.docx.")
    with showing_progress():
        brief = microsumm.brief(
            files,
            words,
            title=title,
            timezone=timezone,
            since_brief=since_brief,
            writer=writer,
            writer_model=writer_model,
            seed=seed,
            query=query,
            since=since,
            until=until,
            language=language,
            place=place,
            pin=pin or (),
            drop=drop or (),
            encoder=encoder,
            scheduler=scheduler,
            keep_copies=keep_copies,
            documents=documents,
            **reading,
        )
    if output and chosen_format == "docx":
        for notice in brief.notices:
            notify(notice)
        write_whole(output, brief.docx())
    else:
        deliver(brief, chosen_format, output)

from typing import Annotated, Any

import typer

import microsumm
from microsumm.cli import options
from microsumm.cli.console import deliver, showing_progress
from microsumm.output import check_output
from microsumm.registry import DEFAULT_METHOD


@options.with_read_options
def command(
    files: options.Files,
    k: options.Posts = None,
    words: options.Words = None,
    method: options.MethodName = DEFAULT_METHOD,
    settings: options.Settings = None,
    title: options.Title = None,
    format: options.SummaryFormat = None,
    output: options.Output = None,
    query: options.Query = None,
    since: options.Since = None,
    until: options.Until = None,
    language: options.Language = None,
    place: options.Place = None,
    every: Annotated[
        str | None, typer.Option(help="A timeline of what is new in each period, as in 6h.")
    ] = None,
    pin: options.Pin = None,
    drop: options.Drop = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Say why each post is there and what it stands for.")
    ] = False,
    encoder: options.Encoder = None,
    documents: options.Documents = False,
    scheduler: options.Scheduler = None,
    seed: options.Seed = 0,
    keep_copies: options.KeepCopies = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Choose the posts that a person should read."""
    chosen_format = options.format_for(format, output)
    if output:
        check_output(output, files)
    with showing_progress():
        summary = microsumm.summarize(
            files,
            k,
            method,
            words=words,
            title=title,
            seed=seed,
            keep_copies=keep_copies,
            query=query,
            since=since,
            until=until,
            language=language,
            place=place,
            every=every,
            pin=pin or (),
            drop=drop or (),
            explain=explain or chosen_format == "html",
            encoder=encoder,
            documents=documents,
            scheduler=scheduler,
            options=options.parse_settings(settings),
            **reading,
        )
    deliver(summary, chosen_format, output)

from typing import Annotated, Any

import typer

import microsumm
from microsumm.cli import options
from microsumm.cli.console import emit, notify, showing_progress
from microsumm.output import check_output
from microsumm.registry import DEFAULT_METHOD


@options.with_read_options
def command(
    files: options.Files,
    k: options.Posts = None,
    words: options.Words = None,
    method: options.MethodName = DEFAULT_METHOD,
    settings: options.Settings = None,
    format: options.SummaryFormat = None,
    output: options.Output = None,
    query: Annotated[str | None, typer.Option(help="Words to focus on.")] = None,
    since: Annotated[str | None, typer.Option(help="From this date or time, in UTC.")] = None,
    until: Annotated[str | None, typer.Option(help="Up to this time, or this whole date.")] = None,
    language: Annotated[str | None, typer.Option(help="Only these, as in en or en,es.")] = None,
    every: Annotated[
        str | None, typer.Option(help="A timeline of what is new in each period, as in 6h.")
    ] = None,
    pin: Annotated[list[int] | None, typer.Option(help="Keep the post with this index.")] = None,
    drop: Annotated[list[int] | None, typer.Option(help="Never choose this index.")] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Say why each post is there and what it stands for.")
    ] = False,
    documents: Annotated[
        bool, typer.Option("--documents", help="The files are documents: choose sentences.")
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(help="Share the files out on Dask: an address, or local.")
    ] = None,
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
            seed=seed,
            keep_copies=keep_copies,
            query=query,
            since=since,
            until=until,
            language=language,
            every=every,
            pin=pin or (),
            drop=drop or (),
            explain=explain or chosen_format == "html",
            documents=documents,
            scheduler=scheduler,
            options=options.parse_settings(settings),
            **reading,
        )
    for notice in summary.notices:
        notify(notice)
    emit(summary.render(chosen_format), output)

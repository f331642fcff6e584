from pathlib import Path
from typing import Annotated, Any

import typer

import microsumm
from microsumm.cli import options, reports
from microsumm.cli.console import notify, showing_progress


@options.with_read_options
def command(
    dataset: Annotated[Path, typer.Argument(help="A folder of events with their references.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL", help="Write the model here.")
    ],
    method: Annotated[str, typer.Option(help="learn2summ or weighted-voting.")] = "learn2summ",
    settings: options.Settings = None,
    k: reports.Posts = None,
    words: options.Words = None,
    seed: options.Seed = 0,
    keep_copies: options.KeepCopies = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Train a supervised ensemble on your own events and references."""
    from microsumm.render.outline import count_of

    with showing_progress():
        model = microsumm.train(
            dataset,
            method,
            output,
            k=k,
            words=words,
            seed=seed,
            keep_copies=keep_copies,
            options=options.parse_settings(settings),
            **reading,
        ).model
    notify(
        f"Learned from {count_of(len(model.events), 'event')}. "
        f"Use it with: --method {model.method} --set model={output}"
    )

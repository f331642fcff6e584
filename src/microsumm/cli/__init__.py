"""The `microsumm` command. Each subcommand is the function `command` in a module of its name.

These modules import the rest of the package inside their functions, to keep `--help` quick.
"""

import importlib
import sys

import typer

from microsumm.cli.console import notify
from microsumm.errors import MicrosummError

COMMANDS = (
    "brief",
    "summarize",
    "themes",
    "places",
    "inspect",
    "watch",
    "serve",
    "methods",
    "pick",
    "evaluate",
    "compare",
    "train",
    "reproduce",
)

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"microsumm {version('microsumm')}")
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(
        False, "--version", help="Show the version.", callback=_show_version, is_eager=True
    ),
) -> None:
    """Turn thousands or millions of short posts about an event into the few dozen to read."""


for _name in COMMANDS:
    app.command(_name)(importlib.import_module(f"microsumm.cli.{_name}").command)


def main() -> None:
    try:
        app(prog_name="microsumm")
    except MicrosummError as error:
        notify(str(error))
        sys.exit(1)
    except OSError as error:
        notify(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(1)

import inspect
import pkgutil
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from microsumm.cli import options, reports
from microsumm.cli.console import showing_progress
from microsumm.errors import OptionError, unknown_name


def command(
    paper: Annotated[Literal["dutta2018", "saini2019"], typer.Argument(case_sensitive=False)],
    folder: Annotated[Path, typer.Argument(help="The papers' data set.")],
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="NAME=VALUE", help="A setting of the experiment, as in k=30."
        ),
    ] = None,
    format: reports.Format = None,
    output: options.Output = None,
    plots: reports.Plots = None,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same tables.")] = 0,
) -> None:
    """Print a paper's tables, with its figures beside ours."""
    chosen_format = reports.check_destinations(format, output, plots, [folder])
    reproduce = pkgutil.resolve_name(f"microsumm.bench.{paper}:reproduce")
    keywords = _keywords(reproduce, options.parse_settings(settings))
    with showing_progress():
        report = reproduce(folder, seed=seed, **keywords)
    reports.deliver(report, chosen_format, output, plots)


def _keywords(reproduce: Callable[..., Any], settings: dict[str, str]) -> dict[str, int]:
    """An experiment's settings are its function's whole-number keywords."""
    parameters = inspect.signature(reproduce).parameters.values()
    known = [p.name for p in parameters if type(p.default) is int and p.name != "seed"]
    for name, value in settings.items():
        if name not in known:
            raise unknown_name("setting", name, known)
        if not value.isdecimal():
            raise OptionError(f"{name} must be a whole number, not {value!r}.")
    return {name: int(value) for name, value in settings.items()}

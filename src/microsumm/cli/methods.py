from collections.abc import Iterator
from typing import Annotated

import typer

from microsumm.cli.console import emit, notify
from microsumm.errors import MicrosummError
from microsumm.registry import DEFAULT_METHOD, method_class, method_names


def command(
    name: Annotated[str | None, typer.Argument(help="Show this method alone.")] = None,
) -> None:
    """List the methods, their options and their sources."""
    entries = []
    for listed in [name] if name else method_names():
        try:
            entries.append("\n".join(_describe(listed)) + "\n")
        except MicrosummError as error:
            if name:
                raise
            # One broken plug-in should not hide the other methods.
            notify(str(error))
    emit("\n".join(entries))


def _describe(name: str) -> Iterator[str]:
    method = method_class(name)
    yield name + (" (default)" if name == DEFAULT_METHOD else "")
    if description := method.description():
        yield f"  {description}"
    if method.source:
        yield f"  Source: {method.source}"
    for option in method.options().values():
        default = option.default
        shown = ",".join(map(str, default)) if isinstance(default, tuple) else default
        choices = f" ({' | '.join(map(str, option.choices))})" if option.choices else ""
        yield f"  --set {option.name}={'' if shown is None else shown}  {option.help}{choices}"

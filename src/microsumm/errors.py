"""Errors that users can act on. The command and the page show them as one plain sentence."""

import importlib
from collections.abc import Iterable
from types import ModuleType


class MicrosummError(Exception):
    """Base of every error that is no bug in microsumm."""


class InputError(MicrosummError, ValueError):
    """Posts, references or a model cannot be read."""


class OptionError(MicrosummError, ValueError):
    """An option has a wrong name or value."""


class MissingExtraError(MicrosummError, ImportError):
    """A feature needs an optional dependency."""


def unknown_name(kind: str, name: str, valid: Iterable[str]) -> OptionError:
    return OptionError(f"Unknown {kind} {name!r}. Choose from: {', '.join(valid) or '(none)'}.")


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"This needs the '{extra}' extra (no module named {error.name}): "
            f'run pip install ".[{extra}]" in the microsumm checkout.'
        ) from error

"""Errors that users can act on. The command and the page show them as one plain sentence."""

import importlib
from collections.abc import Callable, Iterable
from functools import wraps
from types import ModuleType
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class MicrosummError(Exception):
    """Base of every error that is no bug in microsumm."""


class InputError(MicrosummError, ValueError):
    """Posts, references or a model cannot be read."""


class OptionError(MicrosummError, ValueError):
    """An option has a wrong name or value."""


class MissingExtraError(MicrosummError, ImportError):
    """A feature needs an optional dependency."""


def unknown_name(
    kind: str, name: str, valid: Iterable[str], *, also: Iterable[str] = ()
) -> OptionError:
    """`also` has names that the user may have meant, but that are of another kind."""
    from difflib import get_close_matches

    valid = list(valid)
    guess = "".join(f" Did you mean {n!r}?" for n in get_close_matches(name, [*valid, *also], 1))
    choices = ", ".join(valid) or "(none)"
    return OptionError(f"Unknown {kind} {name!r}.{guess} Choose from: {choices}.")


def checks_keywords(function: Callable[P, T]) -> Callable[P, T]:
    """Answer a mistyped keyword with the one that was probably meant."""
    code = function.__code__
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]

    @wraps(function)
    def checked(*arguments: P.args, **keywords: P.kwargs) -> T:
        if unknown := keywords.keys() - names:
            raise unknown_name("keyword", min(unknown), (n for n in names if n != "self"))
        return function(*arguments, **keywords)

    return checked


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"This needs the '{extra}' extra (no module named {error.name}): "
            f'run pip install ".[{extra}]" in the microsumm checkout.'
        ) from error

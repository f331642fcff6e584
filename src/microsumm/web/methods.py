"""The methods and options that a request may use: none that reaches a file or the network."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import msgspec.inspect as schema

from microsumm.ensembles.ballot import Ensemble
from microsumm.ensembles.voters import name_and_options
from microsumm.errors import OptionError
from microsumm.methods import Method
from microsumm.methods.base import OptionInfo
from microsumm.registry import BUILT_IN, method_class, method_names
from microsumm.web import limits

_CLOSED = schema.IntType | schema.FloatType | schema.BoolType | schema.LiteralType | schema.NoneType


@dataclass(frozen=True)
class OfferedOption:
    name: str
    default: Any
    help: str
    choices: tuple[Any, ...]
    many: bool
    """Whether it takes a list."""


@dataclass(frozen=True)
class OfferedMethod:
    name: str
    description: str
    source: str
    options: list[OfferedOption]


@cache
def offered() -> list[OfferedMethod]:
    methods = []
    for name in method_names():
        try:
            method = method_class(name)
        except (ImportError, AttributeError):
            # One broken plug-in should not take the page with it.
            continue
        options = [_offer(o) for o in method.options().values() if not _is_local(name, o)]
        description = inspect.cleandoc(method.__doc__ or "").partition("\n")[0]
        methods.append(OfferedMethod(name, description, method.source, options))
    return methods


def _offer(option: OptionInfo) -> OfferedOption:
    default = None if option.default is schema.NODEFAULT else option.default
    choices = (True, False) if isinstance(option.type, schema.BoolType) else option.choices
    many = isinstance(option.type, schema.CollectionType)
    return OfferedOption(option.name, default, option.help, choices, many)


def checked(name: str, options: Mapping[str, Any]) -> Method:
    """The configured method. Local options are refused before any of its code sees them."""
    kind = method_class(name)
    known = kind.options()
    given = [known[key] for key in (key.replace("-", "_") for key in options) if key in known]
    for option in given:
        if _is_local(name, option):
            raise OptionError(
                f"The option {option.name} of {name} can name a file or start a download, "
                "so only the command and Python accept it."
            )
    if issubclass(kind, Ensemble):
        for entry in _listed(options.get("base")):
            checked(*name_and_options(entry))
    method = kind.configure(options)
    for option in given:
        _check_cost(option, getattr(method, option.name))
    return method


def _listed(value: Any) -> list[str]:
    """The texts in a list option. Configuring the method refuses whatever else is there."""
    items = value.split(",") if isinstance(value, str) else value if isinstance(value, list) else []
    return [item.strip() for item in items if isinstance(item, str) and item.strip()]


def _is_local(method: str, option: OptionInfo) -> bool:
    """A plug-in may not have marked its options, and any free text could be a path."""
    return option.local or not (method.lower() in BUILT_IN or _is_closed(option.type))


def _is_closed(kind: schema.Type) -> bool:
    if isinstance(kind, schema.UnionType):
        return all(map(_is_closed, kind.types))
    if isinstance(kind, schema.CollectionType):
        return _is_closed(kind.item_type)
    return isinstance(kind, _CLOSED)


def _check_cost(option: OptionInfo, value: Any) -> None:
    if isinstance(value, tuple | list) and len(value) > limits.OPTION_ITEMS:
        raise OptionError(f"Here, {option.name} can list at most {limits.OPTION_ITEMS} items.")
    usual = option.default if isinstance(option.default, int) else 0
    most = max(limits.OPTION_ANYWAY, limits.OPTION_TIMES_DEFAULT * usual)
    if isinstance(value, int) and value > most:
        raise OptionError(f"Here, {option.name} can be at most {most:,}; the command allows more.")

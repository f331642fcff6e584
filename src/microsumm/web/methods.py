"""The methods and options that a request may use: none that reaches a file or the network."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import msgspec.inspect as schema

from microsumm.ensembles.ballot import Ensemble
from microsumm.ensembles.voters import given_options, harmless_choices, name_and_options
from microsumm.errors import MicrosummError, OptionError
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
        except MicrosummError:
            # One broken plug-in should not take the page with it.
            continue
        options = [
            _offer(option)
            for option in method.options().values()
            if harmless_choices(option) or not _is_local(name, option)
        ]
        methods.append(OfferedMethod(name, method.description(), method.source, options))
    return methods


def _offer(option: OptionInfo) -> OfferedOption:
    default = None if option.default is schema.NODEFAULT else option.default
    is_switch = isinstance(option.type, schema.BoolType)
    choices = (True, False) if is_switch else harmless_choices(option)
    many = isinstance(option.type, schema.CollectionType)
    return OfferedOption(option.name, default, option.help, choices, many)


def check_options(name: str, options: Mapping[str, Any]) -> None:
    """Refuse costly options, and local ones before any of the method's code sees them."""
    kind, given = method_class(name), given_options(name, options)
    for option, value in given:
        harmless = harmless_choices(option)
        if _is_local(name, option) and value not in harmless:
            exception = f", unless it is {' or '.join(map(str, harmless))}" if harmless else ""
            raise OptionError(
                f"The option {option.name} of {name} can name a file or start a download, "
                f"so only the command and Python accept it{exception}."
            )
    if issubclass(kind, Ensemble):
        for entry in _listed(options.get("base")):
            check_options(*name_and_options(entry))
    method = kind.configure(options)
    for option, _ in given:
        _check_cost(option, getattr(method, option.name))


def _listed(value: Any) -> list[str]:
    """The texts in a list option. Configuring the method refuses whatever else is there."""
    items = value.split(",") if isinstance(value, str) else value if isinstance(value, list) else []
    return [item.strip() for item in items if isinstance(item, str) and item.strip()]


def _is_local(method: str, option: OptionInfo) -> bool:
    """A plug-in may not have marked its options, and any free text could be a path."""
    return bool(option.local) or not (method.lower() in BUILT_IN or _is_closed(option.type))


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

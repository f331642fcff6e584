"""The base methods of an ensemble, by name."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Self

from microsumm.errors import OptionError
from microsumm.methods import Method
from microsumm.methods.base import OptionInfo
from microsumm.registry import BUILT_IN, create_method, method_class, name_of


class StandIn(str):
    """A base method's name, under which a method object votes."""

    method: Method

    @classmethod
    def of(cls, name: str, method: Method) -> Self:
        named = cls(name)
        named.method = method
        return named


def name_and_options(entry: str) -> tuple[str, dict[str, str]]:
    """The parts of `mead:position=3:first=0`."""
    name, *settings = re.split(r":(?=[\w-]+=)", entry)
    return name, dict(setting.split("=", 1) for setting in settings)


def given_options(name: str, options: Mapping[str, Any]) -> list[tuple[OptionInfo, Any]]:
    """Those of `options` that the method has, with their values, before any is checked."""
    known = method_class(name).options()
    spelled = ((key.replace("-", "_"), value) for key, value in options.items())
    return [(known[key], value) for key, value in spelled if key in known]


def harmless_choices(option: OptionInfo) -> tuple[Any, ...]:
    """The values of an option that name no file and start no download."""
    if isinstance(option.local, tuple):
        return tuple(choice for choice in option.choices if choice not in option.local)
    return () if option.local else option.choices


def voter(entry: str) -> Method:
    if isinstance(entry, StandIn):
        return entry.method
    name, options = name_and_options(entry)
    # Base methods are also named by visitors of the page and by model files from other people.
    for option, value in given_options(name, options):
        if option.local and value not in harmless_choices(option):
            raise OptionError(
                f"A base method cannot be given {option.name}={value}, "
                "which could name a file or start a download."
            )
    return create_method(name, options)


def named(base: Iterable[str | Method]) -> tuple[str, ...]:
    """Ballots and models know methods by name, and built-in ones in lower case."""
    names: list[str] = []
    for entry in base:
        if isinstance(entry, Method):
            name = name_of(entry)
            entry = StandIn.of(f"{name} {len(names) + 1}" if name in names else name, entry)
        names.append(
            entry.lower() if entry not in BUILT_IN and entry.lower() in BUILT_IN else entry
        )
    return tuple(names)

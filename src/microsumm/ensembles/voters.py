"""The base methods of an ensemble, by name."""

import re
from typing import Self

from microsumm.errors import OptionError
from microsumm.methods import Method
from microsumm.registry import BUILT_IN, create_method, method_class


class StandIn(str):
    """A base method's name, under which another form of that method votes."""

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


def voter(entry: str) -> Method:
    if isinstance(entry, StandIn):
        return entry.method
    name, options = name_and_options(entry)
    # Base methods are also named by visitors of the page and by model files from other people.
    for info in method_class(name).options().values():
        if info.local and info.name in (key.replace("-", "_") for key in options):
            raise OptionError(f"A base method cannot be given {info.name}, which can name a file.")
    return create_method(name, options)


def usual_spelling(entry: str) -> str:
    """Built-in names are taken in any case, but models know them in one."""
    return entry.lower() if entry not in BUILT_IN and entry.lower() in BUILT_IN else entry

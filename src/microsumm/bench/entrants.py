"""Which methods to compare, with which options."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from microsumm.ensembles.voters import name_and_options
from microsumm.errors import OptionError
from microsumm.methods import Method
from microsumm.registry import BASE_METHODS, DEFAULT_METHOD, name_of, user_method_class

DEFAULT_ENTRANTS = (DEFAULT_METHOD, *BASE_METHODS, "voting", "engraphsumm", "longest", "random")

Entrants = str | Method | Iterable[str | Method] | Mapping[str, str | Method]


def entrants(methods: Entrants | None, options: Mapping[str, Any]) -> dict[str, Method]:
    """Methods by their labels. Each of `options` goes to the named methods that have it."""
    options = {name.replace("-", "_"): value for name, value in options.items()}
    labelled = dict(methods) if isinstance(methods, Mapping) else _label(methods)
    if not labelled:
        raise OptionError("There is no method to compare.")
    found, unused = {}, set(options)
    for label, method in labelled.items():
        if isinstance(method, str):
            name, own = name_and_options(method)
            shared = options.keys() & (kind := user_method_class(name)).options().keys()
            try:
                method = kind.configure({key: options[key] for key in shared} | own)
            except OptionError as error:
                hint = " Give the next method a --method of its own." if "," in str(method) else ""
                raise OptionError(f"{label}: {error}{hint}") from None
            unused -= shared
        found[label] = method
    if unused:
        raise OptionError(f"None of the methods has the option {', '.join(sorted(unused))}.")
    return found


def _label(methods: str | Method | Iterable[str | Method] | None) -> dict[str, str | Method]:
    if methods is None:
        methods = DEFAULT_ENTRANTS
    labelled: dict[str, str | Method] = {}
    for entry in [methods] if isinstance(methods, str | Method) else methods:
        if isinstance(entry, Method):
            name = name_of(entry).lower()
            labelled[f"{name} {len(labelled) + 1}" if name in labelled else name] = entry
        elif isinstance(entry, str):
            labelled |= {name: name for name in _split(entry)}
        else:
            raise OptionError(f"A method is a name or a Method object, not {entry!r}.")
    return labelled


def _split(entry: str) -> list[str]:
    """Commas part methods, up to the first that has options: their values may have commas."""
    names, *settings = re.split(r"(?=:[\w-]+=)", entry, maxsplit=1)
    *plain, last = (name.strip() for name in names.split(","))
    return [name for name in (*plain, "".join([last, *settings])) if name]

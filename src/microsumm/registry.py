"""Method names, for the command, Python and the page alike. Methods load on first use."""

import pkgutil
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from microsumm.errors import MicrosummError, unknown_name

if TYPE_CHECKING:
    from microsumm.methods import Method

ENTRY_POINT_GROUP = "microsumm.methods"
DEFAULT_METHOD = "digest"

BASE_METHODS = {
    "clusterrank": "microsumm.methods.clusterrank:ClusterRank",
    "cowts": "microsumm.methods.cowts:Cowts",
    "freqsum": "microsumm.methods.freqsum:FreqSum",
    "lexrank": "microsumm.methods.lexrank:LexRank",
    "lsa": "microsumm.methods.lsa:Lsa",
    "luhn": "microsumm.methods.luhn:Luhn",
    "mead": "microsumm.methods.mead:Mead",
    "sumbasic": "microsumm.methods.sumbasic:SumBasic",
    "dsdr": "microsumm.methods.dsdr:Dsdr",
}
"""The nine base methods of Dutta 2018, in the order of its tables."""

BUILT_IN = {
    "digest": "microsumm.digest.method:Digest",
    **BASE_METHODS,
    "voting": "microsumm.ensembles.voting:Voting",
    "weighted-voting": "microsumm.ensembles.voting:WeightedVoting",
    "engraphsumm": "microsumm.ensembles.engraphsumm:EnGraphSumm",
    "learn2summ": "microsumm.ensembles.learn2summ:Learn2Summ",
    "mootweetsumm": "microsumm.evolve.mootweetsumm:MooTweetSumm",
    "random": "microsumm.methods.baselines:Random",
    "longest": "microsumm.methods.baselines:Longest",
}


def _plugins() -> dict[str, str]:
    from importlib.metadata import entry_points

    return {entry.name.lower(): entry.value for entry in entry_points(group=ENTRY_POINT_GROUP)}


def method_names() -> list[str]:
    return list(BUILT_IN | _plugins())


def method_class(name: str) -> type["Method"]:
    """Of an installed method. Model files and the page can name no others."""
    target = BUILT_IN.get(name.lower()) or _plugins().get(name.lower())
    if target is None:
        raise unknown_name("method", name, method_names())
    return _load(name, target)


def user_method_class(name: str) -> type["Method"]:
    """Also of `package.module:Class`, which may lie in the current folder."""
    if ":" not in name:
        return method_class(name)
    if "" not in sys.path:
        sys.path.append("")
    return _load(name, name)


def _load(name: str, target: str) -> type["Method"]:
    from microsumm.methods import Method

    try:
        found = pkgutil.resolve_name(target)
    except MicrosummError:
        raise
    except (ImportError, AttributeError, SyntaxError, ValueError) as error:
        raise MicrosummError(f"Cannot load the method {name}: {error}") from error
    if not (isinstance(found, type) and issubclass(found, Method)):
        raise MicrosummError(f"{name} is no subclass of microsumm.Method.")
    return found


def name_of(method: "str | Method") -> str:
    if isinstance(method, str):
        return method if ":" in method else method.lower()
    return getattr(method, "name", type(method).__name__.lower())


def create_method(name: str, options: Mapping[str, Any] | None = None) -> "Method":
    """A method with its options checked. Values may be strings, as typed after `--set`."""
    return method_class(name).configure(options or {})

"""Method names, for the command, Python and the page alike. Methods load on first use."""

import pkgutil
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
    target = BUILT_IN.get(name.lower()) or _plugins().get(name.lower())
    if target is None:
        raise unknown_name("method", name, method_names())
    try:
        return pkgutil.resolve_name(target)
    except MicrosummError:
        raise
    except (ImportError, AttributeError, SyntaxError) as error:
        raise MicrosummError(f"Cannot load the method {name}: {error}") from error


def create_method(name: str, options: Mapping[str, Any] | None = None) -> "Method":
    """A method with its options checked. Values may be strings, as typed after `--set`."""
    return method_class(name).configure(options or {})

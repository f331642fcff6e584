"""Turn thousands or millions of short posts about an event into the few dozen to read."""

import pkgutil
from typing import TYPE_CHECKING, Any

from microsumm.errors import InputError, MicrosummError, MissingExtraError, OptionError

if TYPE_CHECKING:
    from microsumm.bench.comparison import compare as compare
    from microsumm.bench.evaluate import evaluate as evaluate
    from microsumm.bench.train import train as train
    from microsumm.brief_report import Brief as Brief
    from microsumm.embed.post_distance import word_movers_distance as word_movers_distance
    from microsumm.live.watcher import watch as watch
    from microsumm.methods import Method as Method
    from microsumm.pipeline.api import brief as brief
    from microsumm.pipeline.api import places as places
    from microsumm.pipeline.api import prepare as prepare
    from microsumm.pipeline.api import summarize as summarize
    from microsumm.pipeline.api import themes as themes
    from microsumm.pipeline.prepared import Prepared as Prepared
    from microsumm.place_report import Places as Places
    from microsumm.summary import Summary as Summary
    from microsumm.theme_report import Theme as Theme
    from microsumm.theme_report import Themes as Themes
    from microsumm.types import Figure as Figure
    from microsumm.types import Place as Place
    from microsumm.types import Post as Post

# Loaded on first use, so that `microsumm --help` does not wait for the numeric libraries.
_MODULES = {
    "brief": "pipeline.api",
    "Brief": "brief_report",
    "summarize": "pipeline.api",
    "themes": "pipeline.api",
    "places": "pipeline.api",
    "Places": "place_report",
    "Place": "types",
    "prepare": "pipeline.api",
    "Prepared": "pipeline.prepared",
    "Summary": "summary",
    "Themes": "theme_report",
    "Theme": "theme_report",
    "Post": "types",
    "Figure": "types",
    "Method": "methods",
    "evaluate": "bench.evaluate",
    "train": "bench.train",
    "compare": "bench.comparison",
    "word_movers_distance": "embed.post_distance",
    "watch": "live.watcher",
}

__all__ = ["InputError", "MicrosummError", "MissingExtraError", "OptionError"]
__all__ += _MODULES


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'microsumm' has no attribute {name!r}")
    return pkgutil.resolve_name(f"microsumm.{_MODULES[name]}:{name}")


def __dir__() -> list[str]:
    return sorted(__all__)

"""What the digest has learned, as plain data."""

from functools import cache
from importlib.resources import files

import msgspec

MODEL_FILE = files("microsumm") / "data" / "digest-model.json"
KINDS = ("affected", "damage", "advice", "help", "news", "sympathy", "chatter", "unrelated")
INFORMATIVE = slice(0, 5)
"""The kinds of post that tell a reader something."""
REPORTS = [KINDS.index(kind) for kind in ("affected", "damage", "news")]


class Classifier(msgspec.Struct, frozen=True, eq=False):
    """Multinomial logistic regression. Each list has a weight for each of `KINDS`."""

    bias: list[float]
    cues: dict[str, list[float]]
    terms: dict[str, list[float]]


class Weights(msgspec.Struct, frozen=True):
    """How likely a person is to pick a post, and what that makes its words worth.

    The defaults are plain expected coverage, with nothing learned.
    """

    traits: dict[str, float] = msgspec.field(default_factory=lambda: {"words": 1, "copies": 1})
    rarity: float = 0.0
    """From 0 to 1, how far common wording is brought down toward rare wording."""
    term: float = 0.2
    """The worth of a single term, where a pair is worth 1."""
    weak: float = 1.0
    """The worth of wording with a word such as "get" or "really"."""


GENERAL = Weights(weak=0.3)
"""For other topics than disasters. Opinions are full of weak words, as reports are not."""


class Model(msgspec.Struct, frozen=True, eq=False):
    languages: list[str]
    """Those that `with_terms` has seen enough of."""
    with_terms: Classifier
    cues_alone: Classifier
    relevance: dict[str, float] = {}
    """Logistic regression on the signs that a post is about the event."""
    weights: Weights = Weights()
    """For disasters."""
    weights_without: dict[str, Weights] = {}
    """The same, fitted without the named event."""
    credit: list[str] = []

    def without(self, event: str) -> "Model":
        return msgspec.structs.replace(self, weights=self.weights_without.get(event, self.weights))


@cache
def bundled_model() -> Model:
    return msgspec.json.decode(MODEL_FILE.read_bytes(), type=Model)

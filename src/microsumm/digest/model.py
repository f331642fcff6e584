"""What the digest has learned, as plain data."""

from functools import cache
from importlib.resources import files

import msgspec

KINDS = ("affected", "damage", "advice", "help", "news", "sympathy", "chatter", "unrelated")
INFORMATIVE = slice(0, 5)
"""The kinds of post that tell a reader something."""


class Classifier(msgspec.Struct, frozen=True, eq=False):
    """Multinomial logistic regression. Each list has a weight for each of `KINDS`."""

    bias: list[float]
    cues: dict[str, list[float]]
    terms: dict[str, list[float]]


class Weights(msgspec.Struct, frozen=True):
    """How likely a person is to pick a post, and what that makes its words worth.

    The defaults are plain expected coverage, with nothing learned.
    """

    traits: dict[str, float] = msgspec.field(default_factory=lambda: {"length": 1, "copies": 1})
    rarity: float = 0.0
    """From 0 to 1, how far rare wording is raised toward common wording."""
    scale: float = 0.0
    """The logarithm of a factor on all expected counts."""
    term: float = 0.1
    """The worth of a single term, where a pair is worth 1."""
    weak: float = 0.3
    """The worth of wording with a word such as "get" or "really"."""


class Model(msgspec.Struct, frozen=True, eq=False):
    credit: list[str]
    languages: list[str]
    """Those that `with_terms` has seen enough of."""
    with_terms: Classifier
    cues_alone: Classifier
    weights: dict[str, Weights]
    """For disasters, by goal."""
    weights_without: dict[str, dict[str, Weights]]
    """The same, tuned without the named event."""

    def without(self, event: str) -> "Model":
        return msgspec.structs.replace(self, weights=self.weights_without.get(event, self.weights))


@cache
def bundled_model() -> Model:
    content = files("microsumm").joinpath("data/digest-model.json").read_bytes()
    return msgspec.json.decode(content, type=Model)

"""What the digest has learned, as plain data."""

from functools import cache
from importlib.resources import files

import msgspec

from microsumm.methods.training import TrainingEvent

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
    languages: list[str]
    """Those in which it has seen enough posts that inform and posts that do not."""


class Model(msgspec.Struct, frozen=True, eq=False):
    classifier: Classifier
    weights: dict[str, float] = {}
    """Of the features that make a person pick a post about a disaster for a summary."""
    events: list[TrainingEvent] = []
    """Those whose reference summaries the weights were fitted to."""
    weights_without: dict[str, dict[str, float]] = {}
    """The weights, fitted without the named event."""
    credit: list[str] = []

    def without(self, event: str) -> "Model":
        return msgspec.structs.replace(self, weights=self.weights_without.get(event, self.weights))


@cache
def bundled_model() -> Model:
    return msgspec.json.decode(MODEL_FILE.read_bytes(), type=Model)

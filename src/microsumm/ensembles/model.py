"""What the supervised ensembles learn, as versioned JSON."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np

from microsumm.ensembles.features import TEXT_FEATURES
from microsumm.ensembles.trees import Tree, features_used
from microsumm.errors import InputError
from microsumm.methods.training import TrainingEvent
from microsumm.types import Floats

FORMAT, VERSION = "microsumm ensemble", 1


class _Header(msgspec.Struct, frozen=True):
    format: str
    version: int


class Model(_Header, frozen=True, omit_defaults=True):
    method: str
    base: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]
    weights: tuple[float, ...]
    """Each base method's mean ROUGE-2 recall on the training events."""
    events: tuple[TrainingEvent, ...]
    ranker: Literal["rankboost", "forest", "mart"] | None = None
    features: Literal["text", "base"] | None = None
    trees: tuple[Tree, ...] = ()

    def __post_init__(self) -> None:
        width = len(TEXT_FEATURES if self.features == "text" else self.base)
        if len(self.weights) != len(self.base):
            raise ValueError("it needs a weight for each base method")
        if not all(0 <= feature < width for feature in features_used(self.trees)):
            raise ValueError("a tree uses a feature that does not exist")

    def weights_of(self, base: Sequence[str]) -> Floats:
        known = dict(zip(self.base, self.weights, strict=True))
        return np.array([known.get(name, np.mean(self.weights)) for name in base])

    def encode(self) -> bytes:
        return msgspec.json.encode(self) + b"\n"


def is_model(path: Path) -> bool:
    try:
        return (
            path.is_file() and msgspec.json.decode(path.read_bytes(), type=_Header).format == FORMAT
        )
    except ValueError:
        return False


def read_model(path: Path) -> Model:
    try:
        data = path.read_bytes()
        header = msgspec.json.decode(data, type=_Header)
        if (header.format, header.version) == (FORMAT, VERSION):
            return msgspec.json.decode(data, type=Model)
    except OSError as error:
        raise InputError(f"Cannot read the model {path}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is no model from `microsumm train`: {error}.") from None
    raise InputError(
        f"{path} is version {header.version} of {header.format!r}, and this microsumm reads "
        f"version {VERSION} of {FORMAT!r}. Upgrade microsumm, or train the model again."
    )

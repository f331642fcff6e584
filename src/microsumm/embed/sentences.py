"""Vectors for the meaning of posts, from a model that the user names or brings."""

from os import PathLike, fspath
from typing import Any, Protocol, TypeAlias

import numpy as np
import polars as pl

from microsumm.embed.hub import sentence_encoder
from microsumm.errors import OptionError
from microsumm.progress import track
from microsumm.text.clean import LINK, REPOST_PREFIX, unescape
from microsumm.types import Floats

# Enough posts to fill a model's batches, and few enough that progress shows.
_CHUNK = 1_000


class Encoder(Protocol):
    """Any sentence model, such as one of sentence-transformers or model2vec."""

    def encode(self, texts: list[str], /) -> Any:
        """A vector for each text."""


EncoderLike: TypeAlias = Encoder | str | PathLike[str]
"""An encoder, or the name on the Hugging Face hub or the folder of an ONNX model."""


def load_encoder(encoder: EncoderLike) -> Encoder:
    if isinstance(encoder, str | PathLike):
        return sentence_encoder(fspath(encoder))
    if not callable(getattr(encoder, "encode", None)):
        raise OptionError(
            "An encoder is a model's name, its folder or an object with encode(), "
            f"not {type(encoder).__name__}."
        )
    return encoder


def sentence_vectors(texts: pl.Series, encoder: EncoderLike) -> Floats:
    """A row of length one for each text, read without its links and repost prefix."""
    model = load_encoder(encoder)
    plain = unescape(texts).str.replace_all(f"{REPOST_PREFIX}|{LINK}", " ").str.strip_chars()
    starts = track(range(0, len(plain), _CHUNK), "Encoding posts")
    vectors = np.concatenate([_encode(model, plain.slice(s, _CHUNK).to_list()) for s in starts])
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def _encode(model: Encoder, texts: list[str]) -> Floats:
    vectors = np.asarray(model.encode(texts), dtype=np.float32)
    if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
        raise OptionError(
            f"The encoder has to give a vector of finite numbers for each text. For {len(texts)} "
            f"texts it gave an array of shape {vectors.shape}."
        )
    return vectors

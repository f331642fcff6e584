"""Pretrained models, by their name on the Hugging Face hub or from a folder. None needs torch."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from microsumm.errors import InputError, require
from microsumm.progress import report
from microsumm.types import Floats

WORD_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
SENTENCE_MODEL = "Xenova/all-MiniLM-L6-v2"
"""The same model, exported to ONNX."""

# BERT and its relatives; model2vec; sentence-transformers' static models.
_TABLES = ("word_embeddings.weight", "embeddings", "embedding.weight")
_MOST_PIECES = 256


def _model_file(model: str, name: str) -> str:
    folder = Path(model).expanduser()
    if folder.is_dir():
        if not (folder / name).is_file():
            raise InputError(f"The model folder {folder} has no {name}.")
        return str(folder / name)
    download = require("huggingface_hub", "hub").hf_hub_download
    report(f"Fetching {model}")
    try:
        path = download(model, name)
    except (OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise InputError(f"Cannot fetch {name} of {model} from the hub: {reason}") from error
    report(f"Fetching {model}", 1, 1)
    return path


def _load(model: str, name: str, loader: Any) -> Any:
    path = _model_file(model, name)
    try:
        return loader(path)
    except Exception as error:  # These libraries' errors have no narrower base.
        raise InputError(f"Cannot read {name} of {model}: {error}") from error


def _tokenizer(model: str) -> Any:
    tokenizers = require("tokenizers", "hub")
    tokenizer = _load(model, "tokenizer.json", tokenizers.Tokenizer.from_file)
    tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(_MOST_PIECES)
    return tokenizer.compile()


def hub_word_vectors(model: str, words: Sequence[str]) -> Floats:
    """The mean of each word's pieces in the model's input table; zeros where it has none."""
    safe_open = require("safetensors", "hub").safe_open

    def read_table(path: str) -> Floats:
        with safe_open(path, "numpy") as tensors:
            names = [name for name in tensors.keys() if name.endswith(_TABLES)]  # noqa: SIM118
            if not names:
                raise ValueError("it has no table of word embeddings")
            return tensors.get_tensor(names[0])

    table, tokenizer = _load(model, "model.safetensors", read_table), _tokenizer(model)
    special = tokenizer.added_tokens
    vectors = np.zeros((len(words), table.shape[1]), dtype=np.float32)
    for row, encoded in enumerate(tokenizer.encode_batch(list(words), add_special_tokens=False)):
        if pieces := [piece for piece in encoded.ids if piece not in special]:
            vectors[row] = table[pieces].mean(axis=0)
    return vectors


class SentenceEncoder:
    """A sentence transformer in ONNX form, with mean pooling."""

    def __init__(self, model: str) -> None:
        runtime = require("onnxruntime", "hub")
        self._tokenizer = _tokenizer(model)
        self._session = _load(
            model,
            "onnx/model.onnx",
            lambda path: runtime.InferenceSession(path, providers=["CPUExecutionProvider"]),
        )

    def __call__(self, text: str) -> Floats:
        """A vector of length one. Alone in its batch, a text gets the same one every time."""
        encoded = self._tokenizer.encode(text)
        inputs = {
            "input_ids": encoded.ids,
            "attention_mask": encoded.attention_mask,
            "token_type_ids": encoded.type_ids,
        }
        feed = {i.name: np.array([inputs[i.name]], np.int64) for i in self._session.get_inputs()}
        vector = self._session.run(None, feed)[0][0].mean(axis=0)
        return vector / np.linalg.norm(vector)


sentence_encoder = lru_cache(maxsize=1)(SentenceEncoder)

"""Pretrained models, by their name on the Hugging Face hub or from a folder. None needs torch."""

from collections import defaultdict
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
# Larger batches are no faster on a CPU, and need more memory.
_BATCH = 32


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
    """A sentence transformer in ONNX form. Its token vectors are averaged, unless it pools them."""

    def __init__(self, model: str) -> None:
        runtime = require("onnxruntime", "hub")
        self._tokenizer = _tokenizer(model)
        # The hub keeps exports in a subfolder; an export of one's own lies beside its tokenizer.
        exported = (Path(model).expanduser() / "model.onnx").is_file()
        options = runtime.SessionOptions()
        # Idle threads that spin take the cores from all else, and save little.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = _load(
            model,
            "model.onnx" if exported else "onnx/model.onnx",
            lambda path: runtime.InferenceSession(
                path, options, providers=["CPUExecutionProvider"]
            ),
        )

    def encode(self, texts: Sequence[str]) -> Floats:
        """A vector of length one for each text. Batches are of one length, so none is padded."""
        by_length: dict[int, dict[int, list[int]]] = defaultdict(dict)
        for row, encoded in enumerate(self._tokenizer.encode_batch(list(texts))):
            by_length[len(encoded.ids)][row] = encoded.ids
        batches = [
            list(pieces.items())[start : start + _BATCH]
            for pieces in by_length.values()
            for start in range(0, len(pieces), _BATCH)
        ]
        vectors = np.concatenate([self._pooled([ids for _, ids in batch]) for batch in batches])
        vectors = vectors[np.argsort([row for batch in batches for row, _ in batch])]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def _pooled(self, pieces: list[list[int]]) -> Floats:
        ids = np.array(pieces, dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        outputs = [output.name for output in self._session.get_outputs()]
        wanted = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
        feed = {given.name: inputs[given.name] for given in self._session.get_inputs()}
        (vectors,) = self._session.run([wanted], feed)
        return vectors.mean(axis=1) if vectors.ndim == 3 else vectors


sentence_encoder = lru_cache(maxsize=1)(SentenceEncoder)

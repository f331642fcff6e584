"""Read the vectors of some words from a word2vec, GloVe or fastText file.

Published files run to gigabytes and posts use a sliver of their words, so the file is streamed
and only those words are kept. gensim's loader would hold them all.
"""

import codecs
import gzip
import struct
from collections.abc import Iterator, Sequence
from io import BufferedIOBase
from itertools import chain
from pathlib import Path

import numpy as np

from microsumm.errors import InputError, require
from microsumm.progress import report
from microsumm.types import Floats

_GZIP = b"\x1f\x8b"
_FASTTEXT = struct.pack("<i", 793712314)
_LONGEST_LINE = 1 << 20
_REPORT_EVERY = 50_000


def read_vectors(path: Path, words: Sequence[str]) -> Floats:
    """A row for each lower-case word: its vector, else that of its first spelling in another
    case, else zeros."""
    with path.open("rb") as raw:
        file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP) else raw
        try:
            if file.peek(4).startswith(_FASTTEXT):
                model = require("gensim.models.fasttext", "evolve").load_facebook_vectors(path)
                vectors = np.array([model[w] for w in words]).reshape(-1, model.vector_size)
            else:
                vectors = _gather(file, words, f"Reading {path.name}")
        except (ValueError, EOFError, AssertionError, struct.error, gzip.BadGzipFile) as error:
            raise InputError(
                f"{path} is cut short or is no word2vec, GloVe or fastText file. Unpack a zip "
                "archive first, and save a gensim model with wv.save_word2vec_format."
            ) from error
    if not np.isfinite(vectors).all():
        raise InputError(f"{path} holds vectors that are not finite numbers.")
    return vectors


def _gather(file: BufferedIOBase, words: Sequence[str], label: str) -> Floats:
    dimensions, binary, records = _records(file)
    row_of = {word: row for row, word in enumerate(words)}
    vectors, exact = np.zeros((len(words), dimensions)), set()
    for number, (spelling, values) in enumerate(records):
        if number % _REPORT_EVERY == 0:
            report(label)
        word = spelling.decode(errors="replace")
        row = row_of.get(word.lower())
        if row is None or row in exact or (word not in row_of and vectors[row].any()):
            continue
        vector = np.frombuffer(values, "<f4") if binary else _numbers(values)
        # Some GloVe entries have spaces in them: "at name@domain.com" is not "at".
        if len(vector) != dimensions and (binary or len(values.split()) <= dimensions):
            raise ValueError("a vector of another length")
        if len(vector) == dimensions:
            vectors[row] = vector
            exact |= {row} if word in row_of else set()
    report(label, 1, 1)
    return vectors


def _records(file: BufferedIOBase) -> tuple[int, bool, Iterator[tuple[bytes, bytes]]]:
    """The vectors' length, whether they are binary, and each word with its unparsed vector."""
    line = file.readline(_LONGEST_LINE).removeprefix(codecs.BOM_UTF8)
    header = line.split()
    if len(header) == 2 and all(map(bytes.isdigit, header)):
        count, dimensions = map(int, header)
        start, line = file.tell(), file.readline(_LONGEST_LINE)
        if not 0 < dimensions < _LONGEST_LINE // 100:
            raise ValueError("no header")
        if len(_numbers(_word_and_rest(line)[1])) != dimensions:
            file.seek(start)
            return dimensions, True, (_binary_record(file, dimensions) for _ in range(count))
    dimensions = len(_numbers(_word_and_rest(line)[1]))
    if not dimensions:
        raise ValueError("no vector")
    return dimensions, False, map(_word_and_rest, chain([line], file))


def _word_and_rest(line: bytes) -> tuple[bytes, bytes]:
    word, rest, *_ = *line.split(None, 1), b"", b""
    return word, rest


def _numbers(text: bytes) -> Floats:
    """Empty unless the text is all numbers."""
    try:
        return np.array(text.split(), dtype=float)
    except ValueError:
        return np.empty(0)


def _binary_record(file: BufferedIOBase, dimensions: int) -> tuple[bytes, bytes]:
    word = b""
    while (byte := file.read(1)) != b" ":
        if not byte or len(word) > _LONGEST_LINE // 100:
            raise EOFError
        word += byte
    return word.lstrip(b"\n"), file.read(4 * dimensions)

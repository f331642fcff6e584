"""How a model knows the events that it was trained on."""

import heapq
import zlib

import msgspec

from microsumm.corpus import Corpus
from microsumm.text.clean import LINK, fold

# Enough that a tenth of an event's posts are still likely to hold three of them.
_MARKS = 32
_MARKS_THAT_MATCH = 3


class TrainingEvent(msgspec.Struct, frozen=True):
    name: str
    marks: tuple[int, ...]
    """Checksums of a few posts, by which the event is known under any name or format."""

    @classmethod
    def of(cls, name: str, corpus: Corpus) -> "TrainingEvent":
        return cls(name, tuple(heapq.nsmallest(_MARKS, corpus.derived(_checksums))))

    def is_in(self, corpus: Corpus) -> bool:
        found = len(corpus.derived(_checksums).intersection(self.marks))
        return found >= max(1, min(_MARKS_THAT_MATCH, len(self.marks)))


def _checksums(corpus: Corpus) -> set[int]:
    letters = fold(corpus.texts).str.replace_all(rf"{LINK}|\W", "")
    return {zlib.crc32(text.encode()) for text in letters if text}

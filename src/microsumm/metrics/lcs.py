"""Longest common subsequences with many sentences at once, a bit for each of their words."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress

_MIRRORED_BYTES = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class PackedSentences:
    """Sentences side by side in one integer, each after a guard bit that stops carries."""

    def __init__(self, sentences: Iterable[Sequence[str]]) -> None:
        self._places: dict[str, int] = {}
        self._is_word: list[bool] = []
        self._guards = ends = 0
        for sentence in sentences:
            self._guards |= (bit := 1 << len(self._is_word))
            for word in sentence:
                bit <<= 1
                self._places[word] = self._places.get(word, 0) | bit
            self._is_word += [False, *[True] * len(sentence)]
            ends |= bit
        self._bytes = len(self._is_word) // 8 + 1
        self._body = ((1 << len(self._is_word)) - 1) ^ self._guards
        self._mirrored_ends = self._mirror(ends)

    def union_lcs(self, others: Iterable[Sequence[str]]) -> Iterator[bool]:
        """For each word here, whether it is in its sentence's subsequence with any of `others`."""
        marks = 0
        for other in others:
            marks |= self._mirrored_marks(other)
        bits = f"{marks:0{8 * self._bytes}b}"
        return map("1".__eq__, compress(bits, self._is_word))

    def _mirrored_marks(self, other: Sequence[str]) -> int:
        # Forwards, Hyyrö's recurrence: a zero in `flat` is a word at which the length grows.
        columns, flat = [], self._body
        for word in other:
            matches = self._places.get(word, 0)
            taken = flat & matches
            flat = ((flat + taken) | (flat - taken)) & self._body
            columns.append((matches, matches | (flat ^ self._body) | self._guards))
        # Backwards, with ROUGE's choice among equally long subsequences: each sentence's cursor
        # slides to the nearest match or growth. Mirrored, one subtraction slides them all.
        marks, cursors = 0, self._mirrored_ends
        for matches, stops in reversed(columns):
            stops = self._mirror(stops)
            cursors = stops & ~(stops - cursors)
            if matches:
                hits = cursors & self._mirror(matches)
                marks |= hits
                cursors = (cursors ^ hits) | (hits << 1)
        return marks

    def _mirror(self, bits: int) -> int:
        return int.from_bytes(bits.to_bytes(self._bytes, "little").translate(_MIRRORED_BYTES))

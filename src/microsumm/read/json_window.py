"""A window onto JSON text of any size."""

import codecs
import json
import re
from collections.abc import Iterable
from typing import Any

import msgspec

from microsumm.errors import InputError
from microsumm.read import limits

FAILED = object()

_DECODE = json.JSONDecoder(strict=False).raw_decode
_GAP = re.compile(r"(?:[\s,;\ufeff\x1e]+|//.*|```\w*)*+")
_KEY = re.compile(r'"([^"\\]*)"\s*:\s*')
_OPENING = re.compile(r'\{\s*"[^"\\]*"')
_RUN_CHARACTERS = 2**20


class Window:
    def __init__(self, blocks: Iterable[bytes], name: str) -> None:
        self._blocks, self._name = codecs.iterdecode(blocks, "utf-8", "replace"), name
        self.text, self.at = "", 0
        self.ended = False
        """The window reaches the end of the input."""
        self.decoded = 0
        """Characters that `value` has consumed."""
        self._line, self._counted = 1, 0
        self._slow_until = 0

    def peek(self, *, move: bool = True) -> str:
        """The next character that matters. `move` lets the window move, so that it reaches a
        whole record's length ahead; earlier positions are then void."""
        while True:
            if move and not self.ended and len(self.text) - self.at < limits.RECORD_BYTES:
                self._move()
            gap = _GAP.match(self.text, self.at)
            if not gap or gap.end() == self.at:
                return self.text[self.at : self.at + 1]
            self.at = gap.end()

    def _move(self) -> None:
        self.line()
        self._slow_until -= self.at
        parts, size = [self.text[self.at :]], len(self.text) - self.at
        self.text = ""
        while size < limits.RECORD_BYTES * 1.25 and not self.ended:
            parts.append(next(self._blocks, ""))
            size, self.ended = size + len(parts[-1]), not parts[-1]
        self.text, self.at, self._counted = "".join(parts), 0, 0

    def line(self) -> int:
        if self.at > self._counted:
            self._line += self.text.count("\n", self._counted, self.at)
            self._counted = self.at
        return self._line

    def key(self) -> str | None:
        if found := _KEY.match(self.text, self.at):
            self.at = found.end()
        return found[1] if found else None

    def value(self) -> Any:
        """`FAILED`, with nothing consumed, for one that is broken or larger than the window."""
        try:
            value, end = _DECODE(self.text, self.at)
        except ValueError:
            return FAILED
        except RecursionError:
            raise self.refusal("is nested too deeply") from None
        self.decoded += end - self.at
        self.at = end
        return value

    def objects(self) -> list[Any]:
        """A long run of an array's objects in one quick step, or none where that fails."""
        if self.at < self._slow_until or not (opening := _OPENING.match(self.text, self.at)):
            return []
        end = self.text.rfind(opening[0], self.at + 1, self.at + _RUN_CHARACTERS)
        try:
            # If the end is not really between two of the array's objects, this is no JSON.
            run = self.text[self.at : max(end, self.at)].rstrip().removesuffix(",")
            objects = msgspec.json.decode(f"[{run}]")
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            objects = []
        if objects:
            self.decoded += end - self.at
            self.at = end
        else:
            self._slow_until = self.at + _RUN_CHARACTERS
        return objects

    def refusal(self, problem: str) -> InputError:
        return InputError(f"{self._name} {problem} (line {self.line():,}).")

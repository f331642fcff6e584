"""A JSON document of any size, read through a window, so that damage costs only what it touches.

A value that fits the window and is whole goes to the decoder in one piece. Only arrays at the
top, and envelopes that are too large or damaged, are walked here.
"""

import codecs
import json
import re
from collections.abc import Callable, Iterable
from typing import Any

from microsumm.errors import InputError
from microsumm.io import envelopes, limits
from microsumm.io.records import Records, Skip
from microsumm.io.values import Values

_DECODE = json.JSONDecoder(strict=False).raw_decode
_GAP = re.compile(r"(?:[\s,;\ufeff]+|//.*|```\w*)*+")
_KEY = re.compile(r'"([^"\\]*)"\s*:\s*')
_FIRST_KEY = re.compile(r'\{\s*("[^"\\\n]{0,200}")')
_BATCH_CHARACTERS = 2**22
_DEEPEST_ENVELOPE = 20
_FAILED = object()

Sink = Callable[[Any], None]


class JsonDocument:
    def __init__(self, blocks: Iterable[bytes], records: Records) -> None:
        records.formats["JSON"] = None
        self._blocks = codecs.iterdecode(blocks, "utf-8", "replace")
        self._records, self._values = records, Values(records)
        self._text, self._at, self._line, self._counted = "", 0, 1, 0
        self._unflushed = self._faults = 0
        self._ended = self._cut = False

    def read(self, change: Callable[[Any], Any] = lambda value: value) -> None:
        self._sequence(lambda value: self._values.add(change(value)), 0)
        self._values.flush()

    def _next(self) -> str:
        """The next character that matters, with a whole record's length after it in the window."""
        while True:
            if not self._ended and len(self._text) - self._at < limits.RECORD_BYTES:
                self._line_here()
                parts, size = [self._text[self._at :]], len(self._text) - self._at
                while size < limits.RECORD_BYTES * 1.25 and not self._ended:
                    parts.append(next(self._blocks, ""))
                    size, self._ended = size + len(parts[-1]), not parts[-1]
                self._text, self._at, self._counted = "".join(parts), 0, 0
            gap = _GAP.match(self._text, self._at)
            if not gap or gap.end() == self._at:
                return self._text[self._at : self._at + 1]
            self._at = gap.end()

    def _line_here(self) -> int:
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line

    def _whole(self) -> Any:
        if self._unflushed > _BATCH_CHARACTERS:
            self._values.flush()
            self._unflushed = 0
        try:
            value, end = _DECODE(self._text, self._at)
        except ValueError:
            return _FAILED
        except RecursionError:
            raise self._refusal("is nested too deeply") from None
        self._unflushed += end - self._at
        self._at = end
        return value

    def _sequence(self, sink: Sink, depth: int, lost: Callable[[], None] = lambda: None) -> None:
        """The values of an array, or of the whole file at depth 0."""
        last: Any = None
        while first := self._next():
            if first == "]":
                self._at += 1
                if depth:
                    return
            elif first == "[" and depth == 0:
                self._at += 1
                self._sequence(sink, 1)
            elif (value := self._whole()) is not _FAILED:
                sink(last := value)
            elif not (first == "{" and self._envelope(sink, depth + 1)):
                self._skip_broken(last, lost)
        if depth and not self._cut:
            self._cut = True
            self._records.say(f"cut off at line {self._line_here():,}; read what comes before.")

    def _envelope(self, sink: Sink, depth: int) -> bool:
        """Walk an object up to its records. If it shows none, nothing is consumed."""
        start, fields, entered = self._at, dict[str, Any](), False
        self._at += 1
        while depth < _DEEPEST_ENVELOPE:
            if entered:
                self._next()
            elif gap := _GAP.match(self._text, self._at):
                self._at = gap.end()
            if not (key := _KEY.match(self._text, self._at)):
                break
            name, self._at = key[1], key.end()
            if (value := self._whole()) is not _FAILED:
                fields[name] = value
            elif (
                name in envelopes.KEYS
                and "text" not in fields
                and self._part(name, fields, sink, depth)
            ):
                entered = True
            else:
                break
        held = any(isinstance(fields.get(key), list | dict) for key in envelopes.KEYS)
        if not (entered or (held and depth == 1)):
            self._at = start
            return False
        if held:
            sink(fields)
        if self._text.startswith("}", self._at):
            self._at += 1
        elif not self._cut:
            self._skip_broken(None, lambda: None, like=start if not entered else None)
        return True

    def _part(self, name: str, fields: dict[str, Any], sink: Sink, depth: int) -> bool:
        about = {key: value for key, value in fields.items() if not isinstance(value, list | dict)}
        first = self._text[self._at : self._at + 1]
        if first == "{":
            return self._envelope(lambda value: sink(about | {name: value}), depth + 1)
        if first != "[":
            return False
        self._at += 1
        if name == "data":
            # A page of X needs the context that follows its posts.
            self._sequence(fields.setdefault(name, []).append, depth + 1)
        else:
            self._sequence(lambda value: sink(about | {name: [value]}), depth + 1, about.clear)
        return True

    def _skip_broken(self, last: Any, lost: Callable[[], None], like: int | None = None) -> None:
        """Go on at the next record that starts as this one, or the one before it, does."""
        self._values.reject(Skip.BROKEN, self._line_here())
        self._faults += 1
        if self._faults > limits.BROKEN_IN_DOCUMENT:
            raise self._refusal(f"has over {limits.BROKEN_IN_DOCUMENT:,} broken records")
        start, keys = self._at, set(last) if isinstance(last, dict) else set()
        own = _FIRST_KEY.match(self._text, start if like is None else like)
        firsts = [json.dumps(key, ensure_ascii=False) for key in list(last)[:1]] if keys else []
        firsts += [own[1]] if own else []
        pattern = rf"(?:[,\n][ \t]*)(?=\{{\s*(?:{'|'.join(map(re.escape, firsts))}))"
        for found in re.compile(pattern).finditer(self._text, start + 1):
            try:
                candidate = _DECODE(self._text, found.end())[0]
            except (ValueError, RecursionError):
                self._faults += 1
                if self._faults > limits.BROKEN_IN_DOCUMENT:
                    break
                self._at = found.end()
                self._values.reject(Skip.BROKEN, self._line_here())
                continue
            if len(keys & candidate.keys()) * 2 >= len(keys):
                self._at = found.end()
                # The record may belong to another chat, which may be private.
                if self._text.find('"messages"', start, self._at) >= 0:
                    lost()
                return
        if not self._ended:
            raise self._refusal(
                f"has a record that is broken or over {limits.RECORD_BYTES >> 20} MiB"
            )
        self._at, self._cut = len(self._text), True

    def _refusal(self, problem: str) -> InputError:
        return InputError(f"{self._records.name} {problem} (line {self._line_here():,}).")

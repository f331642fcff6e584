"""JSON Lines, and JSON documents of any size. Damage costs only the records that it touches.

msgspec decodes what is sound, and Python's parser what only it takes, such as NaN and half an
emoji. Streaming parsers stop for good at either, so arrays and envelopes that are too large or
too damaged to decode in one piece are stepped into here.
"""

import ast
import codecs
import json
import re
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import chain
from typing import Any, NoReturn

import msgspec

from microsumm.errors import InputError
from microsumm.read import envelopes, limits
from microsumm.read.nested import Values
from microsumm.read.platforms.record import Item
from microsumm.read.records import Records, Skip

Runs = Iterator[list[Any]]

_DECODE_LINES = msgspec.json.Decoder().decode_lines
_FAULTS = (msgspec.DecodeError, UnicodeError, RecursionError)
_DECODE_LENIENTLY = json.JSONDecoder(strict=False).raw_decode
_GAP = re.compile(r"(?:[\s,;\ufeff\x1e\0]+|//.*|```\w*)*+")
_KEY = re.compile(r'"([^"\\]*)"\s*:\s*')
_OPENING = re.compile(r'\{\s*"([^"\\]*)"')
_START = re.compile(
    r"""(?:\s|```\w*\n|//.*\n)*+
    (?: \{\s* (?: "[^"\n]*"\s*: | \} )
      | \[\s* (?: \{\s*["}] | \[\s*[\[{"] | \]\s*$ | "(?:[^"\\\n]|\\.)*+"\s*(?:,|\]\s*$) )
    )""",
    re.VERBOSE,
)
_LINES_SAMPLED = 60
_RUN_CHARACTERS = 2**20
_BATCH_CHARACTERS = 2**22
_DEEPEST_ENVELOPE = 8


def is_json(head: str) -> bool:
    return bool(_START.match(head))


def is_json_lines(head: str, name: str) -> bool:
    """Lines that each hold an object; the first may be the end of one that was cut off."""
    lines = [line.rstrip() for line in head.split("\n")[:_LINES_SAMPLED] if line.strip()]
    declared = bool(re.search(r"\.(?:jsonl|ndjson)\b", name, re.IGNORECASE))
    if declared and lines and all(line[0] == line[-1] == '"' for line in lines):
        return True
    if len(lines) < 2 or lines[0].lstrip().startswith("["):
        return False
    opened = [line for line in lines if line.startswith(('{"', "{'"))]
    enough = declared or len(opened) * 2 >= len(lines)
    return enough and any(line.endswith("}") for line in opened)


class JsonLines:
    def __init__(self, records: Records) -> None:
        records.formats["JSON Lines"] = None
        self._values = Values(records)

    def parse(self, data: bytes, first_line: int, *, final: bool) -> int:
        try:
            sound = _DECODE_LINES(data)
        except _FAULTS:
            sound = []
            for number, line in enumerate(data.split(b"\n"), first_line):
                try:
                    sound += _DECODE_LINES(line)
                except _FAULTS:
                    self._values.extend(sound)
                    sound = self._odd_line(line.decode(errors="replace"), number)
        self._values.extend(sound)
        self._values.flush()
        return 0

    def _odd_line(self, line: str, number: int) -> list[Any]:
        line, at, values = re.sub(r",\s*\}\s*$", "}", line), 0, []
        try:
            if line.startswith("{'"):
                # Scripts that collect posts often print Python's dicts in place of JSON.
                return [ast.literal_eval(line)]
            while (gap := _GAP.match(line, at)) and gap.end() < len(line):
                value, at = _DECODE_LENIENTLY(line, gap.end())
                values.append(value)
        except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError) as error:
            too_deep = isinstance(error, RecursionError)
            self._values.reject(Skip.TOO_DEEP if too_deep else Skip.BROKEN, number)
            return []
        return values


class _Text:
    """A document's text, from the place that is being read to a whole record's length ahead."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks = codecs.iterdecode(blocks, "utf-8", "replace")
        self.text, self.at, self.ended = "", 0, False
        self.passed = 0
        """Characters before `text`."""
        self._line, self._counted, self._no_run_before = 1, 0, 0

    def peek(self, *, move: bool = True) -> str:
        """The next character that matters. After a `move`, earlier places are void."""
        while True:
            if move and not self.ended and len(self.text) - self.at < limits.RECORD_BYTES:
                self.line()
                parts, self.text = [self.text[self.at :]], ""
                while sum(map(len, parts)) < limits.RECORD_BYTES * 1.25 and not self.ended:
                    parts.append(next(self._blocks, ""))
                    self.ended = not parts[-1]
                self.passed += self.at
                self.text, self.at, self._counted = "".join(parts), 0, 0
            gap = _GAP.match(self.text, self.at)
            if not gap or gap.end() == self.at:
                return self.text[self.at : self.at + 1]
            self.at = gap.end()

    def value(self) -> list[Any]:
        """The next value alone; or none, with nothing consumed, if it is broken or too large."""
        try:
            value, self.at = _DECODE_LENIENTLY(self.text, self.at)
        except ValueError:
            return []
        return [value]

    def run(self) -> list[Any]:
        """Many of an array's objects in one quick step, or none where that fails."""
        text, at = self.text, self.at
        if self.passed + at < self._no_run_before or not (opening := _OPENING.match(text, at)):
            return []
        end = max(text.rfind(opening[0], at + 1, at + _RUN_CHARACTERS), at)
        try:
            # If the end is not really between two of the array's objects, this is no JSON.
            objects = msgspec.json.decode(f"[{text[at:end].rstrip().removesuffix(',')}]")
        except _FAULTS:
            objects = []
        self.at, self._no_run_before = (
            (end, 0) if objects else (at, self.passed + at + _RUN_CHARACTERS)
        )
        return objects

    def line(self) -> int:
        self._line += self.text.count("\n", self._counted, self.at)
        self._counted = max(self.at, self._counted)
        return self._line


class Document:
    def __init__(self, blocks: Iterable[bytes], records: Records) -> None:
        records.formats["JSON"] = None
        self._source, self._records, self._values = _Text(blocks), records, Values(records)
        self._faults = 0

    def read(self, change: Callable[[Any], Any] | None = None) -> None:
        source, flushed = self._source, 0
        try:
            for values in self._top():
                self._values.extend(list(map(change, values)) if change else values)
                if source.passed + source.at - flushed > _BATCH_CHARACTERS:
                    self._values.flush()
                    flushed = source.passed + source.at
        except RecursionError:
            raise self._refusal("is nested too deeply") from None
        except EOFError as stop:
            self._records.say(f"{stop}; read what comes before.")
        self._values.flush()

    def _top(self) -> Runs:
        source = self._source
        while first := source.peek():
            if first == "]":
                source.at += 1
            elif first == "[":
                yield from self._array(0)
            elif first == "{" and (value := source.value()):
                yield value
            elif not (yield from self._envelope(0)):
                self._skip_broken(re.compile(r"\n(?=[\[{])"), [])

    def _array(self, depth: int) -> Runs:
        source, last = self._source, None
        source.at += 1
        while (first := source.peek()) != "]":
            if not first:
                raise EOFError(f"cut off at line {source.line():,}")
            if values := source.run() or source.value():
                last = values[-1]
                yield values
            elif not (yield from self._envelope(depth + 1)):
                self._skip_broken(*self._likeness(last))
        source.at += 1

    def _envelope(self, depth: int) -> Generator[list[Any], None, bool]:
        """Step into an object for its records. If it shows none, nothing is consumed."""
        source, fields, entered = self._source, dict[str, Any](), False
        start = source.at
        if source.text[start] != "{" or depth > _DEEPEST_ENVELOPE:
            return False
        source.at += 1
        while source.peek(move=entered) and (key := _KEY.match(source.text, source.at)):
            source.at, name = key.end(), key[1]
            if value := source.value():
                fields[name] = value[0]
            elif not envelopes.has_text(fields) and (yield from self._field(name, fields, depth)):
                entered = True
            else:
                break
        held = any(isinstance(fields.get(key), list | dict) for key in envelopes.KEYS)
        if not (entered or (held and depth == 0 and not envelopes.has_text(fields))):
            source.at = start
            return False
        if held:
            yield [fields]
        if source.peek() != "}":
            # Out of their place, further records could lose the sign that they are private.
            self._give_up(source.line())
        source.at += 1
        return True

    def _field(self, name: str, fields: Item, depth: int) -> Generator[list[Any], None, bool]:
        """The records in it, in runs, each inside its own copy of the envelope."""
        source, known = self._source, name in envelopes.KEYS
        about = {key: value for key, value in fields.items() if key not in envelopes.KEYS}
        start = source.text[source.at : source.at + 100]
        rows = depth == 0 and "id" not in fields and re.match(r"\[\s*\{", start)
        if not (rows or (known and start.startswith(("[", "{")))):
            return False
        if start[0] == "{":
            before = source.text, source.at
            yield from ([about | {name: inner}] for (inner,) in self._envelope(depth + 1))
            return source.text is not before[0] or source.at != before[1]
        if name != "data":
            yield from ([about | {name: values}] for values in self._array(depth))
            return True
        # A page of X needs the context that follows its posts.
        fields[name] = []
        try:
            fields[name].extend(chain.from_iterable(self._array(depth)))
        except EOFError:
            yield [fields]
            raise
        return True

    def _skip_broken(self, starts: re.Pattern[str], keys: list[str]) -> None:
        """Go on at the next of these `starts` where a record has most of these `keys`."""
        source, start, line = self._source, self._source.at, self._source.line()
        self._values.reject(Skip.BROKEN, line)
        self._faults += 1
        if self._faults > limits.BROKEN_IN_DOCUMENT:
            raise self._refusal(f"has over {limits.BROKEN_IN_DOCUMENT:,} broken records")
        for found in starts.finditer(source.text, start + 1):
            source.at = found.end()
            candidate, source.at = source.value() if keys else [], found.end()
            if not candidate or len(candidate[0].keys() & keys) * 2 > len(keys):
                # Past the start of another chat, the record may be a private one.
                if source.text.find('"messages"', start, source.at) < 0:
                    return
                break
        self._give_up(line)

    def _likeness(self, last: Any) -> tuple[re.Pattern[str], list[str]]:
        """Where a record like this one, or like the `last` good one, may start; and its keys."""
        text, at = self._source.text, self._source.at
        plain_start = re.match(r"\{[^\[{]*", text[at : at + 2000])
        own = re.findall(r'"([\w$@ .-]+)"\s*:', plain_start[0]) if plain_start else []
        keys = list(last) if isinstance(last, dict) else own
        first = "|".join(re.escape(key) for key in keys[:1] + own[:1])
        start = rf'(?=\{{\s*"(?:{first})")'
        if own and (indent := re.search(r"\n[ \t]*\Z", text[max(at - 100, 0) : at])):
            return re.compile(indent[0] + start), []
        return re.compile(rf",\s{{0,100}}{start}"), keys

    def _give_up(self, line: int) -> NoReturn:
        if self._source.ended:
            raise EOFError(f"cut off or unreadable from line {line:,} on")
        size = limits.RECORD_BYTES >> 20
        raise self._refusal(f"has a record that is broken, or over the limit of {size} MiB")

    def _refusal(self, problem: str) -> InputError:
        return InputError(f"{self._records.name} {problem} (line {self._source.line():,}).")

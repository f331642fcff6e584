"""A JSON document of any size, in which damage costs only the records that it touches.

A value that is whole and fits the window goes to the decoder in one piece. Only arrays at the
top, and envelopes that are too large or damaged, are walked here.
"""

import re
from collections.abc import Callable, Iterable
from typing import Any

from microsumm.read import envelopes, limits
from microsumm.read.json_window import FAILED, Window
from microsumm.read.platforms.record import Item
from microsumm.read.records import Records, Skip
from microsumm.read.values import Values

_KEYS = re.compile(r'"([\w$@ .-]+)"\s*:')
_OBJECTS = re.compile(r"\[\s*\{")
_BATCH_CHARACTERS = 2**22
_DEEPEST_ENVELOPE = 8

Sink = Callable[[Any], None]


class JsonDocument:
    def __init__(self, blocks: Iterable[bytes], records: Records) -> None:
        records.formats["JSON"] = None
        self._window, self._records = Window(blocks, records.name), records
        self._values = Values(records)
        self._faults = 0
        self._given_up = False

    def read(self, change: Callable[[Any], Any] = lambda value: value) -> None:
        def sink(*values: Any) -> None:
            self._values.extend(list(map(change, values)))
            if window.decoded > _BATCH_CHARACTERS:
                self._values.flush()
                window.decoded = 0

        window, in_array, seen_array, last = self._window, False, False, None
        while first := window.peek():
            if first == "]" or (first == "[" and not in_array):
                window.at += 1
                in_array, seen_array = first == "[", True
            elif in_array and (objects := window.objects()):
                sink(*objects)
                last = objects[-1]
            elif (first in "[{" or in_array) and (value := window.value()) is not FAILED:
                sink(last := value)
            elif not (first == "{" and self._envelope(sink, 0)):
                self._skip_broken(last, own_line=not seen_array)
                in_array = seen_array
        if in_array:
            self._cut_off()
        self._values.flush()

    def _envelope(self, sink: Sink, depth: int) -> bool:
        """Walk an object for the records in it. If it shows none, nothing is consumed."""
        window, fields, entered = self._window, Item(), False
        start = window.at
        window.at += 1
        while depth < _DEEPEST_ENVELOPE and window.peek(move=entered) and (name := window.key()):
            if (value := window.value()) is not FAILED:
                fields[name] = value
            elif not envelopes.has_text(fields) and self._part(name, fields, sink, depth):
                entered = True
            else:
                break
        held = any(isinstance(fields.get(key), list | dict) for key in envelopes.KEYS)
        if not (entered or (held and depth == 0 and not envelopes.has_text(fields))):
            window.at = start
            return False
        if held:
            sink(fields)
        if window.text.startswith("}", window.at):
            window.at += 1
        elif window.at >= len(window.text):
            self._cut_off()
        else:
            # Out of their place, records could lose the sign that they are private.
            self._skip_broken(None, own_line=True, give_up=depth > 0)
        return True

    def _part(self, name: str, fields: Item, sink: Sink, depth: int) -> bool:
        """Its records go to the sink in runs, each inside its own copy of the envelope."""
        window, known = self._window, name in envelopes.KEYS
        about = {key: value for key, value in fields.items() if not isinstance(value, list | dict)}
        if known and window.text.startswith("{", window.at):
            return self._envelope(lambda value: sink(about | {name: value}), depth + 1)
        rows = depth == 0 and "id" not in fields and _OBJECTS.match(window.text, window.at)
        if not (rows or (known and window.text.startswith("[", window.at))):
            return False
        window.at += 1
        if name == "data":
            # A page of X needs the context that follows its posts.
            self._array(fields.setdefault(name, []).extend, depth, about)
        else:
            self._array(lambda values: sink(about | {name: values}), depth, about)
        return True

    def _array(self, sink: Callable[[list[Any]], None], depth: int, about: Item) -> None:
        window, last = self._window, None
        while first := window.peek():
            start = window.at
            if first == "]":
                window.at += 1
                return
            if objects := window.objects():
                sink(objects)
                last = objects[-1]
            elif (value := window.value()) is not FAILED:
                sink([last := value])
            elif not (first == "{" and self._envelope(lambda part: sink([part]), depth + 1)):
                self._skip_broken(last)
                # The next record may then be of another chat, which may be private.
                if window.text.find('"messages"', start, window.at) >= 0:
                    about.clear()

    def _skip_broken(self, last: Any, *, own_line: bool = False, give_up: bool = False) -> None:
        """Go on at the next record that looks like this one, or like the `last` good one."""
        window = self._window
        self._reject()
        line, (starts, keys) = window.line(), self._likeness(last, own_line=own_line)
        for found in () if give_up else starts.finditer(window.text, window.at + 1):
            window.at = found.end()
            if not keys:
                return
            candidate, window.at = window.value(), found.end()
            if candidate is FAILED or len(candidate.keys() & keys) * 2 > len(keys):
                return
        if not window.ended:
            size = limits.RECORD_BYTES >> 20
            raise window.refusal(f"has a record that is broken, or over the limit of {size} MiB")
        window.at, self._given_up = len(window.text), True
        self._records.say(f"cut off or unreadable from line {line:,} on; read what comes before.")

    def _likeness(self, last: Any, *, own_line: bool) -> tuple[re.Pattern[str], list[str]]:
        """Where a record may start, and keys to check where indentation does not tell."""
        text, at = self._window.text, self._window.at
        if own_line:
            return re.compile(r"\n(?=[\[{])"), []
        plain_start = re.match(r"\{[^\[{]*", text[at : at + 2000])
        own = _KEYS.findall(plain_start[0]) if plain_start else []
        keys = list(last) if isinstance(last, dict) else own
        first = "|".join(re.escape(key) for key in keys[:1] + own[:1])
        start = rf'(?=\{{\s*"(?:{first})")'
        if own and (indent := re.search(r"\n[ \t]*\Z", text[max(at - 100, 0) : at])):
            return re.compile(indent[0] + start), []
        return re.compile(rf",\s{{0,100}}{start}"), keys

    def _reject(self) -> None:
        self._values.reject(Skip.BROKEN, self._window.line())
        self._faults += 1
        if self._faults > limits.BROKEN_IN_DOCUMENT:
            raise self._window.refusal(f"has over {limits.BROKEN_IN_DOCUMENT:,} broken records")

    def _cut_off(self) -> None:
        if not self._given_up:
            self._given_up = True
            self._records.say(f"cut off at line {self._window.line():,}; read what comes before.")

"""JSON Lines."""

import ast
import json
import re
from typing import Any

import msgspec

from microsumm.read.records import Records, Skip
from microsumm.read.values import Values

_QUICK = msgspec.json.Decoder()
_FAULTS = (msgspec.DecodeError, UnicodeError, RecursionError)
# Python's own parser also takes NaN and half an emoji, which real files hold.
_LENIENT = json.JSONDecoder(strict=False)
_GAP = re.compile(r"(?:[\s,\ufeff\x1e\0]+|//.*|```\w*)*+")


class JsonLines:
    def __init__(self, records: Records) -> None:
        records.formats["JSON Lines"] = None
        self._values = Values(records)

    def parse(self, data: bytes, first_line: int, *, final: bool) -> int:
        try:
            sound = _QUICK.decode_lines(data)
        except _FAULTS:
            sound = []
            for number, line in enumerate(data.split(b"\n"), first_line):
                try:
                    sound += _QUICK.decode_lines(line)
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
                value, at = _LENIENT.raw_decode(line, gap.end())
                values.append(value)
        except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError) as error:
            too_deep = isinstance(error, RecursionError)
            self._values.reject(Skip.TOO_DEEP if too_deep else Skip.BROKEN, number)
            return []
        return values

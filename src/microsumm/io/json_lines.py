"""JSON Lines."""

import json

import msgspec

from microsumm.io.records import Records, Skip
from microsumm.io.values import Values

_DECODER = msgspec.json.Decoder()


class JsonLines:
    def __init__(self, records: Records) -> None:
        records.formats["JSON Lines"] = None
        self._values = Values(records)

    def parse(self, data: bytes, first_line: int, *, final: bool) -> int:
        try:
            self._values.extend(_DECODER.decode_lines(data))
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            for number, line in enumerate(data.split(b"\n"), first_line):
                self._line(line, number)
        self._values.flush()
        return 0

    def _line(self, line: bytes, number: int) -> None:
        # Python's own parser also takes NaN and half an emoji, which real files hold.
        if text := line.decode(errors="replace").strip("\ufeff\x1e\0, \t"):
            try:
                self._values.add(json.loads(text, strict=False), number)
            except ValueError:
                self._values.reject(Skip.BROKEN, number)
            except RecursionError:
                self._values.reject(Skip.TOO_DEEP, number)

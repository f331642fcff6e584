"""Bytes to text."""

import codecs
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from microsumm.errors import InputError
from microsumm.read.files import open_input

_ASCII = bytes(range(128))
# From the first line that is not ASCII.
_SAMPLE = re.compile(rb"(?:[^\n]*+\n){100}")
_SAMPLE_BYTES = 2**16
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1a\x1c-\x1f]")


class Decoder:
    """Turns bytes into UTF-8, piece by piece, in the same way wherever the pieces end."""

    def __init__(self, encoding: str | None = None) -> None:
        self.encoding = encoding
        self.guessed = False
        """The bytes are no Unicode, so the encoding may be another than the one found."""
        self.held = b""
        """What waits for enough lines to tell its encoding from."""
        self._state: tuple[bytes, int] | None = None

    def feed(self, data: bytes, *, final: bool = False) -> bytes:
        data, self.held = self.held + data, b""
        if self.encoding is None and not data.isascii():
            start = data.rfind(b"\n", 0, len(data) - len(data.lstrip(_ASCII))) + 1
            sample = _SAMPLE.match(data, start, start + _SAMPLE_BYTES)
            if not (sample or final or len(data) >= start + _SAMPLE_BYTES):
                self.held = data
                return b""
            self.encoding = _encoding_of(sample[0] if sample else data[start:][:_SAMPLE_BYTES])
            self.guessed = not self.encoding.lower().startswith("utf")
        if self.encoding in (None, "utf-8"):
            return data
        codec = codecs.getincrementaldecoder(self.encoding)("replace")
        codec.setstate(self._state or codec.getstate())
        try:
            text, self._state = codec.decode(data), codec.getstate()
        except UnicodeError as error:
            raise InputError(f"Cannot read the input as {self.encoding}: {error}.") from None
        return text.encode(errors="replace")

    def decode(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        yield from filter(None, map(self.feed, blocks))
        yield self.feed(b"", final=True)

    def drop_unended_line(self) -> None:
        end = max(self.held.rfind(b"\n"), self.held.rfind(b"\r")) + 1
        # In UTF-16 and UTF-32, zeros complete a line end.
        self.held = self.held[: len(self.held) - len(self.held[end:].lstrip(b"\0"))]

    def drop_partial(self) -> None:
        """Forget a character of which only the start was fed."""
        self._state = self._state and (b"", self._state[1])

    def raw_size(self, unused: bytes) -> int:
        """How many of the bytes that were fed lie in or after this end of the output."""
        if not (self._state and self.encoding):
            return len(unused) + len(self.held)
        encoded = unused.decode().encode(self.encoding, "replace")
        return len(encoded) - len("".encode(self.encoding)) + len(self._state[0])


def _encoding_of(sample: bytes) -> str:
    # chardet rules UTF-8 out for one damaged byte, which must spoil only its own post.
    text = sample.decode(errors="replace")
    if text.count("\ufffd") * 2 < len(text) - len(text.encode("ascii", "ignore")):
        return "utf-8"
    import chardet

    return chardet.detect(sample, prefer_superset=True)["encoding"] or "utf-8"


def is_binary(decoded: bytes) -> bool:
    head = decoded[:4096]
    return len(_CONTROL.findall(head)) > 1 + len(head) // 25


def read_text(path: Path, encoding: str | None = None) -> str:
    """`encoding` is for a file that is no Unicode, so that one option suits a mix of files."""
    with open_input(Path(path)) as file:
        data, decoder = file.read(), Decoder()
    decoded = decoder.feed(data, final=True)
    if encoding and decoder.guessed:
        decoded = Decoder(encoding).feed(data)
    if is_binary(decoded):
        raise InputError(f"{path} is not a text file.")
    return decoded.decode("utf-8-sig", "replace")

"""Bytes to text."""

import codecs
import re
from pathlib import Path

from microsumm.errors import InputError
from microsumm.read.files import open_input

_SAMPLE_BYTES = 2**16
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1a\x1c-\x1f]")


class Decoder:
    """Turns bytes into UTF-8, piece by piece."""

    def __init__(self, encoding: str | None = None) -> None:
        self.encoding = encoding
        self.guessed = False
        """The bytes are no Unicode, so the encoding may be another than the one found."""
        self._codec: codecs.IncrementalDecoder | None = None

    def feed(self, data: bytes) -> bytes:
        if self.encoding is None and not data.isascii():
            start = data.rfind(b"\n", 0, len(data) - len(data.lstrip(bytes(range(128))))) + 1
            self.encoding = _encoding_of(data[start : start + _SAMPLE_BYTES])
            self.guessed = not self.encoding.lower().startswith("utf")
        if self.encoding in (None, "utf-8"):
            return data
        self._codec = self._codec or codecs.getincrementaldecoder(self.encoding)("replace")
        try:
            return self._codec.decode(data).encode(errors="replace")
        except UnicodeError as error:
            raise InputError(f"Cannot read the input as {self.encoding}: {error}.") from None

    def drop_partial(self) -> None:
        """Forget a character of which only the start was fed."""
        if self._codec:
            self._codec.setstate((b"", self._codec.getstate()[1]))

    def raw_size(self, unused: bytes) -> int:
        """How many of the bytes that were fed lie in or after this end of the output."""
        if not (self._codec and self.encoding):
            return len(unused)
        encoded = unused.decode().encode(self.encoding, "replace")
        return len(encoded) - len("".encode(self.encoding)) + len(self._codec.getstate()[0])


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
    decoded = decoder.feed(data)
    if encoding and decoder.guessed:
        decoded = Decoder(encoding).feed(data)
    if is_binary(decoded):
        raise InputError(f"{path} is not a text file.")
    return decoded.decode("utf-8-sig", "replace")

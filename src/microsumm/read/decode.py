"""Bytes to text."""

import codecs
import re
from pathlib import Path

from microsumm.errors import InputError
from microsumm.read.files import open_input

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
"""By preference: what is valid UTF-8 is hardly ever anything else."""
# From the first byte that is not ASCII to the next place where no character is cut in two.
# Short, so that a damaged byte further on spoils only its own post.
_SAMPLE = re.compile(
    rb"(?=[\x80-\xff])(?:(?:..){1,256}?[\0-\x7f]{2}|.{1,512}?[\0-\x7f]|)", re.DOTALL
)
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1a\x1c-\x1f]")


class Decoder:
    """Turns bytes into UTF-8, piece by piece."""

    def __init__(self, encoding: str | None = None) -> None:
        self.encoding = encoding
        self.doubtful = False
        """The bytes are no Unicode, so the encoding may be another than the one found."""
        self._codec: codecs.IncrementalDecoder | None = None

    def feed(self, data: bytes) -> bytes:
        if self.encoding is None and not data.isascii():
            from charset_normalizer import from_bytes

            sample = _SAMPLE.search(data + b"\n\n" if data.endswith(b"\n") else data)
            found = from_bytes(sample[0] if sample else b"", threshold=99, cp_isolation=_ENCODINGS)
            self.encoding = min((f.encoding for f in found), key=_ENCODINGS.index, default="utf_8")
            self.doubtful = not found or self.encoding == "cp1252"
        if self.encoding in (None, "utf_8"):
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


def is_binary(decoded: bytes) -> bool:
    head = decoded[:4096]
    return len(_CONTROL.findall(head)) > 1 + len(head) // 25


def read_text(path: Path, encoding: str | None = None) -> str:
    """`encoding` is for a file that is no Unicode, so that one option suits a mix of files."""
    with open_input(Path(path)) as file:
        data, decoder = file.read(), Decoder()
    decoded = decoder.feed(data)
    if encoding and decoder.doubtful:
        decoded = Decoder(encoding).feed(data)
    if is_binary(decoded):
        raise InputError(f"{path} is not a text file.")
    return decoded.decode("utf-8-sig", "replace")

"""Open a file, and the compression and archives around what it holds."""

import importlib
import io
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import IO, Any

from microsumm.errors import InputError
from microsumm.progress import report
from microsumm.read import limits
from microsumm.read.files import STANDARD_INPUT, open_input

BLOCK_BYTES = 2**22

_HEAD_BYTES = 1024
_PIECE_BYTES = 2**16
_READ_AHEAD_BYTES = 2**18
"""What a decompressor may have taken but not yet unpacked."""
_COMPRESSED = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<zstd>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
    rb"|(?P<bz2>BZh\d1AY&SY)|(?P<lzma>\xfd7zXZ\0)"
)
# Reddit's dumps are compressed with a window of 2 GiB.
_LARGEST_ZSTD_WINDOW = 31


@dataclass
class Meter:
    """Bytes taken from one file, and bytes that unpacking has made of them."""

    name: str
    size: int | None
    taken: int = 0
    made: int = 0

    @property
    def suspicious(self) -> bool:
        return self.made > max(self.taken - _READ_AHEAD_BYTES, 0) * limits.EXPANSION

    def check(self, more: int = 0) -> None:
        if self.made + more > max(limits.FREE_EXPANSION_BYTES, self.taken * limits.EXPANSION):
            raise InputError(
                f"{self.name} unpacks to over {limits.EXPANSION} times its size, which no real "
                "export does. If you trust it, unpack it first."
            )


class Stream(io.RawIOBase):
    """Bytes whose start can be looked at, and that end early where unpacking meets damage."""

    def __init__(
        self,
        name: str,
        file: Any,
        meter: Meter,
        outer: "Stream | None" = None,
        path: Path | None = None,
    ) -> None:
        self.name, self.meter, self._file, self._outer, self._path = name, meter, file, outer, path
        self.depth: int = outer.depth + 1 if outer else 0
        if self.depth > limits.WRAPPINGS:
            raise InputError(f"{name} is packed more than {limits.WRAPPINGS} levels deep.")
        self._damaged = False
        self.head = b""
        while len(self.head) < _HEAD_BYTES and (piece := self._piece(_HEAD_BYTES)):
            self.head += piece
        self._ahead = self.head

    @property
    def damaged(self) -> bool:
        return self._damaged or bool(self._outer and self._outer.damaged)

    def _piece(self, size: int = _PIECE_BYTES) -> bytes:
        if self._outer is None:
            piece = self._file.read(size)
            self.meter.taken += len(piece)
            return piece
        try:
            piece = b"" if self._damaged else self._file.read1(_PIECE_BYTES)
        except InputError:
            raise
        except Exception:  # Each decompressor has error classes of its own.
            self._damaged, piece = True, b""
        self.meter.made += len(piece)
        self.meter.check()
        return piece

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        ahead = memoryview(self._ahead or self._piece())
        size = min(len(buffer), len(ahead))
        buffer[:size], self._ahead = ahead[:size], ahead[size:]  # type: ignore[assignment]
        return size

    def blocks(self) -> Iterator[bytes]:
        """Held back while the file looks like a bomb, since parsing multiplies the memory."""
        pieces, size, meter = [], 0, self.meter
        for piece in chain([bytes(self._ahead)], iter(lambda: self._piece(BLOCK_BYTES), b"")):
            pieces.append(piece)
            size += len(piece)
            if size >= BLOCK_BYTES and not meter.suspicious:
                report(f"Reading {meter.name}", min(meter.taken, meter.size or 0), meter.size)
                yield from _blocks_of(pieces)
                pieces, size = [], 0
        yield from _blocks_of(pieces)

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """For formats that are not read from front to back."""
        if self._path:
            self.meter.taken = self.meter.size or 0
            yield self._path
            return
        with tempfile.TemporaryDirectory(prefix="microsumm-") as folder:
            path = Path(folder) / "content"
            with path.open("wb") as copy:
                shutil.copyfileobj(self, copy)
            yield path


def _blocks_of(pieces: list[bytes]) -> Iterator[bytes]:
    start = size = 0
    for end, piece in enumerate(pieces, 1):
        size += len(piece)
        if size >= BLOCK_BYTES or (size and end == len(pieces)):
            yield b"".join(pieces[start:end])
            start, size = end, 0


@contextmanager
def opened(source: Path | IO[bytes]) -> Iterator[Stream]:
    name, regular = name_of(source), None
    if isinstance(source, Path) and source != STANDARD_INPUT and source.is_file():
        regular = source
    meter = Meter(name, regular.stat().st_size if regular else None)
    with open_input(source) if isinstance(source, Path) else nullcontext(source) as file:
        yield Stream(name, file, meter, path=regular)
    if meter.taken >= BLOCK_BYTES or meter.made >= BLOCK_BYTES:
        report(f"Reading {name}", 1, 1)


def name_of(source: Path | IO[bytes]) -> str:
    if isinstance(source, Path):
        return "standard input" if source == STANDARD_INPUT else str(source)
    return str(getattr(source, "name", "The input"))


def decompressed(stream: Stream) -> Stream:
    while found := _COMPRESSED.match(stream.head):
        stream = Stream(stream.name, _decompressor(found.lastgroup, stream), stream.meter, stream)
    return stream


def zstd_module() -> ModuleType:
    built_in = sys.version_info >= (3, 14)
    return importlib.import_module("compression.zstd" if built_in else "backports.zstd")


def _decompressor(kind: str | None, stream: Any) -> IO[bytes]:
    if kind != "zstd":
        return importlib.import_module(str(kind)).open(io.BufferedReader(stream))
    zstd = zstd_module()
    window = {zstd.DecompressionParameter.window_log_max: _LARGEST_ZSTD_WINDOW}
    return zstd.open(io.BufferedReader(stream), options=window)

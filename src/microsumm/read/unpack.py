"""Open a file, and the compression and archives around what it holds, without extracting."""

import importlib
import io
import re
import shutil
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import Any

from microsumm.errors import InputError
from microsumm.progress import report
from microsumm.read import limits

BLOCK_BYTES = 2**22

_HEAD_BYTES = 1024
_PIECE_BYTES = 2**16
"""Unpacked at a time, and so the most that damage can take with it from before itself."""
_READ_AHEAD_BYTES = 2**18
"""What a decompressor may have taken but not yet unpacked."""
_COMPRESSED = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<zstd>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
    rb"|(?P<bz2>BZh\d1AY&SY)|(?P<lzma>\xfd7zXZ\0)"
)
# Reddit's dumps are compressed with a window of 2 GiB.
_LARGEST_ZSTD_WINDOW = 31


class Stream(io.RawIOBase):
    """Bytes whose start can be looked at, and that end early where unpacking meets damage."""

    def __init__(
        self, name: str, file: Any, outer: "Stream | None" = None, path: Path | None = None
    ) -> None:
        self.name, self._file, self._outer, self._path = name, file, outer, path
        self._root: Stream = outer._root if outer else self
        self._depth: int = outer._depth + 1 if outer else 0
        if self._depth > limits.WRAPPINGS:
            raise InputError(f"{name} is packed more than {limits.WRAPPINGS} levels deep.")
        self._size = path.stat().st_size if path else None
        # The root counts the bytes taken from its file, and those unpacked from them.
        self._taken = self._unpacked = 0
        self.damaged = False
        self.head = b""
        while len(self.head) < _HEAD_BYTES and (piece := self._piece(_HEAD_BYTES)):
            self.head += piece
        self._ahead = memoryview(self.head)

    def _piece(self, size: int = _PIECE_BYTES) -> bytes:
        if self._outer is None:
            piece = self._file.read(size)
            self._taken += len(piece)
            return piece
        try:
            piece = b"" if self.damaged else self._file.read1(_PIECE_BYTES)
        except InputError:
            raise
        except Exception:  # Each decompressor has error classes of its own.
            self.damaged, piece = True, b""
        self.damaged |= self._outer.damaged and not piece
        self._root._unpacked += len(piece)
        self.check_size()
        return piece

    def check_size(self, more: int = 0) -> None:
        """Refuse a file that unpacks to too much, with `more` bytes that are still to come."""
        root = self._root
        if root._unpacked + more > max(limits.FREE_EXPANSION_BYTES, root._taken * limits.EXPANSION):
            raise InputError(
                f"{root.name} unpacks to over {limits.EXPANSION} times its size, which no real "
                "export does. If you trust it, unpack it first."
            )

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        ahead = self._ahead or memoryview(self._piece())
        size = min(len(buffer), len(ahead))
        buffer[:size], self._ahead = ahead[:size], ahead[size:]
        return size

    def blocks(self) -> Iterator[bytes]:
        root, held, pieces = self._root, [], [bytes(self._ahead)]
        while piece := self._piece(BLOCK_BYTES):
            pieces.append(piece)
            if sum(map(len, pieces)) >= BLOCK_BYTES:
                held.append(b"".join(pieces))
                pieces = []
            # Held back while the file looks like a bomb, since parsing multiplies the memory.
            if (
                held
                and root._unpacked <= max(root._taken - _READ_AHEAD_BYTES, 0) * limits.EXPANSION
            ):
                report(f"Reading {root.name}", min(root._taken, root._size or 0), root._size)
                yield from held
                held = []
        yield from filter(None, [*held, b"".join(pieces)])
        if max(root._taken, root._unpacked) >= BLOCK_BYTES:
            report(f"Reading {root.name}", 1, 1)

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """For formats that are not read from front to back."""
        if self._path:
            self._taken = self._size or 0
            yield self._path
            return
        with tempfile.TemporaryDirectory(prefix="microsumm-") as folder:
            path = Path(folder) / "content"
            with path.open("wb") as copy:
                shutil.copyfileobj(self, copy)
            yield path


def decompressed(stream: Stream) -> Stream:
    while found := _COMPRESSED.match(stream.head):
        if found.lastgroup == "zstd":
            window = {zstd_module().DecompressionParameter.window_log_max: _LARGEST_ZSTD_WINDOW}
            file = zstd_module().open(io.BufferedReader(stream), options=window)
        else:
            file = importlib.import_module(str(found.lastgroup)).open(io.BufferedReader(stream))
        stream = Stream(stream.name, file, stream)
    return stream


def zstd_module() -> ModuleType:
    built_in = sys.version_info >= (3, 14)
    return importlib.import_module("compression.zstd" if built_in else "backports.zstd")


@dataclass(frozen=True)
class Archive:
    stream: Stream
    members: dict[PurePosixPath, Any]
    _open: Callable[[Any], Any]

    def open(self, name: PurePosixPath) -> Stream:
        try:
            file = self._open(self.members[name])
        except (RuntimeError, ValueError, OSError, OverflowError) as error:
            raise zipfile.BadZipFile from error
        return Stream(f"{self.stream.name}/{name}", file, self.stream)


@contextmanager
def open_archive(kind: str, path: Path, stream: Stream) -> Iterator[Archive]:
    members: dict[PurePosixPath, Any] = {}
    try:
        if kind == "zip":
            with zipfile.ZipFile(path) as zipped:
                files = (file for file in zipped.infolist() if not file.filename.endswith("/"))
                members = {PurePosixPath(file.filename.replace("\\", "/")): file for file in files}
                yield Archive(stream, members, zipped.open)
        else:
            with tarfile.open(path, "r:") as tarred:
                # The files before a cut can still be read.
                with suppress(tarfile.ReadError):
                    members.update((PurePosixPath(m.name), m) for m in tarred if m.isfile())
                yield Archive(stream, members, tarred.extractfile)
    except (zipfile.BadZipFile, tarfile.TarError, NotImplementedError, UnicodeError):
        raise InputError(
            f"{stream.name} is a {kind} file that is cut off, damaged or locked with a password."
        ) from None

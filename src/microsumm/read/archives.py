"""The files inside a zip or a tar file. Nothing is ever extracted under its own name."""

import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from microsumm.errors import InputError
from microsumm.read.unpack import Stream


@dataclass(frozen=True)
class Archive:
    stream: Stream
    sizes: dict[PurePosixPath, int]
    _open: Callable[[PurePosixPath], Any]

    def open(self, name: PurePosixPath) -> Stream:
        outer = self.stream
        return Stream(f"{outer.name}/{name}", self._open(name), outer.meter, outer)

    def read(self, name: PurePosixPath) -> bytes:
        """Nothing for a file that is not there."""
        return self.open(name).readall() if name in self.sizes else b""


@contextmanager
def open_zip(path: Path, stream: Stream) -> Iterator[Archive]:
    def guarded(step: Callable[..., Any], what: Any) -> Any:
        try:
            return step(what)
        except (zipfile.BadZipFile, RuntimeError, ValueError, OSError, OverflowError):
            raise InputError(
                f"{stream.name} is a zip file that is cut off, damaged or locked with a password."
            ) from None

    with guarded(zipfile.ZipFile, path) as archive:
        files = (member for member in archive.infolist() if not member.filename.endswith("/"))
        members = {PurePosixPath(member.filename.replace("\\", "/")): member for member in files}
        sizes = {name: member.file_size for name, member in members.items()}
        yield Archive(stream, sizes, lambda name: guarded(archive.open, members[name]))


@contextmanager
def open_tar(path: Path, stream: Stream) -> Iterator[Archive]:
    try:
        with tarfile.open(path, "r:") as archive:
            members: dict[PurePosixPath, tarfile.TarInfo] = {}
            # The files before a cut can still be read.
            with suppress(tarfile.ReadError):
                members.update((PurePosixPath(m.name), m) for m in archive if m.isfile())
            sizes = {name: member.size for name, member in members.items()}
            yield Archive(stream, sizes, lambda name: archive.extractfile(members[name]))
    except tarfile.TarError:
        raise InputError(f"{stream.name} is a damaged tar file.") from None

"""A file that grows, and that may be renamed, or copied and emptied, while it is written."""

import hashlib
import io
import os
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
from propcache import cached_property

from microsumm.errors import InputError, OptionError
from microsumm.live.batch import Batch
from microsumm.live.lines import CHUNK, Cursor, Lines
from microsumm.live.outlet import TICK_SECONDS, Outlet
from microsumm.read.options import ReadOptions

_CHECKED_BYTES = 4_096  # Several records, which no other file is likely to share.
_LAST_LINE_SECONDS = 2  # A renamed file that is quiet for so long may lack a last line break.
_RETIRED_SECONDS = 3_600  # A writer that has not used a renamed file for so long has moved on.
_HOLE = bytes(4)  # More zeros in a row than any encoding has.
_NUMBER = r"[._-]\d[\d._T-]*"  # As in posts.csv.1 or posts-2026-03-10.csv.


class _OpenFile:
    def __init__(self, path: Path, cursor: Cursor, options: ReadOptions, name: str) -> None:
        self._file, self.cursor = io.FileIO(path), cursor
        self._options, self._name = options, name
        self.close, self.inode = self._file.close, os.fstat(self._file.fileno()).st_ino
        self.grew, self.finished = time.monotonic(), False

    @property
    def is_intact(self) -> bool:
        return not self.cursor.size or self.cursor.check == self._check(self.cursor.size)

    def more(self, *, final: bool, patient: bool) -> Batch | None:
        """If the end of the file is `final` for now, its last line needs no line break."""
        cursor = self.cursor
        while not cursor.size and self._read(0, len(_HOLE)).startswith(
            b"\0" if cursor.hole else _HOLE
        ):
            zeros = self._read(0, CHUNK)
            cursor.hole += len(zeros) - len(zeros.lstrip(b"\0"))
        data = self._read(cursor.size, CHUNK)
        check, final = self._check(cursor.size + len(data)), final and len(data) < CHUNK
        if not (data or (final and not self.finished)) or not self.is_intact:
            return None
        batch = self._lines.read(data, final=final, patient=patient)
        cursor.check, self.finished = check, final
        self.grew = time.monotonic() if data else self.grew
        return batch

    @cached_property
    def _lines(self) -> Lines:
        cursor = self.cursor
        head, pending = (
            self._read(0, min(cursor.offset, CHUNK)),
            self._read(cursor.offset, cursor.pending),
        )
        return Lines(self._options, self._name, cursor, head, pending)

    def _read(self, offset: int, size: int) -> bytes:
        self._file.seek(self.cursor.hole + offset)
        return self._file.read(size)

    def _check(self, end: int) -> str:
        size = min(end, _CHECKED_BYTES)
        return hashlib.sha256(self._read(0, size) + self._read(end - size, size)).hexdigest()


class GrowingFile:
    def __init__(self, path: Path, store: Path, options: ReadOptions, *, once: bool) -> None:
        if not path.is_file():
            problem = "is a folder" if path.is_dir() else "does not exist"
            raise InputError(f"{path} {problem}. Watch a file, - (a pipe), bluesky or mastodon.")
        if path.resolve() == store.resolve():
            raise OptionError(f"{path} cannot be both the source and the store.")
        self._path, self._store, self._options, self._once = path, store.resolve(), options, once
        stem, suffix = re.escape(path.stem), re.escape(path.suffix)
        self._rotated_name = re.compile(f"{stem}(?:{suffix}{_NUMBER}|{_NUMBER}{suffix})")
        self._feed = f"file {path.absolute().parent.resolve() / path.name}"
        self._files: list[_OpenFile] = []
        """Those that have had the name, oldest first."""
        self._latest = Cursor()

    def run(self, outlet: Outlet, cursors: Mapping[str, Any]) -> None:
        stored = cursors.get(self._feed, [])
        # Release 0.1 followed one file at a time.
        known = msgspec.convert(stored if isinstance(stored, list) else [stored], list[Cursor])
        self._latest = known[-1] if known else Cursor()
        try:
            for cursor in known:
                self._find_again(cursor, outlet)
            self._follow(outlet)
        finally:
            for file in self._files:
                file.close()

    def _follow(self, outlet: Outlet) -> None:
        caught_up = False
        while True:
            self._look_again(outlet)
            if batch := next(filter(None, self._more(patient=caught_up)), None):
                self._send(batch, outlet)
            elif self._once:
                return
            else:
                if not caught_up:
                    outlet.send("caught up")
                caught_up = True
                outlet.sleep(TICK_SECONDS)

    def _more(self, *, patient: bool) -> Iterator[Batch | None]:
        for file in list(self._files):
            idle = 0 if file is self._files[-1] else time.monotonic() - file.grew
            yield file.more(final=self._once or idle > _LAST_LINE_SECONDS, patient=patient)
            if idle > _RETIRED_SECONDS:
                self._files.remove(file)
                file.close()

    def _send(self, batch: Batch, outlet: Outlet) -> None:
        cursors = [msgspec.structs.replace(file.cursor, inode=file.inode) for file in self._files]
        outlet.send(replace(batch, feed=self._feed, cursor=msgspec.to_builtins(cursors)))

    def _look_again(self, outlet: Outlet) -> None:
        """Go after what was overwritten, and open the file that has the name now."""
        for file in [file for file in self._files if not file.is_intact]:
            self._files.remove(file)
            file.close()
            self._find_again(file.cursor, outlet)
        self._open_new(self._path)

    def _open_new(self, path: Path) -> None:
        with suppress(FileNotFoundError):
            if path.stat().st_ino not in [file.inode for file in self._files]:
                self._latest = Cursor(inherited=self._latest.dialect or self._latest.inherited)
                self._files.append(_OpenFile(path, self._latest, self._options, str(self._path)))

    def _find_again(self, cursor: Cursor, outlet: Outlet) -> None:
        """The file may have been renamed, saved anew, or copied and then emptied."""
        beside = self._files_beside()
        rotated = [path for path in beside if self._rotated_name.fullmatch(path.name)]
        paths = [path for path, inode in beside.items() if inode == cursor.inode]
        if cursor is self._latest:
            # A header alone is no proof that another file is a copy.
            paths += [self._path, *(rotated[::-1] if cursor.offset or cursor.unfinished else ())]
        for path in paths:
            with suppress(OSError):
                if (file := _OpenFile(path, cursor, self._options, str(self._path))).is_intact:
                    self._files.append(file)
                    if cursor is self._latest and path in rotated:
                        for later in rotated[rotated.index(path) + 1 :]:
                            self._open_new(later)
                    return
                file.close()
        if cursor is self._latest:
            lost = "was replaced or cut short, and lines that were not yet read from it are lost"
            outlet.say(f"Gap: {self._path.name} {lost}. Reading it from its start.", gap=True)

    def _files_beside(self) -> dict[Path, int]:
        """Their inodes, in the order in which they were last written."""
        found = []
        for path in self._path.resolve().parent.iterdir():
            # Closing a file of the store would drop SQLite's locks on it.
            if path.is_file() and not path.name.startswith(self._store.name):
                with suppress(OSError):
                    found.append((path.stat().st_mtime_ns, path, path.stat().st_ino))
        return {path: inode for _, path, inode in sorted(found)}

"""Recognize a file by its content, and hand it to the reader for that."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO, Any

from microsumm.errors import InputError
from microsumm.io import exports, frames, sniff
from microsumm.io.decode import Decoder, is_binary
from microsumm.io.files import STANDARD_INPUT, is_hidden
from microsumm.io.json_document import JsonDocument
from microsumm.io.options import ReadOptions
from microsumm.io.records import NoPostsError, Records
from microsumm.io.text import HEAD_BYTES, LineReader, plain_line_ends
from microsumm.io.unpack import Stream, decompressed, name_of, opened

Sibling = Callable[[str], bytes]
"""Gives the content of another file of the same folder, or nothing."""
Part = Records | NoPostsError

_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_DOCUMENT = re.compile(r"\s*(?:%PDF-|\{\\rtf|<!doctype html|<html|<\?xml)", re.IGNORECASE)


def read_parts(source: Path | IO[bytes], options: ReadOptions) -> Iterator[Part]:
    """The records of a file, or of each file in an archive."""

    def sibling(name: str) -> bytes:
        beside = source.with_name(name) if isinstance(source, Path) else None
        return (
            beside.read_bytes() if beside and source != STANDARD_INPUT and beside.is_file() else b""
        )

    try:
        with opened(source) as stream:
            yield from _parts(stream, options, sibling)
    except OSError as error:
        raise InputError(f"Cannot read {name_of(source)}: {error.strerror or error}.") from error


def _parts(stream: Stream, options: ReadOptions, sibling: Sibling) -> Iterator[Part]:
    stream = decompressed(stream)
    records = Records(stream.name, options)
    try:
        if stream.head.startswith((b"PK\3\4", b"PK\5\6")):
            yield from _zip(stream, records)
            return
        if stream.head[257:262] == b"ustar":
            yield from _tar(stream, options)
            return
        if stream.head.startswith(_OLD_WORKBOOK):
            with stream.on_disk() as path:
                frames.read_workbook(path, records)
        elif stream.head.startswith((b"PAR1\x15", b"PAR1\x19")):
            with stream.on_disk() as path:
                frames.read_parquet(path, records)
        else:
            _text(stream, records, sibling)
        yield records
    except NoPostsError as error:
        yield error


def _zip(stream: Stream, records: Records) -> Iterator[Part]:
    import zipfile

    try:
        with stream.on_disk() as path, zipfile.ZipFile(path) as archive:
            members = {PurePosixPath(m.filename): m for m in archive.infolist() if not m.is_dir()}
            names = {name.as_posix() for name in members}
            if "[Content_Types].xml" in names or {"mimetype", "content.xml"} <= names:
                stream.meter.check(sum(member.file_size for member in members.values()))
                frames.read_workbook(path, records)
                yield records
                return
            wanted = exports.holding_posts(sorted(n for n in members if not is_hidden(n)))
            stream.meter.check(sum(members[PurePosixPath(name)].file_size for name in wanted))

            def inner(name: Any) -> Stream:
                if members[name].flag_bits & 1:
                    raise InputError(f"{stream.name} has a password. Unpack it first.")
                return Stream(
                    f"{stream.name}/{name}", archive.open(members[name]), stream.meter, stream
                )

            for name in wanted:

                def sibling(other: str, folder: Any = name.parent) -> bytes:
                    return inner(folder / other).readall() if folder / other in members else b""

                yield from _parts(inner(name), records.options, sibling)
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise InputError(f"{stream.name} is a damaged or cut-off zip file: {error}.") from None


def _tar(stream: Stream, options: ReadOptions) -> Iterator[Part]:
    import tarfile

    with stream.on_disk() as path:
        members = {}
        try:
            with tarfile.open(path, "r:") as archive:
                with suppress(tarfile.ReadError):
                    members.update((PurePosixPath(m.name), m) for m in archive if m.isfile())
                for name in exports.holding_posts(sorted(n for n in members if not is_hidden(n))):
                    file = archive.extractfile(members[PurePosixPath(name)])
                    inner = Stream(f"{stream.name}/{name}", file, stream.meter, stream)
                    yield from _parts(inner, options, lambda _: b"")
        except tarfile.TarError:
            raise InputError(f"{stream.name} is a damaged tar file.") from None


def _text(stream: Stream, records: Records, sibling: Sibling) -> None:
    decoder = Decoder(records.options.encoding)
    blocks = map(decoder.feed, stream.blocks())
    first = next(blocks, b"").removeprefix(b"\xef\xbb\xbf")
    head = plain_line_ends(first[:HEAD_BYTES]).decode(errors="replace")
    if is_binary(first):
        raise NoPostsError(f"{records.name} is not text, a table or an archive of posts.")
    if _DOCUMENT.match(head):
        raise NoPostsError(
            f"{records.name} is a document or web page, not posts. Export the posts as JSON or CSV."
        )
    if archived := exports.X_FILE.match(first):
        if (kind := archived[1].decode()) not in exports.X_POST_FILES:
            raise NoPostsError(f"{records.name} holds no public posts, but an X archive's {kind}.")
        document = JsonDocument(chain([first[archived.end() :]], blocks), records)
        records.formats["account archive"] = None
        document.read(exports.x_archive_filler(sibling))
    elif sniff.is_json(head) and not sniff.is_json_lines(head):
        JsonDocument(chain([first], blocks), records).read()
    else:
        reader = LineReader(records)
        for following in blocks:
            reader.feed(first)
            first = following
        if stream.damaged:
            reader.feed(first)
            reader.reject_held()
        else:
            reader.feed(first, final=True)
    if stream.damaged:
        records.say("cut off or damaged inside its compression; read what comes before.")
    if decoder.encoding == "cp1252" and not records.options.encoding:
        records.say("read as Windows-1252; if letters look wrong, name its --encoding.")

"""Recognize a file by its content, and hand it to the reader for that."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING

from microsumm.errors import InputError
from microsumm.read import exports, frames, sniff
from microsumm.read.decode import Decoder, is_binary
from microsumm.read.files import STANDARD_INPUT, is_hidden
from microsumm.read.found import Found
from microsumm.read.json_document import JsonDocument
from microsumm.read.options import ReadOptions
from microsumm.read.records import NoPostsError, Records
from microsumm.read.text import LineReader, head_of
from microsumm.read.unpack import Stream, decompressed, name_of, opened

if TYPE_CHECKING:
    from microsumm.read.archives import Archive

Sibling = Callable[[str], bytes]
"""Gives the content of another file of the same folder, or nothing."""

_KIND = re.compile(
    rb"(?P<zip>PK\x03\x04|PK\x05\x06)|(?P<parquet>PAR1[\x15\x19])|(?P<xls>\xd0\xcf\x11\xe0)"
    rb"|(?P<tar>.{257}ustar[\0 ][0 ])",
    re.DOTALL,
)
_OFFICE_FILES = {PurePosixPath("[Content_Types].xml"), PurePosixPath("META-INF/manifest.xml")}
_DOCUMENT = re.compile(r"\s*(?:%PDF-|\{\\rtf|<!doctype html|<html|<\?xml)", re.IGNORECASE)


def read_parts(source: Path | IO[bytes], options: ReadOptions) -> Iterator[Found]:
    """The records of a file, or of each file in an archive."""

    def sibling(name: str) -> bytes:
        if not isinstance(source, Path) or source == STANDARD_INPUT:
            return b""
        return source.with_name(name).read_bytes() if source.with_name(name).is_file() else b""

    try:
        with opened(source) as stream:
            yield from _parts(stream, options, sibling)
    except OSError as error:
        raise InputError(f"Cannot read {name_of(source)}: {error.strerror or error}.") from error


def _parts(stream: Stream, options: ReadOptions, sibling: Sibling) -> Iterator[Found]:
    stream = decompressed(stream)
    records = Records(stream.name, options)
    try:
        if kind := _KIND.match(stream.head):
            with stream.on_disk() as path:
                yield from _packed(kind.lastgroup, path, stream, records)
        else:
            _text(stream, records, sibling)
            yield Found.of(records)
    except NoPostsError as error:
        yield Found(stream.name, refusal=str(error))


def _packed(kind: str | None, path: Path, stream: Stream, records: Records) -> Iterator[Found]:
    from microsumm.read import archives, workbook

    if kind in ("zip", "tar"):
        with (archives.open_zip if kind == "zip" else archives.open_tar)(path, stream) as archive:
            if _OFFICE_FILES.isdisjoint(archive.sizes):
                yield from _members(archive, records.options)
                return
            workbook.check_size(archive)
    if kind == "parquet":
        frames.read_parquet(path, records, stream.meter)
    else:
        workbook.read_workbook(path, records)
    yield Found.of(records)


def _members(archive: "Archive", options: ReadOptions) -> Iterator[Found]:
    def beside(name: PurePosixPath, other: str) -> bytes:
        return archive.read(name.parent / other)

    names = sorted(name for name in archive.sizes if not is_hidden(name))
    wanted = exports.holding_posts(names)
    archive.stream.meter.check(sum(archive.sizes[name] for name in wanted))
    for name in wanted:
        yield from _parts(archive.open(name), options, partial(beside, name))
    if others := sorted(set(names).difference(wanted)):
        paths = [PurePosixPath(f"{archive.stream.name}/{name}") for name in others]
        yield Found(archive.stream.name, refusal=exports.left_out(paths))


def _text(stream: Stream, records: Records, sibling: Sibling) -> None:
    decoder = Decoder(records.options.encoding)
    blocks = map(decoder.feed, stream.blocks())
    first = next(blocks, b"").removeprefix(b"\xef\xbb\xbf")
    head = head_of(first)
    if is_binary(first):
        hint = " If it is UTF-16, add --encoding utf-16-le." * (first[1:8:2] == bytes(4))
        raise NoPostsError(f"{records.name} is not text, a table or an archive of posts.{hint}")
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
    elif sniff.is_json(head) and not sniff.is_json_lines(head, records.name):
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
    if decoder.doubtful:
        records.say(f"read as {decoder.encoding}; if letters look wrong, name its --encoding.")

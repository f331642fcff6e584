"""Recognize a file by its content, and hand it to the reader for that."""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import chain
from pathlib import Path, PurePosixPath

from microsumm.read import files, frames, json
from microsumm.read.earlier_output import is_earlier_output
from microsumm.read.encoding import Decoder, is_binary
from microsumm.read.lines import LineReader, head_of
from microsumm.read.platforms import slack, x
from microsumm.read.records import NoPostsError, Part, Records
from microsumm.read.unpack import Archive, Stream, decompressed, open_archive

Sibling = Callable[[str], bytes]
"""Gives the content of another file, named from the same folder, or nothing."""

_PACKED = re.compile(
    rb"(?P<zip>PK\x03\x04|PK\x05\x06)|(?P<parquet>PAR1[\x15\x19])|(?P<xls>\xd0\xcf\x11\xe0)"
    rb"|(?P<tar>.{257}ustar[\0 ][0 ])",
    re.DOTALL,
)
_OFFICE_FILES = {PurePosixPath("[Content_Types].xml"), PurePosixPath("META-INF/manifest.xml")}
_DOCUMENT = re.compile(
    r"\s*(?:%PDF-|\{\\rtf|<!doctype html|<html|<\?xml|begin:vcard)", re.IGNORECASE
)


def read_stream(stream: Stream, records: Records, sibling: Sibling) -> Iterator[Part]:
    """The records of a file, or of each file in an archive."""
    stream = decompressed(stream)
    try:
        if packed := _PACKED.match(stream.head):
            with stream.on_disk() as path:
                yield from _read_packed(str(packed.lastgroup), path, stream, records)
        else:
            _read_text(stream, records, sibling)
            yield records.take()
    except NoPostsError as error:
        yield Part(stream.name, refusal=str(error))


def _read_packed(kind: str, path: Path, stream: Stream, records: Records) -> Iterator[Part]:
    from microsumm.read import excel

    compacted = None
    if kind in ("zip", "tar"):
        with open_archive(kind, path, stream) as archive:
            if _OFFICE_FILES.isdisjoint(archive.members):
                yield from _read_members(archive, records)
                return
            compacted = excel.compacted(archive)
    if kind == "parquet":
        frames.read_parquet(path, records, stream)
    else:
        excel.read_workbook(compacted or path.read_bytes(), records)
    yield records.take()


def _read_members(archive: Archive, records: Records) -> Iterator[Part]:
    @cache
    def content(path: PurePosixPath) -> bytes:
        return archive.open(path).readall() if path in archive.members else b""

    def beside(name: PurePosixPath, other: str) -> bytes:
        return content(PurePosixPath(posixpath.normpath(name.parent / other)))

    names = sorted(name for name in archive.members if not files.is_hidden(name))
    wanted = files.holding_posts(names)
    for name in wanted:
        member = archive.open(name)
        own = records.for_file(member.name, among_others=len(wanted) > 1)
        yield from read_stream(member, own, partial(beside, name))
    if others := sorted(set(names).difference(wanted)):
        yield Part(records.name, refusal=files.left_out([records.name / name for name in others]))


def _read_text(stream: Stream, records: Records, sibling: Sibling) -> None:
    decoder = Decoder(records.options.encoding)
    blocks = decoder.decode(stream.blocks())
    first = next(blocks, b"").removeprefix(b"\xef\xbb\xbf")
    head = head_of(first)
    records.is_earlier_output = is_earlier_output(head)
    if is_binary(first):
        hint = " If it is UTF-16, add --encoding utf-16-le." * (first[1:8:2] == bytes(4))
        raise NoPostsError(f"{records.name} is not text, a table or an archive of posts.{hint}")
    if _DOCUMENT.match(head):
        raise NoPostsError(
            f"{records.name} is a document or web page, not posts. Export the posts as JSON or CSV."
        )
    if archived := x.ARCHIVE_FILE.match(first):
        if (kind := archived[1].decode()) not in x.ARCHIVED_POSTS:
            raise NoPostsError(f"{records.name} holds no public posts, but an X archive's {kind}.")
        records.formats["account archive"] = None
        document = json.Document(chain([first[archived.end() :]], blocks), records)
        document.read(x.archive_filler(sibling))
    elif json.is_json(head) and not json.is_json_lines(head, records.name):
        filler = slack.export_filler(sibling) if slack.DAY_FILE.search(records.name) else None
        json.Document(chain([first], blocks), records).read(filler)
    else:
        reader = LineReader(records)
        for block in chain([first], blocks):
            reader.feed(block)
        (reader.finish_cut_off if stream.damaged else reader.finish)()
    if stream.damaged:
        records.say("cut off or damaged inside its compression; read what comes before.")
    if decoder.guessed:
        records.say(f"read as {decoder.encoding}; if letters look wrong, name its --encoding.")

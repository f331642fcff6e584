import bz2
import gzip
import io
import json
import lzma
import random
import tarfile
import zipfile

import polars as pl
import pytest

from microsumm.errors import InputError
from microsumm.read import limits
from microsumm.read.options import ReadOptions
from microsumm.read.sources import read_posts
from microsumm.read.unpack import zstd_module
from microsumm.types import POST_SCHEMA

TEXTS = [f"Road {n} is shut, says Zoë 🚧" for n in range(120)]
ROWS = [{"id": n, "text": text, "tags": [{"id": 1}, {"id": 2}]} for n, text in enumerate(TEXTS)]
FILES = {
    "csv": "id,text\n" + "".join(f'{n},"{text}"\n' for n, text in enumerate(TEXTS)),
    "lines": "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS),
    "array": json.dumps(ROWS),
    "indented": json.dumps(ROWS, indent=2),
    "envelope": json.dumps({"cursor": "a", "posts": ROWS}, indent=1),
}


def zipped(files):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()


def tarred(content):
    output, member = io.BytesIO(), tarfile.TarInfo("posts")
    member.size = len(content)
    with tarfile.open(fileobj=output, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(content))
    return output.getvalue()


def saved(method):
    output = io.BytesIO()
    getattr(pl.DataFrame({"text": TEXTS}), method)(output)
    return output.getvalue()


PACKERS = {
    "gzip": gzip.compress,
    "zstd": zstd_module().compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "tar": tarred,
    "zip": lambda content: zipped({"a/posts": content, "__MACOSX/a/._posts": "x", "README": "x"}),
}


@pytest.mark.parametrize("packer", PACKERS)
def test_any_packing_around_any_format(texts, packer):
    for content in (FILES["csv"].encode("utf-16"), saved("write_parquet"), saved("write_excel")):
        assert texts(PACKERS[packer](content)) == TEXTS


def test_a_folder_of_mixed_files(tmp_path):
    files = {"a.csv": FILES["csv"], "b.json": FILES["array"], "c.txt": "Ferry stopped"}
    files |= {"LICENSE": "No post", ".hidden": "No post", "map.png": "\0\1\2" * 50}
    for name, content in files.items():
        (tmp_path / name).write_text(content, encoding="utf-8")
    table = read_posts(tmp_path, ReadOptions())
    assert (table.frame["text"].to_list(), table.skipped) == ([*TEXTS, "Ferry stopped"], 120)
    assert table.frame["index"][-1] == 240
    assert "Left out files" in table.notices[-2]
    assert not any(name in str(table.notices) for name in ("map.png", tmp_path.name))


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize("broken", [0, 70])
def test_a_broken_record_costs_only_itself(read, small_blocks, kind, broken):
    whole = FILES[kind]
    at = whole.index(f"Road {broken} ")
    end = whole.index('"', at)
    table = read(whole[:end] + whole[end + 1 :])
    assert table.frame["text"].to_list() == TEXTS[:broken] + TEXTS[broken + 1 :]
    assert table.frame["index"].to_list() == [n for n in range(120) if n != broken]
    line = whole.count("\n", 0, at) + 1 - 2 * (kind in ("indented", "envelope"))
    assert table.skipped == 1
    assert table.notices[0].endswith(f"skipped 1 broken record, at line {line}.")


@pytest.mark.parametrize("kind", FILES)
def test_a_cut_off_file_keeps_what_came_before(read, kind):
    whole = FILES[kind].encode()
    start = whole.index(b"Road 70 ")
    for cut in range(start + 20, start + 30):
        table = read(whole[:cut])
        assert (table.frame["text"].to_list(), table.skipped) == (TEXTS[:70], 1)


def test_cut_off_compression_never_gives_half_a_post(read):
    rng = random.Random(0)
    posts = [f"Road {rng.random()} is shut" for _ in range(9000)]
    table = read(gzip.compress("\n".join(posts).encode())[:40_000])
    assert table.frame["text"].to_list() == posts[: len(table.frame)]
    assert len(table.frame) > 3000
    assert "cut off" in table.notices[0]


def test_typed_rows(texts):
    content = 'id,text\n1,Shut, take the ferry\n2,5" of rain\n3,"Stay in" she said\n4\n5,Open,,\n'
    assert texts(content) == ["Shut, take the ferry", '5" of rain', '"Stay in" she said', "Open"]


def test_json_as_python_writes_it(texts):
    content = '{"text": "half \\ud83d", "score": NaN}\n{"text": "a"}{"text": "b"}\n'
    assert texts(content) == ["half \ufffd", "a", "b"]


def test_limits(read, monkeypatch):
    table = read("Ferry stopped\n" + "x" * (limits.POST_CHARACTERS + 1))
    assert (len(table.frame), table.skipped) == (1, 1)
    assert "longer than 100,000" in table.notices[0]
    deep = '{"text": "a", "b": ' + "[" * 10**5 + "]" * 10**5 + "}\n"
    assert "nested too deeply, at line 121" in read(FILES["lines"] + deep).notices[0]
    wrapped = b"Ferry stopped"
    for _ in range(limits.WRAPPINGS + 1):
        wrapped = gzip.compress(wrapped)
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 2**20)
    monkeypatch.setattr(limits, "RECORD_BYTES", 2**20)
    for content, message in [
        (deep, "nested too deeply"),
        (wrapped, "levels deep"),
        (gzip.compress(b"a\n" * 2**21), "times its size"),
        (zipped({"posts": b"a\n" * 2**21}), "times its size"),
        ("text" + ",c" * limits.COLUMNS + "\n", "5,000 columns"),
        (b"word " * 2**21, "longer than the limit"),
    ]:
        with pytest.raises(InputError, match=message):
            read(content)


@pytest.mark.parametrize("stray", ["B1048576", "XFD1048576"])
def test_a_far_off_cell_costs_no_memory(texts, stray):
    import xlsxwriter

    book = io.BytesIO()
    with xlsxwriter.Workbook(book) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column("A1", ["text", "Ferry stopped"])
        sheet.write(stray, "stray")
    assert texts(book.getvalue()) == ["Ferry stopped"]
    with pytest.MonkeyPatch.context() as patch, pytest.raises(InputError, match="too many cells"):
        patch.setattr(limits, "SHEET_CELLS", 50)
        texts(book.getvalue())


SEEDS = [
    *(content.encode()[:900] for content in FILES.values()),
    *(pack(FILES["csv"].encode()) for pack in PACKERS.values()),
    FILES["csv"].encode("utf-16")[:900],
    b"Title\n\nID;Datum;Text\n1;18.04.2013 02:10;Shut\n2;19.04.2013;Open\n",
    saved("write_parquet"),
    saved("write_excel"),
    b"",
]


def mutated(rng):
    content = bytearray(rng.choice(SEEDS))
    for _ in range(rng.randint(1, 4)):
        at = rng.randint(0, len(content))
        junk = rng.choice(
            [rng.randbytes(rng.randint(0, 4)), bytes(rng.choices(b'"\n\r,;[]{}:', k=2))]
        )
        content[at : at + rng.choice([0, 1, 2, 40])] = junk
    return bytes(content)


@pytest.mark.parametrize("seed", range(4))
def test_any_bytes_give_posts_or_a_clear_error(read, seed):
    rng = random.Random(seed)
    for _ in range(100):
        try:
            table = read(mutated(rng), rng.choice(["input", "input.csv"]))
        except InputError as error:
            assert "input" in str(error)
            continue
        frame = table.frame
        assert frame.select(*POST_SCHEMA).schema == POST_SCHEMA
        assert frame["text"].str.contains(r"\S").sum() == len(frame) > 0
        assert frame["index"].is_sorted()
        assert frame["index"][-1] < len(frame) + table.skipped

import json
import os
import random
import time
from itertools import pairwise

import pytest

import microsumm
from microsumm.errors import InputError, OptionError
from microsumm.live import lines
from microsumm.store import read_store

TEXTS = ["Flood on Mill Lane, go north", 'Café "Rive" is shut', "洪水警報", "Bridge closed"] * 2
QUOTED = [text.replace('"', '""') for text in TEXTS]
FILES = {
    "posts.txt": "".join(f"{text}\n" for text in TEXTS),
    "posts.jsonl": "".join(json.dumps({"id": n, "text": t}) + "\n" for n, t in enumerate(TEXTS)),
    "posts.csv": "\ufeffID,Text\r\n"
    + "".join(f'{n},"{t}\nmore"\r\n' for n, t in enumerate(QUOTED)),
    "posts.tsv": "author\ttext\n" + "".join(f'tess\t"{text}"\n' for text in QUOTED),
}


def append(path, data):
    with path.open("ab") as file:
        file.write(data)


def read_to_end(path, store, **keywords):
    return list(microsumm.watch(path, store, once=True, **keywords))


def assert_as_read_at_once(path, store):
    columns = "id", "text", "time", "author", "url"
    expected = microsumm.prepare(path).table.frame.select(columns)
    assert read_store(store).frame.select(columns).rows() == expected.rows()


@pytest.mark.parametrize("name", FILES)
def test_a_file_written_in_pieces_gives_the_posts_of_the_whole(tmp_path, store, watching, name):
    path, data = tmp_path / name, FILES[name].encode()
    path.touch()
    cuts = [0, *sorted(random.Random(name).sample(range(len(data)), 3)), len(data)]
    for start, end in pairwise(cuts):
        append(path, data[start:end])
        with watching(path, method="longest"):
            time.sleep(0.05)
    read_to_end(path, store, method="longest")
    assert_as_read_at_once(path, store)


@pytest.mark.parametrize(
    "name",
    ["crisislex/T26/*Alberta*.csv", "formats/twitwi-csv/bluesky*", "formats/x-v2/stream*.jsonl"],
)
def test_real_files_give_the_same_posts_in_small_reads(shared, store, monkeypatch, name):
    monkeypatch.setattr(lines, "_CHUNK", 20_011)
    path = min((shared / "data").glob(name))
    read_to_end(path, store, method="longest")
    assert_as_read_at_once(path, store)


def test_an_unfinished_last_line_is_replaced_when_it_grows(tmp_path, store, stored):
    path = tmp_path / "posts.txt"
    path.write_text("First report\nSecond rep")
    read_to_end(path, store)
    assert stored() == ["First report", "Second rep"]
    append(path, b"ort\n")
    read_to_end(path, store)
    assert stored() == ["First report", "Second report"]


def test_a_rotated_file_is_read_to_its_end_and_then_the_new_one(tmp_path, watching):
    path, old = tmp_path / "posts.txt", tmp_path / "posts.txt.1"
    path.write_text("one\n")
    with watching(path) as watcher:
        watcher.holds("one")
        path.rename(old)
        append(old, b"two\n")
        path.write_text("three\n")
        watcher.holds("one", "two", "three")
        assert not any("Gap" in notice for notice in watcher.notices)
        path.write_text("four and more\n")
        watcher.holds("one", "two", "three", "four and more")
    assert len(watcher.gaps) == 1


def test_a_file_saved_anew_with_more_lines_doubles_nothing(tmp_path, store, stored):
    path = tmp_path / "posts.txt"
    for content in ("one\none\ntwo\n", "one\r\none\r\ntwo\r\nthree\r\n"):
        path.write_bytes(content.encode())
        read_to_end(path, store)
    assert stored() == ["one", "one", "two", "three"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_read_as_its_lines_come(tmp_path, watching):
    path = tmp_path / "pipe"
    os.mkfifo(path)
    with watching(path, match="flood") as watcher, path.open("wb", buffering=0) as pipe:
        pipe.write(b"flood one\nlunch\nflood t")
        watcher.holds("flood one")
        pipe.write(b"wo\n")
        watcher.holds("flood one", "flood two")


@pytest.mark.parametrize(
    ("source", "keywords", "problem"),
    [
        ("bluesky", {"url": "ws://127.0.0.1:1"}, "--match"),
        ("bluesky", {"url": "ftp://127.0.0.1:1", "match": "a"}, "address"),
        ("bluesky", {"url": "ws://me:pw@127.0.0.1:1", "match": "a"}, "password"),
        ("mastodon", {"url": "http://127.0.0.1:1"}, "--tag"),
        ("mastodon", {"url": "http://127.0.0.1:1", "tag": "storm surge"}, "no hashtag"),
        ("-", {"tag": "flood"}, "for mastodon"),
        ("-", {"interval": "soon"}, "period"),
        ("-", {"interval": 0}, "period"),
        ("-", {"match": " "}, "empty"),
        ("missing.txt", {}, "does not exist"),
    ],
)
def test_mistakes_show_before_anything_starts(store, source, keywords, problem):
    with pytest.raises((OptionError, InputError), match=problem):
        microsumm.watch(source, store, **keywords)
    assert not store.exists()

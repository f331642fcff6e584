import os
import shutil
import threading

import pytest

import microsumm
from microsumm.errors import InputError, OptionError
from microsumm.live import growing_file
from microsumm.live.outlet import Outlet
from microsumm.store import read_store


def append(path, data):
    with path.open("ab") as file:
        file.write(data)


def read_to_end(path, store, **keywords):
    return list(microsumm.watch(path, store, once=True, **keywords))


def assert_as_read_at_once(path, store):
    columns = "id", "text", "time", "author", "url"
    expected = microsumm.prepare(path).table.frame.select(columns)
    assert read_store(store).frame.select(columns).rows() == expected.rows()


@pytest.mark.parametrize(
    "name",
    ["crisislex/T26/*Alberta*.csv", "formats/twitwi-csv/bluesky*", "formats/x-v2/stream*.jsonl"],
)
def test_real_files_give_the_same_posts_in_small_reads(shared, store, monkeypatch, name):
    monkeypatch.setattr(growing_file, "CHUNK", 20_011)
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


def test_a_renamed_file_is_followed_beside_the_new_one(tmp_path, watching):
    path, old = tmp_path / "posts.txt", tmp_path / "yesterday"
    path.write_text("one\n")
    with watching(path) as watcher:
        watcher.holds("one")
        path.rename(old)
        path.write_text("two\n")
        watcher.holds("one", "two")
        append(old, b"three\nfou")
        watcher.holds("one", "two", "three", "fou")
    append(old, b"r\n")
    with watching(path) as again:
        again.holds("one", "two", "three", "four")
    assert not watcher.gaps + again.gaps


@pytest.mark.parametrize("rotate", [os.rename, shutil.copy], ids=["renamed", "copied"])
def test_rotations_while_nobody_watched_lose_nothing(tmp_path, store, stored, rotate):
    path = tmp_path / "posts.csv"
    path.write_text("text,visibility\none,public\n")
    read_to_end(path, store)
    (tmp_path / "others.csv").write_text("text,visibility\none,public\nelsewhere,public\n")
    for day, text in enumerate(("two", "three"), 1):
        append(path, f"{text},public\nsecret,direct\n".encode())
        rotate(path, earlier := tmp_path / f"posts.csv.{3 - day}")
        os.utime(earlier, (day, day))
        path.write_text("")
    append(path, b"secret,direct\nfour,public\n")
    assert not read_to_end(path, store)[-1].gaps
    assert stored() == ["one", "two", "three", "four"]


@pytest.mark.parametrize("hole", [0, 700_001])
def test_an_emptied_file_keeps_its_posts_and_its_columns(tmp_path, watching, hole):
    path = tmp_path / "posts.csv"
    path.write_text("visibility,text\npublic,Quay Road is shut\n")
    with watching(path) as watcher:
        watcher.holds("Quay Road is shut")
        path.write_bytes(bytes(hole) + b"direct,Meet me at home\npublic,Ferry stopped\n")
        watcher.holds("Quay Road is shut", "Ferry stopped")
    assert len(watcher.gaps) == 1
    append(path, b"direct,Call me\npublic,Rain again\n")
    with watching(path) as watcher:
        watcher.holds("Quay Road is shut", "Ferry stopped", "Rain again")


@pytest.mark.parametrize("before", [1, 400])
def test_a_stray_quote_costs_only_its_row_and_holds_none_up(tmp_path, watching, before):
    path, texts = tmp_path / "posts.csv", [f"Report number {n}" for n in range(before)]
    path.write_text("id,text\n" + "".join(f"{n},{text}\n" for n, text in enumerate(texts)))
    with watching(path, method="longest") as watcher:
        append(path, b'a,"never closed\nb,Ferry stopped\n')
        watcher.holds(*texts, "Ferry stopped")
        append(path, b'c,"Rain, again"\n')
        watcher.holds(*texts, "Ferry stopped", "Rain, again")


def test_a_title_is_no_refusal_while_the_header_may_yet_come(tmp_path, watching, monkeypatch):
    looked, sleep = threading.Event(), Outlet.sleep
    monkeypatch.setattr(Outlet, "sleep", lambda own, s: (s and looked.set(), sleep(own, s)))
    (path := tmp_path / "posts.csv").touch()
    with watching(path, text_column="said") as watcher:
        watcher.until(looked.is_set)
        append(path, b"Calls to the hotline\n")
        watcher.says("Waiting for more lines")
        append(path, b"id,said\n1,Ferry stopped\n")
        watcher.holds("Ferry stopped")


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

"""`watch` gives what `summarize` gives for the same bytes, however they arrive."""

import csv
import io
import json
import os
import random
import threading
import time
from collections import Counter
from contextlib import suppress
from itertools import pairwise

import pytest

import microsumm
from microsumm.errors import InputError
from microsumm.store import read_store, reading

FIELDS = ("id", "text", "time", "author", "url")
WORDS = ["Brücke", "closed,", "use the", "ferry", '5" of rain', "two\nlines", "Mill Road", "école"]
RECORDS = 60


def text(rng):
    return f"{' '.join(rng.choices(WORDS, k=4))} {rng.randrange(1_000)}"


def lines(rng):
    return "".join(f"{rng.choice([text(rng), 'The same again'])}\n" for _ in range(RECORDS))


def table(rng):
    output = io.StringIO()
    writer = csv.writer(output, delimiter=rng.choice(",;\t"), lineterminator="\n")
    header = rng.sample(["id", "time", "author"], rng.randint(1, 3))
    header = rng.sample([*header, "text", "visibility", "deleted"], len(header) + 3)
    output.write(rng.choice(["", "Flood posts\n", "Flood posts, day one\n\n"]))
    writer.writerow(header)
    for n in range(RECORDS):
        row = {
            "id": rng.choice([n] * 9 + [n // 2]),
            "time": f"{n % 28 + 1:02}/03/2026 18:05" if n else "",
            "author": rng.choice(["ana", "tess"]),
            "text": text(rng),
            "visibility": rng.choice(["public"] * 5 + ["direct"]),
            "deleted": rng.choice(["false"] * 12 + ["true"]),
        }
        writer.writerow(row[name] for name in header)
        if rng.random() < 0.03:
            output.write(f'{n}{writer.dialect.delimiter}"never closed\n')
    return output.getvalue()


def tweets(rng):
    def tweet(n):
        own = random.Random(n)
        user = {"screen_name": f"user{n}", "protected": own.random() < 0.15}
        date = "Tue Mar 10 18:00:00 +0000 2026"
        return {"id_str": f"{10**18 + n}", "text": text(own), "user": user, "created_at": date}

    def record(n):
        original = tweet(rng.randrange(20))
        repost = tweet(100 + n) | {
            "text": f"RT @{original['user']['screen_name']}: {original['text']}"
        }
        deletion = {"delete": {"status": {"id_str": original["id_str"]}}}
        kinds = [original, repost, repost | {"retweeted_status": original}, deletion]
        return rng.choices(kinds, [4, 2, 2, 1])[0]

    return "".join(f"{json.dumps(record(n))}\n" for n in range(RECORDS))


def bluesky_events(rng):
    def event(n):
        commit = {"collection": "app.bsky.feed.post", "rkey": f"k{rng.randrange(8)}"}
        record = {"text": text(rng), "createdAt": "2026-03-10T18:00:00Z"}
        kinds = [
            {"commit": commit | {"operation": "create", "record": record}},
            {"commit": commit | {"operation": "delete"}},
            {"account": {"active": False, "status": "deactivated"}},
            {"account": {"active": True}},
        ]
        did = rng.randrange(5)
        (kind,) = rng.choices(kinds, [12, 1, 2 if did else 0, 2])
        return {"did": f"did:plc:{did}", "time_us": 1_773_165_600_000_000 + n} | kind

    events = [event(n) for n in range(RECORDS)]
    # As when the files of two collectors are joined.
    cut = rng.choice([0, RECORDS // 2])
    return "".join(f"{json.dumps(event)}\n" for event in events[cut:] + events[:cut])


def appended(pieces, path, store, watching):
    """To a watcher that is stopped now and then."""

    def append():
        with path.open("ab") as file:
            file.write(pieces.pop(0))

    path.touch()
    while len(pieces) > 2:
        with watching(path, method="longest") as watcher:
            for _ in range(2):
                append()
                watcher.until(lambda: bytes_read(store) == path.stat().st_size)
    while pieces:
        append()
    list(microsumm.watch(path, store, once=True, method="longest"))


def bytes_read(store):
    with suppress(InputError), reading(store) as connection:
        for (cursor,) in connection.execute("SELECT value FROM state WHERE name LIKE 'cursor %'"):
            return sum(part["offset"] + part["pending"] for part in json.loads(cursor))
    return 0


def piped(pieces, path, store, watching):
    os.mkfifo(path)

    def write():
        with path.open("wb", buffering=0) as pipe:
            for piece in pieces:
                pipe.write(piece)
                time.sleep(0.02)

    threading.Thread(target=write, daemon=True).start()
    list(microsumm.watch(path, store, method="longest"))
    path.unlink()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("write", "name"),
    [(lines, "a.txt"), (table, "a.csv"), (tweets, "a.jsonl"), (bluesky_events, "a.jsonl")],
)
def test_the_same_posts(tmp_path, store, watching, monkeypatch, write, name, seed):
    monkeypatch.setattr("microsumm.read.lines._HEAD_LINES", 15)
    rng, path = random.Random(seed), tmp_path / name
    content = (
        write(rng).removesuffix(rng.choice(["", "\n"])).replace("\n", rng.choice(["\n", "\r\n"]))
    )
    data = content.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    cuts = sorted({*rng.sample(range(1, 100), 2), *rng.sample(range(1, len(data)), 7)})
    pieces = [data[start:end] for start, end in pairwise([0, *cuts, len(data)])]
    deliver = piped if seed % 3 == 2 and hasattr(os, "mkfifo") else appended
    deliver(pieces, path, store, watching)
    path.write_bytes(data)
    expected = microsumm.prepare(path).table.frame
    assert Counter(read_store(store).frame[FIELDS].rows()) == Counter(expected[FIELDS].rows())
    assert len(expected) > 3

import csv
import io
import json
import random

import pytest

from microsumm.errors import InputError
from microsumm.read.incremental import LineParser, changes
from microsumm.read.options import ReadOptions
from microsumm.read.sources import read_posts

FIELDS = ("id", "text", "time", "author")
WORDS = ["Brücke", "closed,", "use the", "ferry", '5" of rain', "two\nlines", "Mill Road", "école"]


def table(rng, texts):
    header, output = ["id", "time", "author", "visibility", "text"], io.StringIO()
    writer = csv.writer(output, delimiter=rng.choice(",;\t"), lineterminator="\n")
    output.write(rng.choice(["", "Flood posts\n", "Flood posts\n\n"]))
    writer.writerow(header)
    for n, text in enumerate(texts):
        row = {"id": n, "time": f"{n % 28 + 1:02}/03/2026 18:05" * bool(n), "author": "ana"}
        row |= {"visibility": rng.choice(["public"] * 5 + ["direct"]), "text": text}
        writer.writerow(row[name] for name in header)
        if (luck := rng.random()) < 0.03:
            output.write(f'{n}{writer.dialect.delimiter}"never closed\n')
        elif luck < 0.06:
            writer.writerow(header := rng.sample(header, len(header)))
    return output.getvalue()


def json_lines(rng, texts):
    def line(n, text):
        post = {"id": n, rng.choice(["text", "text", "content"]): text}
        post |= rng.choice([{}, {"user": {"username": "ana"}}, {"time": "2026-03-17 18:05"}])
        post |= {"author": {"protected": True}} if rng.random() < 0.1 else {}
        return json.dumps(post, ensure_ascii=False)[: -1 if n > 3 and n % 17 == 0 else None]

    return "".join(f"{line(*post)}\n" for post in enumerate(texts))


def plain_lines(rng, texts):
    return "".join(f"{text}\n" for text in texts)


def chat(rng, texts):
    return "".join(f"{n % 28 + 1}/03/2026, 18:05 - ana: {t}\n" for n, t in enumerate(texts))


def whole(data, options):
    try:
        return read_posts(io.BytesIO(data), options).frame.select(FIELDS).rows()
    except InputError:
        return []


@pytest.mark.parametrize("write", [table, json_lines, plain_lines, chat])
@pytest.mark.parametrize("seed", range(4))
def test_the_same_posts_as_from_the_file_however_the_bytes_arrive(monkeypatch, write, seed):
    monkeypatch.setattr("microsumm.read.lines._HEAD_LINES", 20)
    rng, options = random.Random(seed), ReadOptions(include_private=write is chat)
    texts = [f"{' '.join(rng.choices(WORDS, k=4))} {n}" for n in range(110)]
    content = write(rng, texts).replace("\n", rng.choice(["\n", "\r\n"]))
    encoding = ["utf-8", "utf-8-sig", "utf-16", "cp1252"][seed % 4]
    data = content.removesuffix(rng.choice(["", "\n"])).encode(encoding)
    parser, settled, fed = LineParser(options, "pipe"), [], 0
    while fed < len(data):
        piece = data[fed : fed + rng.choice([1, 60, 300, 2000])]
        fed += len(piece)
        found = parser.feed(piece, final=fed == len(data))
        posts = found.posts.select(FIELDS).rows()
        so_far, settled = settled + posts, settled + posts[: len(posts) - found.tentative]
        if encoding != "utf-16" and data[fed:] and rng.random() < 0.3:
            end = max(data.rfind(b"\n", 0, fed), data.rfind(b"\r", 0, fed)) + 1
            assert so_far == whole(data[:end], options)
        if rng.random() < 0.1 and data[fed:]:
            fed -= parser.pending
            parser = LineParser(options, "pipe", parser.dialect if fed else None)
            parser.prime(data[:fed])
    assert so_far == whole(data, options)
    assert len(so_far) > 70


def test_a_small_file_gives_each_notice_and_count_once():
    parser = LineParser(ReadOptions(), "pipe")
    lines = [b"id,text\n", b"1,\n", b'2,"open\n', b"3,Ferry stopped\n", b"4,Rain\n"]
    found = [parser.feed(line) for line in lines]
    assert found[-1].posts["text"].to_list() == ["Ferry stopped", "Rain"]
    assert sum(part.skipped for part in found) == 2
    assert [n for part in found for n in part.notices] == [
        "pipe: skipped 1 broken record, at line 3."
    ]


def test_rows_go_on_under_an_earlier_files_header():
    first = LineParser(ReadOptions(), "old")
    first.feed(b"text,visibility\nFerry stopped,public\n")
    found = LineParser(ReadOptions(), "new", first.dialect).feed(b"Secret,direct\nRain,public\n")
    assert found.posts["text"].to_list() == ["Rain"]


def commit(operation, revision, **record):
    place = {"did": "did:plc:a", "collection": "app.bsky.feed.post", "rkey": "k", "seq": 1}
    return place | {"operation": operation, "rev": revision, "record": record}


def test_edits_have_higher_versions_and_deletions_are_named():
    old = changes([commit("create", "3m7aazmlmyy25", text="3 hurt")]).posts["version"][0]
    new = changes([commit("update", "3m7abzmlmyy25", text="5 hurt")]).posts["version"][0]
    assert old < new
    assert changes([commit("delete", "")]).deleted == ["at://did:plc:a/app.bsky.feed.post/k"]


def test_malformed_records_are_counted_and_never_raise():
    rng = random.Random(0)
    keys = ["did", "seq", "time_us", "commit", "collection", "rkey", "record", "text", "uri", "id"]
    keys += ["account", "content", "reblog", "created_at", "id_str", "subreddit", "body", "edited"]
    keys += ["actor", "object", "type", "delete", "status", "text_entities", "facets", "rev"]
    leaves = [
        None,
        True,
        1,
        -(10**30),
        1.5,
        "",
        "a",
        "at://a",
        "app.bsky.feed.post",
        "1/2/2024",
        [],
    ]

    def junk(depth):
        if depth and rng.random() < 0.3 + 0.7 * (depth == 3):
            return {key: junk(depth - 1) for key in rng.sample(keys, 9)}
        return rng.choice(leaves)

    for _ in range(60):
        found = changes([junk(3) for _ in range(30)])
        assert 0 < len(found.posts) + found.skipped <= 30

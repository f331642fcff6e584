import random

import pytest

from microsumm.read.incremental import LineParser, changes
from microsumm.read.options import ReadOptions

TEXTS = ["Brücke closed, use the ferry", "Two\nlines 😊", 'A "quoted" word']
CSV = 'id,text\r\n1,"Brücke closed, use the ferry"\r\n2,"Two\r\nlines 😊"\r\n3,"A ""quoted"" word"'
JSON = (
    '{"text": "Brücke closed, use the ferry"}\n{"text": "Two\\nlines 😊"}\n'
    '{"text": "A \\"quoted\\" word"}'
)


@pytest.mark.parametrize("content", [CSV, JSON])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_same_posts_however_the_bytes_are_cut_or_resumed(content, encoding):
    data = content.encode(encoding)
    parser, found = LineParser(ReadOptions(), "pipe"), []
    for fed in range(1, len(data) + 1):
        new = parser.feed(data[fed - 1 : fed]).posts["text"].to_list()
        found += new
        if new or fed % 23 == 0:
            offset, resumed = fed - parser.pending, LineParser(ReadOptions(), "pipe")
            resumed.prime(data[:offset])
            rest = [*resumed.feed(data[offset:]).posts["text"], *resumed.flush().posts["text"]]
            assert found + rest == TEXTS
    assert found + parser.flush().posts["text"].to_list() == TEXTS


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

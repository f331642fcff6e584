import io
import json
import zipfile
from datetime import UTC, datetime

import pandas as pd
import polars as pl
import pytest

from microsumm.errors import InputError
from microsumm.read.options import ReadOptions
from microsumm.read.sources import read_posts

WHEN, ISO = datetime(2026, 3, 17, 18, tzinfo=UTC), "2026-03-17T18:00:00Z"
SECONDS = int(WHEN.timestamp())
PUBLIC = "https://www.w3.org/ns/activitystreams#Public"


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def rows(table):
    return table.frame.select("id", "text", "time", "author", "url", "language").rows()


def tweet(id, text, **rest):
    return {"id": id, "text": text, "author_id": "7", "created_at": ISO, "lang": "en"} | rest


def status(number, content, **rest):
    uri = f"https://town.example/statuses/{number}"
    base = {"id": str(number), "uri": uri, "created_at": ISO, "account": {"acct": "ana"}}
    return base | {"content": content, "visibility": "public", "language": "en"} | rest


def event(key, operation, text=None, after=0, **post):
    commit = {"collection": "app.bsky.feed.post", "rkey": key, "operation": operation}
    record = {"record": {"text": text, "createdAt": ISO} | post} if text else {}
    return {"did": "did:plc:a", "time_us": (SECONDS + after) * 10**6, "commit": commit | record}


def chat(kind, number, *texts):
    message = {"type": "message", "date": "2026-03-17T19:00:00", "date_unixtime": str(SECONDS)}
    messages = [{"id": n} | message | {"text": text} for n, text in enumerate(texts, 1)]
    return {"name": "Town", "type": kind, "id": number, "messages": messages}


@pytest.mark.parametrize(("word", "repost"), [("tweet", "retweeted"), ("post", "reposted")])
def test_x_pages_give_whole_texts_and_no_context(read, word, repost):
    cut = tweet("2", "RT @ben: Salt &am…", **{f"referenced_{word}s": [{"type": repost, "id": "1"}]})
    whole = tweet("1", "Salt…", author_id="8", **{f"note_{word}": {"text": "Salt &amp;amp; grit"}})
    users = [{"id": "7", "username": "ana"}, {"id": "8", "username": "ben"}]
    table = read({"data": [cut], "includes": {f"{word}s": [whole], "users": users}})
    link = "https://x.com/ana/status/2"
    assert rows(table) == [("2", "RT @ben: Salt &amp; grit", WHEN, "ana", link, "en")]


def test_x_v1_reposts_deletions_and_messages(read):
    def post(id, text, **rest):
        return {"id_str": id, "text": text, "user": {"screen_name": "ana"}} | rest

    original = post("1", "Cut…", extended_tweet={"full_text": "Cut no more &gt; ever"})
    records = [
        post("2", "RT @ana: Cut…", retweeted_status=original),
        post("3", "Wrong"),
        {"delete": {"status": {"id_str": "3"}}},
        post("4", "Secret", user={"screen_name": "cy", "protected": True}),
        {"data": [{"id": "5", "event_type": "MessageCreate", "text": "Secret"}]},
        {"limit": {"track": 5}},
        {"title": "Too Many Requests", "message": "Slow down for a while"},
    ]
    table = read(lines(*records))
    assert (table.frame["text"].to_list(), table.skipped) == (["RT @ana: Cut no more > ever"], 6)
    frame = read_posts(pd.DataFrame(records[:2]), ReadOptions()).frame
    assert frame["text"].to_list() == ["RT @ana: Cut no more > ever", "Wrong"]


def test_the_last_edit_wins_in_either_order(read):
    old = tweet("1", "3 hurt", edit_history_tweet_ids=["1"])
    new = tweet("2", "5 hurt", edit_history_tweet_ids=["1", "2"])
    edited = status(1, "5 hurt", edited_at=ISO)
    pairs = [
        (old, new),
        (status(1, "3 hurt"), edited),
        (event("k", "create", "3 hurt"), event("k", "update", "5 hurt", after=9)),
    ]
    for pair in pairs:
        for ordered in (pair, pair[::-1]):
            table = read(lines(*ordered))
            assert (table.frame["text"].to_list(), table.skipped) == (["5 hurt"], 1)


def test_twarc_csv(texts):
    content = (
        "id,conversation_id,author.username,text,edit_history_tweet_ids\n"
        '1,1,ana,Old,"[""1""]"\n2,2,ana,Salt &amp; grit\\nat the depot,"[""1"", ""2""]"\n'
    )
    assert texts(content) == ["Salt & grit\nat the depot"]


def test_an_x_archive_gives_its_posts_and_nothing_else(read, tmp_path):
    long = "The river rose all night and " * 12
    files = {
        "tweets": [{"tweet": {"id_str": "1", "full_text": f"{long[:270]}… https://t.co/a"}}],
        "note_tweet": [{"noteTweet": {"core": {"text": long}}}],
        "account": [{"account": {"username": "ana"}}],
        "deleted_tweets": [{"tweet": {"id_str": "2", "full_text": "Secret"}}],
        "direct_messages": [{"dmConversation": {"messages": [{"text": "Secret"}]}}],
    }
    with zipfile.ZipFile(tmp_path / "archive.zip", "w") as archive:
        archive.writestr("assets/js/app.js", "let secret = 1")
        for name, entries in files.items():
            content = f"window.YTD.{name}.part0 = {json.dumps(entries, indent=2)}"
            archive.writestr(f"data/{name.replace('_', '-')}.js", content)
        archive.extractall(tmp_path / "unzipped")
    for source in ("archive.zip", "unzipped", "unzipped/data", "unzipped/data/tweets.js"):
        frame = read_posts(tmp_path / source, ReadOptions()).frame
        assert frame.select("text", "author").rows() == [(long, "ana")]
    with pytest.raises(InputError, match="direct_messages"):
        read_posts(tmp_path / "unzipped/data/direct-messages.js", ReadOptions())


def test_bluesky_feeds(read):
    text = "Kärtchen: town.example/flo..."
    link = {
        "index": {"byteStart": 11, "byteEnd": 30},
        "features": [{"uri": "https://town.example/flood"}],
    }
    post = {"text": text, "createdAt": "2099-01-01T00:00:00Z", "langs": ["de"], "facets": [link]}
    uri = "at://did:plc:a/app.bsky.feed.post/k"
    view = {"uri": uri, "author": {"handle": "ana.example"}, "record": post, "indexedAt": ISO}
    parent = view | {"uri": uri + "2"}
    url = "https://bsky.app/profile/did:plc:a/post/k"
    expected = [(uri, "Kärtchen: https://town.example/flood", WHEN, "ana.example", url, "de")]
    assert rows(read({"feed": [{"post": view, "reply": {"parent": parent}}]})) == expected
    assert rows(read({"posts": [view], "cursor": "1"})) == expected


def test_jetstream_deletions_and_closed_accounts(read):
    flat = event("d", "create", "Version two")["commit"] | {
        "did": "did:plc:b",
        "seq": 1,
        "time": ISO,
    }
    table = read(
        lines(
            event("a", "create", "Kept"),
            event("a", "create", "Kept"),
            event("b", "create", "Deleted"),
            event("b", "delete", after=1),
            event("c", "create", "Closed") | {"did": "did:plc:c"},
            {"did": "did:plc:c", "time_us": 1, "account": {"status": "deleted"}},
            {"$type": "message", "payload": flat},
        )
    )
    assert (table.frame["text"].to_list(), table.skipped) == (["Kept", "Version two"], 5)


def test_mastodon_statuses(read):
    html = '<p>A &lt;b&gt; <a href="x">#<span>flood</span></a><br />two</p><p>three</p>'
    statuses = [
        status(1, html),
        status(2, "", reblog=status(9, "<p>Boosted</p>", spoiler_text="Flood")),
        status(3, "Secret", visibility="direct"),
        status(4, "Secret", visibility="private"),
    ]
    expected = ["A <b> #flood\ntwo\n\nthree", "Flood\n\nBoosted"]
    parquet = io.BytesIO()
    pl.DataFrame(statuses).write_parquet(parquet)
    for content in (statuses, parquet.getvalue()):
        assert read(content).frame["text"].to_list() == expected


def test_a_mastodon_outbox(read):
    def activity(text, to):
        note = {"id": text, "content": f"<p>{text}</p>", "published": ISO, "to": to}
        note |= {"url": "https://town.example/@ana/1", "contentMap": {"en": text}}
        return {"type": "Create", "actor": "https://town.example/users/ana", "object": note}

    items = [activity("Open", [PUBLIC]), activity("Secret", ["https://town.example/users/ben"])]
    items.append(items[0] | {"type": "Announce", "object": "https://town.example/2"})
    table = read({"id": "outbox.json", "type": "OrderedCollection", "orderedItems": items})
    url = "https://town.example/@ana/1"
    assert (rows(table), table.skipped) == (
        [("Open", "Open", WHEN, "ana@town.example", url, "en")],
        2,
    )


def test_reddit_dumps(read):
    common = {"subreddit": "town", "author": "ana", "created_utc": SECONDS}
    table = read(
        lines(
            common
            | {"id": "a", "title": "Salt &amp; grit", "selftext": "Free", "permalink": "/r/a"},
            common | {"id": "b", "body": "Thanks", "link_id": "t3_a", "author": "[deleted]"},
            common | {"id": "c", "body": "[removed]"},
            common | {"id": "d", "title": "Gone", "selftext": "[deleted]"},
        )
    )
    assert rows(table) == [
        ("a", "Salt & grit\n\nFree", WHEN, "ana", "https://www.reddit.com/r/a", None),
        ("b", "Thanks", WHEN, None, "https://www.reddit.com/comments/a/_/b/", None),
    ]


def test_telegram_gives_only_public_chats(read):
    public = chat("public_channel", 5, ["Call ", {"type": "phone", "text": "555"}])
    private = [chat(kind, 6, "Secret") for kind in ("personal_chat", "private_group")]
    expected = [("5/1", "Call 555", WHEN, "Town", "https://t.me/c/5/1", None)]
    assert rows(read(public)) == rows(read({"chats": {"list": [*private, public]}})) == expected
    with pytest.raises(InputError, match="1 private"):
        read(private[0])


@pytest.mark.parametrize("indent", [None, 1])
def test_no_damage_lets_a_private_chat_through(texts, small_blocks, indent):
    secret = ["Secret ", {"type": "bold", "text": "Secret"}, {"type": "link", "text": "Secret"}]
    chats = [chat("public_channel", 5, *["Open"] * 40), chat("personal_chat", 6, *[secret] * 30)]
    content = json.dumps({"chats": {"list": [chats[1], *chats, chats[0]]}}, indent=indent)
    assert set(texts(content)) == {"Open"}
    for at in range(40, len(content), 401):
        try:
            found = texts(content[:at] + content[at + 30 :])
        except InputError:
            continue
        assert not any("Secret" in text for text in found), at


@pytest.mark.parametrize(
    ("name", "used", "skipped"),
    [
        ("x-v1/original_format_examples.json", 25, 0),
        ("x-v2/brexit.jsonl", 100, 0),
        ("x-v2/flat.jsonl", 100, 0),
        ("x-v2/streaming_output_with_error.jsonl", 7, 1),
        ("x-archive/tweet.js", 2, 0),
        ("bluesky/bluesky-posts.json", 106, 17),
        ("bluesky/bluesky-firehose-posts.json", 9, 0),
        ("mastodon/tag_timeline.json", 20, 0),
        ("twitwi-csv/tweet-export.csv", 4, 0),
    ],
)
def test_real_exports(shared, name, used, skipped):
    table = read_posts(shared / "data" / "formats" / name, ReadOptions())
    assert (len(table.frame), table.skipped) == (used, skipped)
    assert table.frame["id"].count() == table.frame["url"].count() == used
    assert not table.frame["text"].str.contains(r"&amp;|<p>|(?s)^RT @.*\w…$").any()


@pytest.mark.parametrize("name", ["users.jsonl", "counts.jsonl", "tweets_compliance.jsonl"])
def test_a_file_without_posts_is_refused_by_name(shared, name):
    with pytest.raises(InputError, match=f"{name} holds no posts"):
        read_posts(shared / "data" / "formats" / "x-v2" / name, ReadOptions())

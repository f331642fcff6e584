import io
import json

import polars as pl
import pytest

import microsumm
from microsumm.errors import InputError
from microsumm.read.options import ReadOptions
from microsumm.read.sources import read_posts

OPEN, SECRET = "Ferry stopped at noon", "Secret: my aunt is alone at 9 Weir Lane"
PRIVATE = [
    ("visibility", "Followers only", "unlisted"),
    ("Privacy", "friends", "public"),
    ("protected", True, False),
    ("user.protected", True, None),
    ("author.privateAccount", True, False),
    ("retweeted_status.user.protected", True, False),
    ("is_private", 1, 0),
    ("dm_conversation_id", "1-2", None),
    ("event_type", "MessageCreate", "post"),
    ("subreddit_type", "private", "restricted"),
    ("chat.type", "private", "channel"),
    ("author.labels", "!no-unauthenticated", "bot"),
]
DELETED = [
    ("deleted_at", "Tue Mar 17 18:05:00 +0000 2026", "NaT"),
    ("is_deleted", "yes", "no"),
    ("removed_by_category", "moderator", None),
]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def nested(path, value):
    for key in reversed(path.split(".")):
        value = {key: value}
    return value


def saved(path, marked, unmarked):
    """The marked post comes after any sample."""
    values = [*((OPEN, unmarked) for _ in range(310)), (SECRET, marked)]
    flat = pl.DataFrame(values, ["text", path], orient="row", infer_schema_length=None)
    deep = [{"text": text} | nested(path, value) for text, value in values]
    parquet = io.BytesIO()
    pl.DataFrame(deep, infer_schema_length=None).write_parquet(parquet)
    late = lines(*[{"text": OPEN}] * 310, deep[-1])
    return flat.write_csv(), lines(*deep), late, parquet.getvalue()


@pytest.mark.parametrize("sign", PRIVATE + DELETED, ids=lambda sign: sign[0])
def test_a_sign_counts_in_any_kind_of_file(read, sign):
    for content in saved(*sign):
        table = read(content)
        assert (set(table.frame["text"]), table.skipped, table.private) == ({OPEN}, 1, False)
    table = read(content, include_private=True)
    assert (SECRET in table.frame["text"]) == table.private == (sign in PRIVATE)


def test_a_sign_counts_on_an_envelope_or_in_a_cell_but_not_on_a_quoted_post(texts):
    public = {"text": OPEN, "quoted_status": {"user": {"protected": True}}}
    shut = {"channel": {"type": "DirectTextChat"}, "messages": [{"content": SECRET}]}
    assert texts(lines(public, shut)) == [OPEN]
    assert texts(f"user,text\nana,{OPEN}\n\"{{'protected': True}}\",{SECRET}\n") == [OPEN]
    rows = [{"doc": {"words": OPEN}}, {"doc": {"words": SECRET, "visibility": "direct"}}]
    assert texts(rows, text_column="doc.words") == [OPEN]


def tweet(id, text, name="ana", **rest):
    return {"id_str": id, "text": text, "user": {"screen_name": name}} | rest


def status(id, text, **rest):
    return {"uri": f"https://town.example/{id}", "content": text, "account": {"acct": "ana"}} | rest


WITHDRAWN = {
    "linked": [
        tweet("2", "RT @ana: Secret…", "ben", retweeted_status=tweet("1", SECRET)),
        {"delete": {"status": {"id_str": "1"}}},
    ],
    "typed": [
        tweet("1", SECRET),
        tweet("2", f"RT @Ana: {SECRET}", "ben"),
        {"delete": {"status": {"id_str": "1"}}},
    ],
    "protected": [
        tweet("2", "RT @ana: Secret…", "ben", retweeted_status=tweet("1", SECRET)),
        tweet("1", SECRET, user={"screen_name": "ana", "protected": True}),
    ],
    "boost": [
        status(2, "", reblog=status(1, SECRET)),
        {"type": "Delete", "actor": "ana", "object": "https://town.example/1"},
    ],
    "rows": [{"text": f"RT @ana: {SECRET}"}, {"text": SECRET, "deleted": True}],
}


@pytest.mark.parametrize("kind", WITHDRAWN)
@pytest.mark.parametrize("step", [1, -1])
def test_no_text_comes_back_through_a_repost(tmp_path, kind, step):
    path, store = tmp_path / "posts.jsonl", tmp_path / "event.db"
    records = [*[tweet("7", OPEN)] * 300, *WITHDRAWN[kind][::step]]
    path.write_text(lines(*records))
    assert read_posts(path, ReadOptions()).frame["text"].to_list() == [OPEN]
    for end in range(301, len(records) + 1):
        path.write_text(lines(*records[:end]))
        list(microsumm.watch(path, store, once=True, method="freqsum"))
    assert read_posts(store, ReadOptions()).frame["text"].to_list() == [OPEN]


def test_a_deleted_row_takes_only_itself_from_another_table(tmp_path):
    (tmp_path / "new.csv").write_text(f"id,text,deleted\n1,{SECRET},true\n")
    (tmp_path / "old.csv").write_text(f"id,text\n1,{SECRET}\n")
    (tmp_path / "other.csv").write_text(f"id,text\n1,{OPEN}\n")
    assert read_posts(tmp_path, ReadOptions()).frame["text"].to_list() == [OPEN]


@pytest.mark.parametrize("step", [1, -1])
def test_the_latest_state_of_a_bluesky_account_decides(texts, step):
    def post(did, text):
        commit = {"collection": "app.bsky.feed.post", "rkey": "k", "record": {"text": text}}
        return {"did": did, "time_us": 1, "commit": commit}

    def state(did, time, active):
        return {"did": did, "time_us": time, "account": {"active": active}}

    events = [post("a", OPEN), state("a", 2, False), state("a", 3, True)]
    events += [post("b", SECRET), state("b", 2, True), state("b", 3, False)]
    assert texts(lines(*events[::step])) == [OPEN]


def test_every_output_says_that_it_has_private_posts(tmp_path):
    path, store = tmp_path / "posts.csv", tmp_path / "event.db"
    path.write_text(f"text,visibility\n{SECRET},direct\n")
    summary = microsumm.summarize(path, 1, include_private=True)
    assert all("private posts" in summary.render(format) for format in summary.renderers)
    *_, update = microsumm.watch(path, store, once=True, include_private=True)
    assert all("private" in update.render(format) for format in ("text", "json"))
    assert "private posts" in microsumm.summarize(store, 1).render()
    with pytest.raises(InputError, match=r"1 private.*--include-private"):
        microsumm.summarize(path)

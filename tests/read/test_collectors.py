import io
import json
import zipfile
from datetime import UTC, datetime

import polars as pl
import pytest

from microsumm.errors import InputError
from microsumm.read.options import ReadOptions
from microsumm.read.sources import read_posts

TEXT, ESCAPED = "Salt & grit at the depot", "Salt &amp; grit at the depot"
WHEN, ISO = datetime(2026, 3, 17, 18, tzinfo=UTC), "2026-03-17T18:00:00Z"
SECONDS, ID = int(WHEN.timestamp()), "2033966527000000123"
X = f"https://x.com/ana/status/{ID}"


def table(**row):
    return pl.DataFrame([row]).write_csv()


def graphql(text, **rest):
    user = {"user_results": {"result": {"core": {"screen_name": "ana"}}}}
    return {"rest_id": ID, "core": user, "legacy": {"full_text": text, "created_at": ISO} | rest}


def comment(id, text):
    about = {"authorDisplayName": "ana", "publishedAt": ISO, "videoId": "v"}
    return {"id": id, "snippet": about | {"textOriginal": text}}


EXPORTS = {
    "Zeeschuimer, X": ({"item_id": ID, "data": graphql(ESCAPED), "id": 1}, "ana", X),
    "Zeeschuimer, TikTok": (
        {"data": {"id": "7", "desc": TEXT, "createTime": SECONDS, "author": {"uniqueId": "ana"}}},
        "ana",
        "https://www.tiktok.com/@ana/video/7",
    ),
    "4CAT": (
        table(id=ID, thread_id=1, unix_timestamp=SECONDS, body=ESCAPED, author="ana", is_retweet=0),
        "ana",
        X,
    ),
    "twscrape": (
        {"id_str": ID, "date": ISO, "user": {"username": "ana"}, "rawContent": ESCAPED},
        "ana",
        X,
    ),
    "rtweet": (
        "status_id,created_at,screen_name,text,is_retweet,retweet_text,retweet_screen_name,url\n"
        f"x{ID},2026-03-17 18:00:00,ana,{ESCAPED},FALSE,NA,NA,https://home.example\n",
        "ana",
        X,
    ),
    "YouTube": (
        {"items": [{"id": "c", "snippet": {"topLevelComment": comment("c", TEXT)}}]},
        "ana",
        "https://www.youtube.com/watch?v=v&lc=c",
    ),
    "youtube-comment-downloader": (
        {"cid": "c", "text": TEXT, "time": "a day ago", "votes": "1", "time_parsed": SECONDS + 0.0},
        None,
        None,
    ),
    "CrowdTangle": (
        "Page Name,User Name,Post Created,Post Created Time,URL,Message,Link\n"
        f"Town,,2026-03-17 15:00:00 BRT,15:00:00,https://fb.example/1,{TEXT},https://news.example\n",
        "Town",
        "https://fb.example/1",
    ),
    "weibo-search": (
        f"id,bid,用户昵称,微博正文,发布时间\n4,b,ana,{TEXT},2026-03-18 02:00\n",
        "ana",
        "https://m.weibo.cn/detail/4",
    ),
    "Ushahidi 2": (
        "Reports\n#,INCIDENT TITLE,INCIDENT DATE,DESCRIPTION,APPROVED\n"
        f"1,Salt,2026-03-17 18:00:00,{ESCAPED},YES\n2,Secret,2026-03-17 18:00:00,Secret,NO\n",
        None,
        None,
    ),
    "Ushahidi": (
        "Post ID,Post Status,Post Date (UTC),Contact,Unstructured Description,Description,Title\n"
        f"1,published,2026-03-17 18:00:00,555,{TEXT},,\n2,draft,2026-03-17,555,,Secret,Secret\n",
        None,
        None,
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_needs_no_option(read, name):
    content, author, url = EXPORTS[name]
    found = read(content).frame.select("text", "time", "author", "url").rows()
    assert found == [(TEXT, WHEN, author, url)]


def test_a_repost_from_xs_own_pages_is_whole(texts):
    note = {"note_tweet": {"note_tweet_results": {"result": {"text": TEXT}}}}
    original = {"result": {"tweet": graphql("Salt…") | note | {"rest_id": "1"}}}
    assert texts(graphql("RT @ana: Sa…", retweeted_status_result=original)) == [f"RT @ana: {TEXT}"]


def test_replies_at_any_depth_are_posts(texts):
    def listing(*things):
        return {"kind": "Listing", "data": {"children": [{"data": thing} for thing in things]}}

    thread = listing({"id": "m", "count": 2, "children": ["aaaaaa", "bbbbbb"]})
    for depth in range(30):
        thread = listing(
            {"id": f"c{depth}", "subreddit": "a", "body": f"{depth}", "replies": thread}
        )
    assert texts(thread) == [str(depth) for depth in range(30)][::-1]
    top = {"id": "c", "snippet": {"topLevelComment": comment("c", "Top")}}
    assert texts([top | {"replies": {"comments": [comment("c.1", "Reply")]}}]) == ["Top", "Reply"]


@pytest.mark.parametrize(
    "record",
    [
        {"account": {"acct": "ana"}, "content": "<p><s>9 hurt</s> 2 hurt</p>"},
        {"subreddit": "town", "body": "~~9 hurt~~ 2 hurt"},
        {"text_entities": [], "text": [{"type": "strikethrough", "text": "9 hurt"}, " 2 hurt"]},
        {"type": "message", "ts": "1773770400.000100", "text": "~9 hurt~ 2 hurt"},
    ],
)
def test_struck_out_text_is_not_read(texts, record):
    assert texts([record], include_private=True) == ["2 hurt"]


def test_a_slack_export(read):
    def message(second, **rest):
        return {"type": "message", "user": "U1", "ts": f"{SECONDS + second}.000000"} | rest

    day = [
        message(0, text="<@U1> ~200 or ~300 bags &amp; <https://town.example/a|a list>"),
        message(1, subtype="channel_join", text="<@U1> has joined"),
        message(2, text="Secret"),
        message(3, subtype="message_deleted", deleted_ts=f"{SECONDS + 2}.000000"),
    ]
    with zipfile.ZipFile(export := io.BytesIO(), "w") as archive:
        archive.writestr("users.json", json.dumps([{"id": "U1", "name": "ana"}]))
        archive.writestr("flood/2026-03-17.json", json.dumps(day))
    with pytest.raises(InputError, match="--include-private"):
        read(export.getvalue())
    with pytest.raises(InputError, match="--include-private"):
        read(table(**day[2]))
    frame = read(export.getvalue(), include_private=True).frame
    text = "@ana ~200 or ~300 bags & a list (https://town.example/a)"
    assert frame.select("text", "time", "author").rows() == [(text, WHEN, "ana")]


@pytest.mark.parametrize(
    "start",
    [
        "17/03/2026, 19:00 - ",
        "3/17/26, 7:00\u202fPM - ",
        "17/3/2026, 7:00\xa0p.\xa0m. - ",
        "[17.03.26, 19:00:00] ",
        "\u200e[3/17/26, 7:00:00\u202fPM] ",
        "[17.3.2026 klo 19.00.00] ",
        "2026/3/17 下午7:00 - ",
    ],
)
def test_a_whatsapp_chat(read, start):
    messages = [
        "Messages and calls are end-to-end encrypted.",
        "ana: Shelter: the school\n\nBring blankets",
        "ben: <Media omitted>",
        "ben: This message was deleted",
    ]
    content = "".join(f"{start}{message}\n" for message in messages)
    with pytest.raises(InputError, match="--include-private"):
        read(content)
    frame = read(content, include_private=True, input_timezone="Europe/Berlin").frame
    expected = [("Shelter: the school\n\nBring blankets", WHEN, "ana")]
    assert frame.select("text", "time", "author").rows() == expected


def test_the_known_faults(shared):
    def posts(path):
        try:
            return read_posts(path, ReadOptions()).frame["text"].to_list()
        except InputError as error:
            assert "private" in str(error)
            return []

    found = {path.name: posts(path) for path in (shared / "faults" / "inputs").iterdir()}
    assert not [name for name, texts in found.items() if "SECRET" in str(texts)]
    counts = {"ids": 3, "joined.csv": 3, "late-header.csv": 5, "bluesky-thread-parent.json": 3}
    counts |= {"reddit-removed.jsonl": 1, "telegram-rich.json": 4, "reddit-modmail.json": 0}
    assert {name: len(found[name]) for name in counts} == counts

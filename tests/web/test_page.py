"""What the page asks of the server, without a browser."""

import csv
import io
import re
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from selectolax.lexbor import LexborHTMLParser as Html

import microsumm
from benchmarks.loopback.process import until
from microsumm.store import Heartbeat, WatchStatus
from microsumm.web import limits
from microsumm.web.watching import status_of

POSTS = ["Bridge closed on Mill Road", "Shelter open at the school", "Water is not safe to drink"]
NOW = datetime(2026, 3, 10, tzinfo=UTC)
MINUTE = timedelta(minutes=1)


def upload(client, content, name="posts.txt", **reading):
    return client.post("/page/upload", files={"files": (name, content)}, data=reading).json()


def view(client, source, **body):
    return client.post(f"/page/{source['id']}/view", json={"view": "posts"} | body).json()


def download(client, source, **body):
    return client.post(f"/page/{source['id']}/download", json=body).raise_for_status().content


def test_every_download_says_if_it_is_invented_or_private(client):
    rows = "text,visibility\n" + "".join(f"{post},direct\n" for post in POSTS)
    private = upload(client, rows, "chat.csv", include_private=True)
    buttons = Html(client.get("/").text).css("[data-do=download]")
    offered = [
        (kind, button.attributes["data-value"])
        for button in buttons
        for kind in button.attributes["data-views"].split()
    ]
    assert len(offered) == 17
    marks = [({"id": "sample"}, "(invented sample)"), (private, "ncludes private posts")]
    for kind, format in offered:
        for source, mark in marks:
            saved = download(client, source, view=kind, format=format, settings={"title": "Own"})
            if format == "docx":
                saved = zipfile.ZipFile(io.BytesIO(saved)).read("word/document.xml")
            assert mark in saved.decode(), (kind, format)


@pytest.mark.parametrize(("decimal_comma", "separator"), [(False, ","), (True, ";")])
def test_csv_opens_rightly_in_excel(client, decimal_comma, separator):
    text, id = 'Brücke zu; الجسر مغلق, "now"', "1234567890123456789"
    table = 'id,text\n{},"{}"\n007,=1+1\n'.format(id, text.replace('"', '""'))
    source = upload(client, table, "posts.csv")
    asked = {"view": "posts", "format": "csv", "settings": {"k": 2}}
    saved = download(client, source, **asked, decimal_comma=decimal_comma)
    assert saved.startswith(b"\xef\xbb\xbfindex")
    rows = csv.DictReader(io.StringIO(saved.decode("utf-8-sig")), delimiter=separator)
    assert [(row["id"], row["text"]) for row in rows] == [(f"'{id}", text), ("'007", "'=1+1")]
    assert microsumm.summarize(io.BytesIO(saved), 2).texts[0] == text
    themes = download(
        client,
        {"id": "sample"},
        **{**asked, "view": "themes", "settings": {}},
        decimal_comma=decimal_comma,
    )
    share = next(csv.DictReader(io.StringIO(themes.decode()), delimiter=separator))["share"]
    assert share[1] == ("," if decimal_comma else ".")
    assert client.post("/api/sources/sample/summary", json={"format": "csv"}).text[0] == "i"


def test_a_drop_follows_its_post_when_the_file_is_edited(client):
    def texts(answer):
        return {node.text() for node in Html(answer["report"]).css(".line > .text")}

    settings = {"k": 9}
    first = view(client, upload(client, "\n".join(POSTS)), settings=settings)
    token = Html(first["report"]).css_first("#post-1 [data-do=drop]").attributes["data-value"]
    longer = upload(client, "\n".join(["Ferry stopped", *POSTS]))
    moved = view(client, longer, settings=settings, drop=[token])
    assert texts(moved) == {"Ferry stopped", POSTS[0], POSTS[2]}
    gone = view(client, upload(client, "\n".join(POSTS[::2])), settings=settings, drop=[token])
    assert texts(gone) == {*POSTS[::2]} and gone["dropped"][0]["text"] is None
    refused = view(client, upload(client, POSTS[1]), drop=[token])
    assert refused["refusal"] and refused["dropped"][0]["text"] == POSTS[1]


def test_messages_use_the_pages_words(client):
    plea = "Please help, my mother is trapped at 12 Mill Road, call me on 555-301-7788"
    source = upload(client, "text,note\n" + "".join(f'"{p}",x\n' for p in [*POSTS, plea]), "a.csv")
    brief = Html(view(client, source, view="brief")["report"])
    assert brief.css_first("#withheld li").text() == plea
    assert "555" not in download(client, source, format="html").decode()
    messages = [
        *(notice.text() for notice in brief.css(".notice")),
        view(client, source, settings={"k": 501})["detail"],
        view(client, source, settings={"k": "1.5"})["detail"],
        view(client, source, settings={"method": "lexrank", "options": {"damping": "x"}})[
            "refusal"
        ],
        view(client, source, settings={"since": "2026-01-01"})["refusal"],
        upload(client, "text,visibility\nHello there,direct\n", "a.csv")["detail"],
        upload(client, "text,date\nA b,01/02/2024\nC d,02/01/2024\n", "a.csv")["detail"],
    ]
    assert len(messages) >= 8 and all(messages)
    assert not [*filter(re.compile(r"--|\bk\b|index|dmy|integer|`").search, messages)]


def test_the_pages_uploads_expire_and_a_programs_do_not(client, monkeypatch):
    monkeypatch.setattr(limits, "UNUSED_SECONDS", 0)
    kept = client.post("/api/sources", files={"files": POSTS[0].encode()}).json()
    source = upload(client, POSTS[0])
    until(lambda: client.get(f"/api/sources/{source['id']}").status_code == 404, 60)
    assert client.get(f"/api/sources/{kept['id']}").is_success


@pytest.mark.parametrize(
    ("beat", "post_age", "warned"),
    [
        (Heartbeat(NOW - MINUTE, MINUTE, closed=False), 5, []),
        (Heartbeat(NOW - 3 * MINUTE, MINUTE, closed=False), 5, ["late"]),
        (Heartbeat(NOW - 50 * MINUTE, 60 * MINUTE, closed=False), 5, []),
        (Heartbeat(NOW, MINUTE, closed=False), 20, ["old"]),
        (Heartbeat(NOW, MINUTE, closed=True), 20, ["stopped", "old"]),
        (None, 5, ["No watcher"]),
    ],
)
def test_a_late_check_or_post_is_warned_of(beat, post_age, warned):
    warnings = status_of("", WatchStatus(beat, NOW - post_age * MINUTE), NOW).warnings
    assert all(word in warning for word, warning in zip(warned, warnings, strict=True))


def test_what_is_kept_between_controls_changes_no_brief(sample):
    plea = "Please help, my mother is trapped at 12 Mill Road, call me on 555-301-7788"
    rows = [*csv.DictReader(sample.read_text("utf-8").splitlines()), {"text": plea}]
    warm, last = microsumm.prepare(rows), len(rows) - 1
    changes = [{}, {"words": 60}, {"pin": [3]}, {"pin": [last]}, {"query": "shelter"}]
    changes += [{"pin": [3], "query": "shelter"}, {"drop": [3]}, {"pin": [5]}, {}]
    for change in changes:
        assert warm.brief(**change).render("json") == microsumm.brief(rows, **change).render("json")


def test_every_view_and_the_commands_report_name_the_event(client, sample):
    title = microsumm.brief(sample).title
    assert "Harbury" in title
    assert microsumm.summarize(sample, explain=True).scope.title == title
    for kind in ("brief", "posts", "themes", "places"):
        assert (
            title in Html(view(client, {"id": "sample"}, view=kind)["report"]).css("h1")[0].text()
        )

import csv
import gzip
import json
import os
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import httpx
import pytest
from fastapi import UploadFile

import microsumm
from microsumm import registry
from microsumm.progress import listening
from microsumm.read.unpack import BLOCK_BYTES
from microsumm.web import limits
from microsumm.web.bodies import Upload
from microsumm.web.uploads import read_upload

POSTS = ["Bridge closed on Mill Road", "Shelter open at the school", "Water is not safe to drink"]


def upload(client, content, name="posts.txt", **reading):
    return client.post("/api/sources", files={"files": (name, content)}, data=reading)


def summary(client, id, **body):
    return client.post(f"/api/sources/{id}/summary", json=body)


def test_summarize_returns_the_commands_json(client, cli, sample):
    posts = list(csv.DictReader(sample.read_text("utf-8").splitlines()))
    response = client.post("/api/summarize", json={"posts": posts, "k": 7})
    assert response.headers["content-type"] == "application/json"
    assert response.text == cli("summarize", sample, "-k", 7, "--format", "json").stdout


@pytest.mark.parametrize(
    "settings",
    [
        {"words": 40, "method": "lexrank", "options": {"damping": 0.5}},
        {"query": "shelter", "k": 2, "explain": True},
        {"since": "2026-03-10T12:00", "until": "2026-03-10", "every": "6h", "k": 2},
        {"pin": [3], "drop": [0, 1], "method": "random", "seed": 4},
    ],
)
@pytest.mark.parametrize("format", ["json", "markdown"])
def test_settings_mean_what_they_do_in_python(client, sample, settings, format):
    id = upload(client, gzip.compress(sample.read_bytes()), "flood.csv.gz").json()["id"]
    expected = microsumm.summarize(sample, **settings).render(format)
    assert summary(client, id, **settings, format=format).text == expected


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("brief", {"words": 60, "title": "Flood", "timezone": "Asia/Tokyo", "pin": [1]}),
        ("themes", {"n": 3, "by": "author", "drop": [0]}),
        ("places", {"k": 1, "query": "flood"}),
    ],
)
def test_the_other_results_are_those_of_python(client, sample, kind, settings):
    posts = list(csv.DictReader(sample.read_text("utf-8").splitlines()))
    id = upload(client, sample.read_bytes(), sample.name).json()["id"]
    expected = getattr(microsumm, kind)(posts, **settings)
    of_posts = client.post(f"/api/{kind}", json=settings | {"posts": posts})
    assert of_posts.text == expected.render("json")
    of_source = client.post(f"/api/sources/{id}/{kind}", json=settings | {"format": "markdown"})
    assert of_source.text == expected.render("markdown")


def test_a_theme_narrows_a_summary_to_all_its_posts(client):
    among = {"n": 3, "since": "2026-03-10T20:00"}
    for theme in client.post("/api/sources/sample/themes", json=among).json()["themes"]:
        chosen = {"post": theme["members"][-1], "among": among}
        answer = summary(client, "sample", theme=chosen, since=among["since"], k=99, method="lsa")
        posts = answer.json()["posts"]
        assert {post["index"] for post in posts} <= set(theme["members"])
        assert sum(post["support"] for post in posts) == theme["size"]
        assert answer.json()["scope"]["theme"] == theme["label"]
    assert "Choose another" in summary(client, "sample", theme={"post": 999}).json()["detail"]


def test_the_sample_says_that_it_is_invented(client):
    assert "invented" in summary(client, "sample").json()["notices"][0]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({}, "needs posts"),
        ({"posts": []}, "posts"),
        ({"posts": POSTS, "k": 0}, "k should be greater than or equal to 1."),
        ({"posts": POSTS, "k": "many"}, "k should be a valid integer"),
        ({"posts": POSTS, "k": limits.POSTS + 1}, "less than or equal to 500"),
        ({"posts": POSTS, "k": 1, "words": 9}, "not both"),
        ({"posts": POSTS, "method": "best"}, "Choose from: digest"),
        ({"posts": POSTS, "options": {"speed": 1}}, "Unknown option 'speed'"),
        ({"posts": POSTS, "since": "2020-01-01"}, "no times"),
        ({"posts": POSTS, "pick": 0}, "no Pareto front"),
        ({"posts": POSTS, "pin": [2**70]}, "pin should be less than"),
        ({"posts": POSTS, "query": "\ud83d"}, "query"),
        ({"posts": POSTS, "method": "lsa", "options": {"topics": "\ud83d"}}, "printable"),
        ([1], "JSON object"),
    ],
)
def test_mistakes_get_one_plain_sentence(client, body, words):
    headers = {"Content-Type": "application/json"}
    response = client.post("/api/summarize", content=json.dumps(body), headers=headers)
    assert response.status_code in (400, 422)
    assert words in response.json()["detail"]
    assert "\n" not in response.json()["detail"]


def test_openapi_describes_the_request(client):
    description = client.get("/openapi.json").json()
    assert "post" in description["paths"]["/api/summarize"]
    schema = description["components"]["schemas"]["Summarize"]
    assert {"posts", "k", "method", "text_column"} <= schema["properties"].keys()
    assert client.get("/docs").status_code == client.get("/redoc").status_code == 404


def test_uploads_leave_no_file_and_show_no_server_path(client, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    refused = upload(client, b"text,id\nhello,1\n", "../../table.csv", text_column="body")
    assert refused.status_code == 400
    source = upload(client, " ".join(f"{p}." for p in POSTS), "../notes.txt", documents=True).json()
    answer = summary(client, source["id"])
    assert {post["source"] for post in answer.json()["posts"]} == {source["name"]} == {"notes.txt"}
    assert str(tmp_path) not in refused.text + answer.text
    assert not list(tmp_path.iterdir())
    client.delete(f"/api/sources/{source['id']}")
    assert summary(client, source["id"]).status_code == 404


def test_progress_names_the_users_file_not_the_servers_copy():
    line = b"Bridge closed on Mill Road. " * 40 + b"\n"
    file = UploadFile(BytesIO(line * (BLOCK_BYTES // len(line) + 1)), filename="posts.txt")
    labels = []
    with listening(lambda label, done, total: labels.append(label)):
        read_upload(Upload(files=[file]))
    assert "Reading posts.txt" in labels


def test_the_upload_used_longest_ago_makes_room(serve, monkeypatch):
    monkeypatch.setattr(limits, "KEPT_POSTS", 2 * len(POSTS))
    client = serve()
    first, second = (upload(client, "\n".join(POSTS)).json()["id"] for _ in range(2))
    summary(client, first)
    upload(client, "\n".join(POSTS))
    assert [summary(client, id).status_code for id in (first, second)] == [200, 404]


def test_twenty_requests_at_once_get_their_own_answers(client, sample):
    lines = [row["text"] for row in csv.DictReader(sample.read_text("utf-8").splitlines())]
    id = upload(client, "\n".join(lines)).json()["id"]
    methods = ["digest", "lexrank", "sumbasic", "random", "voting"]

    def ask(n):
        settings = {"k": n + 1, "method": methods[n % 5], "seed": n}
        if n % 2:
            return summary(client, id, **settings).json(), lines, settings
        own = lines[n:]
        return client.post("/api/summarize", json={"posts": own, **settings}).json(), own, settings

    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(ask, range(20)))
    for answer, posts, settings in answers:
        assert [p["text"] for p in answer["posts"]] == microsumm.summarize(posts, **settings).texts


def test_the_page_answers_while_programs_keep_every_worker_busy(client, plugin):
    body = {"posts": POSTS, "method": "patient"}
    with ThreadPoolExecutor(20) as pool:
        waiting = [pool.submit(client.post, "/api/summarize", json=body) for _ in range(20)]
        try:
            assert plugin.started.wait(60)
            assert client.get("/").is_success
            assert client.post("/page/sample/view", json={}, headers={"X-Job": "a"}).is_success
            assert not any(request.done() for request in waiting)
        finally:
            plugin.release.set()
    assert all(request.result().is_success for request in waiting)


def test_a_plugin_that_cannot_load_leaves_the_page_working(client, plugin, monkeypatch):
    monkeypatch.setattr(registry, "_plugins", lambda: {"broken": "microsumm.registry:Gone"})
    assert client.get("/").is_success
    assert "Cannot load" in summary(client, "sample", method="broken").json()["detail"]


def test_work_stops_at_the_time_limit(client, plugin, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS", 0.2)
    response = summary(client, "sample", method="patient")
    assert response.status_code == 504
    assert "Stopped after" in response.json()["detail"]


def test_stopping_the_server_stops_its_work(plugin, serve, caplog):
    client = serve()
    with ThreadPoolExecutor() as pool:
        request = pool.submit(summary, client, "sample", method="patient")
        assert plugin.started.wait(60)
        client.server.should_exit = True
    assert request.result().json() == {"detail": "The server is stopping."}
    assert plugin.ended.wait(60)
    assert not caplog.get_records("call")


def test_the_command_serves_its_file_and_stops_quietly(sample, cli):
    line = [sys.executable, "-m", "microsumm", "serve", str(sample), "--port", "0"]
    environment = os.environ | {"MICROSUMM_PAGE_TOKEN": "a-token-for-this-test"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(line, text=True, env=environment, **pipes) as server:
        try:
            url = httpx.URL(server.stdout.readline().strip())
            assert url.host == "127.0.0.1"
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                assert client.get("/api/sources/served").status_code == 401
                client.get("/?token=a-token-for-this-test")
                assert client.get("/api/sources/served").json()["name"] == sample.name
            assert "Give another --port" in cli("serve", "--port", url.port).stderr
        finally:
            server.send_signal(signal.SIGTERM)
        log = server.stderr.read()
    assert "Traceback" not in log and "a-token-for-this-test" not in log
    assert server.returncode == 0

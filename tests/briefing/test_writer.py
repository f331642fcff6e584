"""Against a stand-in on loopback, and against the server that MICROSUMM_TEST_WRITER names."""

import json
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import microsumm
from microsumm.briefing.faithful import is_faithful
from microsumm.briefing.writer import checked

BRIDGE = "Castle Bridge closed to traffic, police say"
TOLL = "At least 5 dead and 11 injured in Harbury"
WATER = "Tap water is not safe in Eastfield"
FEARED = "Dozens feared trapped in the mine"
FERRY = "Ferries from Alby to Brill cancelled"
APPEAL = "Donate to the flood appeal https://example.org/appeal"


@pytest.mark.parametrize(
    ("sentence", "lines", "passes"),
    [
        ("Police say that Castle Bridge is closed to traffic.", [BRIDGE], True),
        ("At least 5 are dead and 11 are injured in Harbury.", [TOLL], True),
        (f"{WATER}, and ferries from Alby to Brill are cancelled.", [WATER, FERRY], True),
        ("Donate to the flood appeal at https://example.org/appeal.", [APPEAL], True),
        ("At least 6 dead and 11 injured in Harbury.", [TOLL], False),
        ("At least 11 dead and 5 injured in Harbury.", [TOLL], False),
        ("At least five hundred dead and 11 injured in Harbury.", [TOLL], False),
        ("5 dead and 11 injured in Harbury.", [TOLL], False),
        ("At least 5 dead and 11 injured in Stanmoor.", [TOLL], False),
        ("Tap water is safe in Eastfield.", [WATER], False),
        ("Tap water is not safe.", [WATER], False),
        ("Boil water notice for Alby.", ["Boil water notice lifted for Alby"], False),
        ("The power is in Alby.", ["The power is out in Alby"], False),
        ("Alby clinic shut.", ["Alby clinic shut today. Phones work"], False),
        ("Tap water is safe, not in Eastfield.", [WATER], False),
        ("Castle Bridge is not closed to traffic, police say.", [BRIDGE], False),
        ("Castle Bridge is open to traffic, police say.", [BRIDGE], False),
        ("Castle Bridge is closed to traffic.", [BRIDGE], False),
        ("Dozens are trapped in the mine.", [FEARED], False),
        ("Ferries to Alby from Brill are cancelled.", [FERRY], False),
        ("Donate to the flood appeal at https://example.net/appeal.", [APPEAL], False),
        ("Donate to the flood appeal.", [APPEAL], False),
        (f"{WATER} <script>", [WATER], False),
        (
            "Schools are open and shelters are closed.",
            ["Schools are closed", "Shelters are open"],
            False,
        ),
    ],
)
def test_the_check(sentence, lines, passes):
    assert is_faithful(sentence, lines) == passes


def test_a_sentence_that_fails_or_is_missing_is_replaced_by_its_lines():
    reply = (
        f"<think>Hm [1].</think>{BRIDGE}. [1] Tap water is safe in Eastfield [2]. Send money [9]."
    )
    assert checked(reply, [BRIDGE, WATER, FERRY]) == [
        (f"{BRIDGE}.", [0], True),
        (WATER, [1], False),
        (FERRY, [2], False),
    ]


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            own.requests.append((self.path, self.headers["Authorization"], body))
            status, reply = own.answer(body["messages"][-1]["content"])
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(reply.encode())

        do_GET = do_POST

        def log_message(self, *_):
            pass

    own = HTTPServer(("127.0.0.1", 0), Handler)
    own.requests, own.url = [], f"http://127.0.0.1:{own.server_port}/v1"
    threading.Thread(target=own.serve_forever, args=(0.01,), daemon=True).start()
    yield own
    own.shutdown()
    own.server_close()


def with_wrong_toll(lines):
    text = re.sub(r"(?m)^(\[\d+\]) (.*)$", r"\2 \1.", lines).replace("3,200", "32,000")
    return 200, json.dumps({"choices": [{"message": {"role": "assistant", "content": text}}]})


def test_only_the_lines_are_sent_and_a_wrong_number_does_not_come_back(
    server, sample, sample_brief, monkeypatch
):
    monkeypatch.setenv("MICROSUMM_WRITER_KEY", "secret")
    server.answer = with_wrong_toll
    brief = microsumm.brief(sample, writer=server.url, writer_model="small")
    assert {(path, key, body["model"]) for path, key, body in server.requests} == {
        ("/v1/chat/completions", "Bearer secret", "small")
    }
    sent = "\n".join(body["messages"][-1]["content"] for *_, body in server.requests)
    assert re.sub(r"(?m)^\[\d+\] ", "", sent).split("\n") == sample_brief.texts
    assert [said.text for said in brief.prose if not said.written] == [
        text for text in brief.texts if "3,200" in text
    ]
    for page in map(brief.render, brief.renderers):
        assert "32,000" not in page and "3,200 homes" in page and "secret" not in page


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((500, "x"), "status 500"),
        ((302, ""), "status 302"),
        ((200, "<html>"), "no chat completion"),
    ],
)
def test_a_writer_that_fails_costs_no_line(server, sample, sample_brief, answer, cause):
    server.answer = lambda _: answer
    brief = microsumm.brief(sample, writer=server.url, writer_model="small")
    assert brief.lines == sample_brief.lines and not brief.prose
    assert cause in brief.notices[-1] and len(server.requests) == 1


@pytest.mark.parametrize(
    "options", [{"writer": "localhost:8080", "writer_model": "m"}, {"writer_model": "m"}]
)
def test_a_mistake_shows_before_the_posts_are_read(options):
    with pytest.raises(microsumm.OptionError, match="writer"):
        microsumm.brief("absent.csv", **options)


@pytest.mark.skipif("MICROSUMM_TEST_WRITER" not in os.environ, reason="needs a real server")
def test_a_real_server(sample):
    brief = microsumm.brief(sample, writer=os.environ["MICROSUMM_TEST_WRITER"], writer_model="any")
    assert sorted(i for said in brief.prose for i in said.lines) == list(range(len(brief.lines)))
    assert any(said.written for said in brief.prose)
    for said in brief.prose:
        cited = " ".join(brief.lines[i].text for i in said.lines)
        assert set(re.findall(r"\d+", said.text)) == set(re.findall(r"\d+", cited))

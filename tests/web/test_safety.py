"""Foreign names appear only in headers: every connection is to the test's own loopback server."""

import sys

import pytest

from microsumm.errors import OptionError
from microsumm.registry import BUILT_IN, method_class
from microsumm.web import address, limits

BODY = {"posts": ["Bridge closed on Mill Road", "Shelter open at the school"]}
TOKEN = "a-token-for-this-test"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "[::1]:9000"}, 200),
        ({"Host": "site.example"}, 403),
        ({"Host": "site.example", "Origin": "http://site.example"}, 403),
        ({"Host": "localhost.site.example"}, 403),
        ({"Host": "127.0.0.1.site.example"}, 403),
        ({"Host": "site.example@localhost"}, 403),
        ({"Host": "localhost:80.site.example"}, 403),
        ({"Origin": "https://site.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(client, headers, status):
    assert client.get("/", headers=headers).status_code == status
    assert client.post("/api/summarize", json=BODY, headers=headers).status_code == status


def test_another_site_may_link_to_the_page_and_no_more(client):
    headers = {"Sec-Fetch-Site": "cross-site"}
    page = client.get("/", headers=headers)
    assert page.is_success
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"]
    assert client.get("/api/sources/sample", headers=headers).status_code == 403


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "site.example"])
def test_listening_elsewhere_requires_a_real_token(host):
    with pytest.raises(OptionError, match="requires a token"):
        address.check_token(host, None)
    for weak in ("", "short"):
        with pytest.raises(OptionError, match="at least 16"):
            address.check_token(host, weak)
    address.check_token(host, TOKEN)


def test_the_command_checks_the_token_before_it_listens(monkeypatch):
    from microsumm.cli import serve

    monkeypatch.setattr(address, "listen", lambda *_: pytest.fail("listened"))
    with pytest.raises(OptionError, match="requires a token"):
        serve.command.__wrapped__(host="0.0.0.0", reading={})


def test_with_a_token_every_request_needs_it(serve):
    client = serve(token=TOKEN)
    for path in ("/", "/?token=wröng", "/openapi.json", "/static/page.js", "/api/sources/sample"):
        assert client.get(path).status_code == 401

    def status(**headers):
        return client.post("/api/summarize", json=BODY, headers=headers).status_code

    assert status() == status(Authorization="Bearer wrong") == 401
    assert status(Authorization=f"Bearer {TOKEN}", Host="office.example") == 200
    assert status(Authorization=f"Bearer {TOKEN}", Origin="http://site.example") == 403
    entry = client.get(f"/?token={TOKEN}")
    assert entry.headers["location"] == "/" and "HttpOnly" in entry.headers["set-cookie"]
    assert status() == 200


def test_a_path_in_a_request_is_never_opened(client, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("The confidential marmalade recipe.\n")
    path = str(private)
    for body in (
        {"posts": path},
        {"posts": [path]},
        {"posts": [path], "documents": True},
        {"posts": [{"text": "hello", "path": path}], "text_column": "path"},
        {"posts": {"a": path}, "documents": True},
    ):
        response = client.post("/api/summarize", json=body)
        assert response.status_code < 500 and "marmalade" not in response.text
    id = client.post("/api/sources", files={"files": (path, path)}).json()["id"]
    assert client.post(f"/api/sources/{id}/summary", json={}).json()["posts"][0]["text"] == path
    assert private.read_text() == "The confidential marmalade recipe.\n"
    for route in ("/static/", "/api/sources/"):
        assert client.get(route + path.replace("/", "%2F")).status_code == 404


@pytest.mark.parametrize("field", ["scheduler", "output", "files", "model", "vectors", "encoder"])
def test_the_commands_other_options_are_unknown(client, field):
    response = client.post("/api/summarize", json=BODY | {field: "local"})
    assert f"Unknown field '{field}'" in response.json()["detail"]


def test_options_that_reach_files_or_downloads_are_refused_and_not_offered(client, tmp_path):
    offered = {m["name"]: m["options"] for m in client.get("/api/methods").json()}
    options = [(m, o) for m in BUILT_IN for o in method_class(m).options().values()]
    local = [(method, option.name) for method, option in options if option.local is True]
    assert {("learn2summ", "model"), ("mootweetsumm", "vectors")} <= set(local)
    for method, name in local:
        assert name not in [option["name"] for option in offered[method]]
        settings = {"method": method.upper(), "options": {name.replace("_", "-"): str(tmp_path)}}
        for refusal in refusals(client, settings):
            assert "only the command and Python accept it" in refusal


def refusals(client, settings, view="posts"):
    """Of the API, of the page's view and of its download."""
    route = "summarize" if view == "posts" else view
    asked = {"view": view, "settings": settings}
    answers = [
        client.post(f"/api/{route}", json=BODY | settings).json(),
        client.post("/page/sample/view", json=asked).json(),
        client.post("/page/sample/download", json=asked | {"format": "json"}).json(),
    ]
    return [answer.get("detail") or answer["refusal"] for answer in answers]


@pytest.mark.parametrize("view", ["brief", "posts", "themes", "places"])
@pytest.mark.parametrize("field", ["writer", "writer_model", "encoder", "since_brief"])
def test_no_request_sets_a_writer_or_an_encoder(client, view, field):
    for refusal in refusals(client, {field: "local"}, view):
        assert f"Unknown field '{field}'" in refusal


def test_no_request_names_a_method_by_its_module(client, tmp_path, monkeypatch):
    (tmp_path / "own_method.py").write_text("from microsumm.methods.lsa import *")
    monkeypatch.syspath_prepend(tmp_path)
    named = "own_method:Lsa"
    for settings in ({"method": named}, {"method": "voting", "options": {"base": named}}):
        assert all(refusals(client, settings))
    compared = client.post("/page/sample/view", json={"view": "posts", "compare": [named]})
    assert "Unknown method" in compared.json()["report"]
    assert "own_method" not in sys.modules


def test_of_a_list_of_choices_only_the_local_ones_are_refused(client, plugin):
    plugin.release.set()

    def answers(atlas):
        alone = {"method": "patient", "options": {"atlas": atlas}}
        voting = {"method": "voting", "options": {"base": f"patient:atlas={atlas}"}}
        return [client.post("/api/summarize", json=BODY | settings) for settings in (alone, voting)]

    assert all(answer.is_success for answer in answers("bundled"))
    assert all("unless it is bundled or none" in answer.text for answer in answers("fetched"))
    offered = {o["name"]: o["choices"] for o in client.get("/api/methods").json()[-1]["options"]}
    assert set(offered["atlas"]) == {"none", "bundled"}


def test_no_method_downloads_by_default_alone_or_in_an_ensemble(client, monkeypatch):
    # With no module to import, a method that wanted the hub would fail.
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    requests = [{"method": name} for name in BUILT_IN]
    requests.append({"method": "voting", "options": {"base": ["mootweetsumm", "learn2summ"]}})
    for settings in requests:
        response = client.post("/api/sources/sample/summary", json=settings | {"k": 3})
        assert response.is_success, (settings, response.text)


@pytest.mark.parametrize(
    ("base", "words"),
    [
        ("lsa, learn2summ:model=model.json", "only the command and Python accept it"),
        (["MooTweetSumm:vectors=hub"], "only the command and Python accept it"),
        (["mootweetsumm:distance=sentence"], "only the command and Python accept it"),
        (["voting:base=lsa,patient:notes=a"], "Unknown option 'notes'"),
        (["patient:notes=a"], "only the command and Python accept it"),
        (["mootweetsumm:generations=10000"], "at most 250"),
        ([{"method": "learn2summ", "model": "model.json"}], "Option base cannot be"),
        (["microsumm.methods.lsa:Lsa"], "Unknown method"),
    ],
)
def test_an_ensembles_base_methods_are_held_to_the_same_rules(client, plugin, base, words):
    plugin.release.set()
    body = BODY | {"method": "voting", "options": {"base": base}}
    assert words in client.post("/api/summarize", json=body).json()["detail"]


def test_a_base_method_may_have_harmless_options(client):
    body = BODY | {"method": "voting", "options": {"base": "lsa,mead:position=3"}}
    assert client.post("/api/summarize", json=body).is_success


def test_a_plugins_free_text_counts_as_local(client, plugin):
    plugin.release.set()

    def status(**options):
        body = BODY | {"method": "patient", "options": options}
        return client.post("/api/summarize", json=body).status_code

    assert (status(rounds=2), status(notes="a"), status(extras=["a"])) == (200, 400, 400)


def test_options_cannot_ask_for_unbounded_work(client):
    body = BODY | {"method": "mootweetsumm", "options": {"generations": "10000"}}
    assert "at most 250" in client.post("/api/summarize", json=body).json()["detail"]


def test_bodies_past_the_limit_are_refused_whether_announced_or_not(client, monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 20_000)
    monkeypatch.setattr(limits, "JSON_BYTES", 1_000)
    assert client.post("/api/sources", files={"files": b"flood\n" * 1_000}).status_code == 201
    response = client.post("/api/sources", files={"files": b"flood\n" * 4_000})
    assert (response.status_code, "0.02 MB" in response.json()["detail"]) == (413, True)
    chunks = iter([b'{"posts": ["', b"a" * 2_000, b'"]}'])
    headers = {"Content-Type": "application/json"}
    assert client.post("/api/summarize", content=chunks, headers=headers).status_code == 413

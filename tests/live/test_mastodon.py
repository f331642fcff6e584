import logging

import pytest

import microsumm
from benchmarks.loopback.mastodon import Mastodon
from microsumm.errors import InputError, OptionError
from microsumm.live.mastodon_api import Server


@pytest.fixture
def following(mastodon, watching):
    return lambda **keywords: watching(
        "mastodon", **{"url": mastodon.url, "tag": "#Flood"} | keywords
    )


@pytest.fixture
def token(mastodon, monkeypatch):
    monkeypatch.setenv("MASTODON_TOKEN", mastodon.token)
    return mastodon.token


def post(server, numbers):
    return [server.post(text) for text in reports(numbers)]


def reports(numbers):
    return [f"#flood report {number}" for number in numbers]


def first_error(mastodon, store):
    with pytest.raises(InputError) as caught:
        next(microsumm.watch("mastodon", store, url=mastodon.url, tag="flood"))
    return str(caught.value)


def test_polling_pages_through_all_that_was_missed(mastodon, following):
    post(mastodon, range(5))
    mastodon.post("#lunch")
    with following() as watcher:
        watcher.holds(*reports(range(5)))
    post(mastodon, range(5, 500))
    with following() as watcher:
        watcher.holds(*reports(range(500)))
    assert not any(given or "streaming" in path for path, given in mastodon.requests)


def test_polling_finds_old_edits_deletions_and_late_posts(mastodon, following):
    ids = post(mastodon, range(100))
    with following() as watcher:
        watcher.holds(*reports(range(100)))
        mastodon.delete(ids[0])
        mastodon.edit(ids[1], "#flood corrected")
        mastodon.edit(ids[2], "no tag any more")
        mastodon.edit(ids[99], "")
        mastodon.post("#flood late", id=ids[30] + 1)
        watcher.holds(*reports(range(3, 99)), "#flood corrected", "no tag any more", "#flood late")


@pytest.mark.parametrize("include_private", [False, True])
def test_a_post_for_followers_is_private(mastodon, following, store, include_private):
    first, _ = post(mastodon, range(2))
    mastodon.statuses[first]["visibility"] = "private"
    with following(include_private=include_private) as watcher:
        watcher.holds(*reports([0, 1] if include_private else [1]))
    post(mastodon, [2])
    with following(closing_digest=True) as watcher:
        watcher.holds(*reports([0, 1, 2] if include_private else [1, 2]))
    for result in (watcher.updates[-1], microsumm.summarize(store)):
        assert ("private posts" in result.render()) is include_private


def test_a_post_with_two_tags_counts_once(mastodon, following):
    texts = ["#flood and #storm", "#storm alone", "#洪水 alone"]
    for text in texts:
        mastodon.post(text)
    with following(tag=["flood", "storm", "洪水"]) as watcher:
        watcher.holds(*texts)


def test_the_stream_brings_posts_edits_and_deletions(mastodon, following, token):
    with following() as watcher:
        watcher.until(lambda: mastodon.streams and len(mastodon.requests) > 3)
        mastodon.answers.extend([(503, {}, "")] * 1_000)
        first, second = post(mastodon, range(2))
        watcher.holds(*reports(range(2)))
        mastodon.edit(first, "#flood corrected")
        mastodon.delete(second)
        watcher.holds("#flood corrected")


@pytest.mark.parametrize("fault", ["drop", "silent"])
def test_what_a_broken_stream_missed_is_fetched(mastodon, following, token, fault):
    first, _ = post(mastodon, range(2))
    with following(idle_timeout=0.5, interval=2) as watcher:
        watcher.holds(*reports(range(2)))
        watcher.until(lambda: mastodon.streams)
        mastodon.fail(fault)
        mastodon.delete(first)
        post(mastodon, range(2, 60))
        watcher.holds(*reports(range(1, 60)))
        watcher.until(lambda: mastodon.streams)


def test_the_rate_limit_is_never_exceeded(mastodon, following):
    mastodon.allowance, mastodon.window_seconds = 4, 0.3
    post(mastodon, range(130))
    with following() as watcher:
        watcher.holds(*reports(range(130)))
    assert mastodon.over_limit == 0


def test_passing_faults_are_waited_out(mastodon, following):
    mastodon.answers.extend([(502, {}, ""), (200, {}, "<html>"), (429, {"Retry-After": "1"}, "")])
    post(mastodon, [1])
    with following() as watcher:
        watcher.holds(*reports([1]))
    assert any("HTTP 429; trying again in 1." in notice for notice in watcher.notices)


def test_a_closed_timeline_asks_for_a_token(mastodon, store):
    mastodon.needs_token = True
    assert "set MASTODON_TOKEN" in first_error(mastodon, store)
    assert not list(store.parent.iterdir())


def test_an_applications_token_polls_and_says_what_a_stream_needs(mastodon, following, token):
    mastodon.is_user_token = False
    with following() as watcher:
        watcher.says("has to be a user's")
        post(mastodon, [1])
        watcher.holds(*reports([1]))


def test_a_refused_token_is_not_repeated(mastodon, store, monkeypatch):
    monkeypatch.setenv("MASTODON_TOKEN", "stale-secret")
    error = first_error(mastodon, store)
    assert "refused the token" in error
    assert "stale-secret" not in error


def test_the_token_stays_out_of_the_store_and_logs(mastodon, following, token, store, caplog):
    caplog.set_level(logging.DEBUG)
    mastodon.answers.append((500, {}, token))
    post(mastodon, [1])
    with following() as watcher:
        watcher.holds(*reports([1]))
    assert {given for _, given in mastodon.requests} == {f"Bearer {token}"}
    assert token not in caplog.text + repr(watcher.notices) + repr(watcher.updates)
    assert not any(token.encode() in file.read_bytes() for file in store.parent.iterdir())


def test_the_token_follows_no_redirect_and_no_link(mastodon, following, token, store):
    with Mastodon(token) as other:
        elsewhere = f"{other.url}/api/v1/streaming/hashtag?tag=flood"
        mastodon.stream_answer = 301, {"Location": elsewhere}, ""
        mastodon.answers.append((200, {"Link": f'<{elsewhere}>; rel="prev"'}, "[]"))
        with following() as watcher:
            watcher.says("--streaming-url")
            post(mastodon, [1])
            watcher.holds(*reports([1]))
        mastodon.answers.append((307, {"Location": elsewhere}, ""))
        assert "redirects" in first_error(mastodon, store)
        assert not other.requests
        with following(streaming_url=other.url) as watcher:
            watcher.until(lambda: other.streams)


def test_the_token_goes_through_no_proxy_in_the_clear(mastodon, following, token, monkeypatch):
    post(mastodon, [1])
    with Mastodon() as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url)
        with following() as watcher:
            watcher.holds(*reports([1]))
    assert not proxy.requests


def test_a_token_needs_encryption_beyond_this_machine(mastodon, token, monkeypatch):
    monkeypatch.setattr("microsumm.live.mastodon_api.is_loopback", lambda host: False)
    with pytest.raises(OptionError, match="unencrypted"):
        Server(mastodon.url, 1)


def test_a_malformed_token_is_not_quoted(mastodon, store, monkeypatch):
    monkeypatch.setenv("MASTODON_TOKEN", "secret\nsecond line")
    with pytest.raises(OptionError) as caught:
        microsumm.watch("mastodon", store, url=mastodon.url, tag="flood")
    assert "secret" not in str(caught.value)

"""The labels of Bluesky's authors. An author's wish to stay out of public view is one of them.

It stands on the profile, and Jetstream sends posts without theirs.
"""

import time

import msgspec

from microsumm.errors import InputError, require
from microsumm.hosts import is_loopback
from microsumm.live import network
from microsumm.live.jetstream_events import Event

DEFAULT_URL = "https://public.api.bsky.app"

_AT_ONCE = 25  # The most that the API takes.
_KEPT_SECONDS = 600  # Spares most requests for busy authors, and soon heeds a change of mind.


class _Label(msgspec.Struct):
    val: str
    neg: bool = False


class _Profile(msgspec.Struct):
    did: str
    labels: list[_Label] = []


class _Answer(msgspec.Struct):
    profiles: list[_Profile]


class Profiles:
    def __init__(self, url: str, idle_seconds: float) -> None:
        parts = network.address(url, "http")
        self._host = network.host_of(parts)
        self._client = require("httpx", "watch").Client(
            base_url=f"{parts.scheme}://{parts.netloc}/xrpc/",
            headers={"User-Agent": "microsumm"},
            timeout=idle_seconds,
            trust_env=not is_loopback(parts.hostname),
        )
        self._labels: dict[str, list[str]] = {}
        self._since = time.monotonic()

    def close(self) -> None:
        self._client.close()

    def with_labels(self, events: list[Event]) -> list[Event]:
        """With the `author.labels` that the readers' privacy rule goes by."""
        self._look_up({str(e.get("did")) for e in events if "record" in e.get("commit", e)})
        return [e | {"author": {"labels": self._labels.get(str(e.get("did")))}} for e in events]

    def _look_up(self, authors: set[str]) -> None:
        if time.monotonic() - self._since > _KEPT_SECONDS:
            self._labels, self._since = {}, time.monotonic()
        unknown = sorted(authors - self._labels.keys())
        for start in range(0, len(unknown), _AT_ONCE):
            asked = unknown[start : start + _AT_ONCE]
            found = {p.did: [one.val for one in p.labels if not one.neg] for p in self._get(asked)}
            self._labels |= {author: found.get(author, []) for author in asked}

    def _get(self, authors: list[str]) -> list[_Profile]:
        import httpx

        try:
            response = self._client.get("app.bsky.actor.getProfiles", params={"actors": authors})
            if response.is_success:
                return msgspec.json.decode(response.content, type=_Answer).profiles
        except (httpx.HTTPError, ValueError):
            raise network.Interrupted(f"no profiles from {self._host}") from None
        problem = f"{self._host} answered HTTP {response.status_code} for profiles"
        if network.is_passing(response.status_code):
            raise network.Interrupted(problem, network.seconds_asked(response.headers))
        raise InputError(f"{problem}. Check --profiles-url.")

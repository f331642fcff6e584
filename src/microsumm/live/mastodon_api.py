"""Requests to the one Mastodon server that the user named."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import msgspec

from microsumm.errors import InputError, OptionError, require
from microsumm.hosts import is_loopback
from microsumm.live import network
from microsumm.live.network import Interrupted
from microsumm.live.outlet import Outlet

if TYPE_CHECKING:
    import httpx

TOKEN_VARIABLE = "MASTODON_TOKEN"
_RESET = "X-RateLimit-Reset"


class Refused(InputError):
    """The server will not answer this request, now or later."""


class Missing(Refused):
    """The server has nothing at this address."""


class Server:
    """Follows no redirect, and its messages quote nothing that could echo the token."""

    def __init__(self, url: str, idle_seconds: float) -> None:
        httpx = require("httpx", "watch")
        require("httpx_sse", "watch")
        parts = network.address(url, "http")
        self.host = network.host_of(parts)
        local = is_loopback(parts.hostname)
        token = os.environ.get(TOKEN_VARIABLE, "").strip().removeprefix("Bearer ")
        # An HTTP library would quote a malformed header in its error.
        if not re.fullmatch(r"[!-~]*", token):
            raise OptionError(f"{TOKEN_VARIABLE} holds characters that no token has.")
        if token and parts.scheme == "http" and not local:
            raise OptionError(f"A token would travel to {self.host} unencrypted. Use https://.")
        self._token, self.has_token = token, bool(token)
        self._client = httpx.Client(
            base_url=f"{parts.scheme}://{parts.netloc}/api/v1/",
            headers={"User-Agent": "microsumm"}
            | ({"Authorization": f"Bearer {token}"} if token else {}),
            timeout=idle_seconds,
            follow_redirects=False,
            # A proxy would see the token of an unencrypted request.
            trust_env=not local,
        )
        self._seconds_owed = 0.0
        """How long the next request must wait for the allowance to be renewed."""
        self.pace = 0.0
        """The seconds between requests at which the allowance lasts until it is renewed."""

    def close(self) -> None:
        self._client.close()

    def get(self, outlet: Outlet, path: str, kind: type, **query: Any) -> Any:
        wait, self._seconds_owed = self._seconds_owed, 0
        if wait:
            outlet.say(f"{self.host}: the rate limit is reached; waiting {wait:.0f} s.")
        outlet.sleep(wait)
        with self._faults():
            response = self._client.get(path, params=query)
        left = response.headers.get("X-RateLimit-Remaining", "")
        if left.isdecimal() and response.status_code != 429:
            reset = network.seconds_asked(response.headers, _RESET)
            self.pace = reset / int(left) if int(left) else 0
            self._seconds_owed = 0 if int(left) else reset
        self._check(response)
        try:
            return msgspec.json.decode(response.content, type=kind)
        except ValueError:
            raise Interrupted("the answer is not Mastodon's JSON") from None

    def stream(self, tag: str) -> Iterator[tuple[str, str]]:
        """The name and the data of each event."""
        from httpx_sse import connect_sse

        with (
            self._faults(),
            connect_sse(self._client, "GET", "streaming/hashtag", params={"tag": tag}) as source,
        ):
            self._check(source.response)
            yield from ((event.event, event.data) for event in source.iter_sse())

    @contextmanager
    def _faults(self) -> Iterator[None]:
        import httpx

        try:
            yield
        except httpx.TimeoutException:
            raise Interrupted(f"silent for {self._client.timeout.read:g} s") from None
        except httpx.ConnectError as error:
            raise Interrupted(f"cannot connect ({error})") from None
        except (httpx.HTTPError, httpx.InvalidURL):
            raise Interrupted("the connection was lost") from None

    def _check(self, response: "httpx.Response") -> None:
        status, headers = response.status_code, response.headers
        if response.is_success:
            return
        if network.is_passing(status):
            reset = network.seconds_asked(headers, _RESET) if status == 429 else 0
            raise Interrupted(f"HTTP {status}", max(reset, network.seconds_asked(headers)))
        if response.has_redirect_location:
            target = urlsplit(headers["Location"]).hostname or self.host
            if self._token and self._token.lower() in target:
                target = "another host"
            problem = f"redirects to {target}, and redirects are not followed"
        elif status in (401, 403, 422) and self._token:
            problem = (
                f"refused the token in {TOKEN_VARIABLE}, which has to be a user's (HTTP {status})"
            )
        elif status in (401, 403, 422):
            problem = f"needs a user's token: set {TOKEN_VARIABLE} (HTTP {status})"
        else:
            problem = f"answered HTTP {status} where Mastodon has its API"
        raise (Missing if status in (404, 410) else Refused)(f"{self.host} {problem}.")

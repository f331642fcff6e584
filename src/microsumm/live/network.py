"""What the live services share: addresses, back-off and rate limits."""

import random
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from urllib.parse import SplitResult, urlsplit

from dateutil.parser import parse

from microsumm.errors import OptionError
from microsumm.live.outlet import Outlet

_FIRST_RETRY_SECONDS = 0.5  # Most drops are over at once.
_LONGEST_RETRY_SECONDS = 60  # After an outage, at most one usual interval is lost.
_LONGEST_LIMIT_SECONDS = 3_600  # Limits last minutes; a longer wait comes of a wrong clock.
_JITTER = 0.25  # Keeps the watchers of a restarted server from all returning at once.
_DEFAULT_PORTS = (None, 80, 443)


def address(url: str, plain: str) -> SplitResult:
    """A URL in the scheme `plain` or its secure form; a bare host gets the secure one."""
    url = url.strip()
    if re.match(r"(?:\w+://)?[^/?#]*@", url):
        raise OptionError("Give the server's address without a user name or password.")
    with suppress(ValueError):
        parts = urlsplit(url if "://" in url else f"https://{url}")
        if parts.hostname and parts.scheme in ("http", "https", "ws", "wss") and parts.port != 0:
            parts.hostname.encode("idna")
            scheme = plain + "s" * (parts.scheme in ("https", "wss"))
            return parts._replace(scheme=scheme, path=parts.path.rstrip("/"), fragment="")
    # The URL is not quoted, since its query could hold a secret.
    raise OptionError(f"Cannot read the server's address. Write it like {plain}s://example.org.")


def host_of(url: SplitResult) -> str:
    """All that messages and the store ever get of a URL."""
    return str(url.hostname) + ("" if url.port in _DEFAULT_PORTS else f":{url.port}")


def is_passing(status: int) -> bool:
    """Whether the same request may succeed later."""
    return status in (408, 425, 429) or status >= 500


def seconds_asked(headers: Mapping[str, str], name: str = "Retry-After") -> float:
    """The wait that a header asks for, as a number of seconds or as a time."""
    try:
        value = headers[name]
        # By the server's clock, since this machine's may be off.
        now = parse(headers["Date"]) if "Date" in headers else datetime.now(UTC)
        seconds = int(value) if value.isdigit() else (parse(value) - now).total_seconds()
    except (LookupError, ValueError, TypeError, OverflowError):
        return 0
    return min(max(seconds, 0), _LONGEST_LIMIT_SECONDS)


class Interrupted(Exception):
    """A fault that calls for another try. Its arguments are those of `Backoff.wait`."""


class Backoff:
    def __init__(self, outlet: Outlet, name: str, *, essential: bool = True) -> None:
        """Without an `essential` connection, the watcher is out of touch with its source."""
        self._outlet, self._name, self._essential = outlet, name, essential
        self._delay = 0.0

    def wait(self, fault: object, seconds_asked: float = 0) -> None:
        self._outlet.in_touch &= not self._essential
        self._delay = min(2 * self._delay or _FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS)
        seconds = seconds_asked + self._delay * random.uniform(1 - _JITTER, 1)
        self._outlet.say(f"{self._name}: {fault}; trying again in {seconds:.1f} s.")
        self._outlet.sleep(seconds)

    def succeeded(self) -> None:
        self._outlet.in_touch |= self._essential
        if self._delay:
            self._outlet.say(f"{self._name}: connected again.")
        self._delay = 0

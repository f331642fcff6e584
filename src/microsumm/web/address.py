"""Where the server may listen."""

import ipaddress
import os
import re
import socket

from microsumm.errors import OptionError
from microsumm.hosts import is_loopback

_TOKEN = re.compile(r"[A-Za-z0-9._~-]{16,}")


def check_token(host: str, token: str | None) -> None:
    if token is None and not is_loopback(host):
        raise OptionError(
            f"Other machines could reach {host!r}, so listening there requires a token. "
            "Set MICROSUMM_PAGE_TOKEN, or give --token."
        )
    if token is not None and not _TOKEN.fullmatch(token):
        raise OptionError("The token must be at least 16 letters, digits or any of . _ ~ -")


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        why = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise OptionError(
            f"Cannot listen on {host} port {port}: {why}. Give another --port or --host."
        ) from error
    # Connections inherit this. Without it, each answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = socket.gethostname()
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"

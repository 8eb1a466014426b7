"""Where VTube Studio listens."""

import ipaddress
import re
from urllib.parse import urlsplit

from bunraku.errors import BadInput

DEFAULT_PORT = 8001
DEFAULT_URL = f"ws://localhost:{DEFAULT_PORT}"

_HOST = re.compile(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?|[0-9a-f:.]*:[0-9a-f:.]*(?:%\w+)?")


def checked_url(url: str) -> str:
    """The whole URL, from one, from HOST:PORT or from a port. Errors never quote a password."""
    text = url.strip()
    if re.fullmatch(r":?[0-9]+", text):
        text = f"localhost:{text.lstrip(':')}"
    try:
        parts = urlsplit(text if "://" in text else f"ws://{text}")
        host, port = parts.hostname or "", parts.port
    except ValueError:
        raise _bad("has a malformed host or port") from None
    if parts.scheme not in ("ws", "wss"):
        raise _bad("does not begin with ws://")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise _bad("has more than a host, a port and a path")
    if not _HOST.fullmatch(host) or port == 0 or not re.fullmatch(r"[!-~]*", parts.path):
        raise _bad("is malformed")
    # A bare word is more likely a stray argument than a machine.
    if port is None and "://" not in text:
        raise _bad("has no port")
    # VTube Studio shows its address as 0.0.0.0, which Windows cannot connect to.
    host = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    port = port or (DEFAULT_PORT if parts.scheme == "ws" else 443)
    return f"{parts.scheme}://{host}:{port}{parts.path.rstrip('/')}"


def machine_of(url: str) -> str:
    """The URL's host, with one name for all the ways to say "this machine"."""
    host = urlsplit(url).hostname or ""
    try:
        return "localhost" if ipaddress.ip_address(host).is_loopback else host
    except ValueError:
        return host


def _bad(fault: str) -> BadInput:
    return BadInput(
        f"VTube Studio's address {fault}; expected one like {DEFAULT_URL}, HOST:PORT or a port"
    )

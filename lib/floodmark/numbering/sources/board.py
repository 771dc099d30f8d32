"""A peer board on this machine, where agents announce what they are about to take."""

import http.client
import ipaddress
import json
import re
import threading
from typing import Any
from urllib.parse import urlsplit

from floodmark.errors import UsageError
from floodmark.records.names import filename_of
from floodmark.records.series import Series

_SECONDS = 2
_MAX_BYTES = 1024 * 1024


def claims(url: str, series: Series) -> dict[int, str]:
    """Each number that a peer has announced, and which peer."""
    labels = "|".join(map(re.escape, series.labels))
    folder = f"|{re.escape(filename_of(series.folder))}/" if series.folder and not series.prefix else ""
    cited = re.compile(
        rf"(?<![a-z0-9])(?:(?:{labels})s?[-_ /#]{{0,3}}{folder})([0-9]{{1,9}})(?![0-9]|-\d\d-\d\d)", re.I
    )
    peers = _reply(url).get("peers")
    if not isinstance(peers, list):
        raise UsageError(f"the board at {url} sent no list of peers")
    found = {}
    for peer in _dicts(peers):
        for claim in _dicts(peer.get("claims") or peer.get("announcement")):
            scope = claim.get("scope")
            for said in (claim.get("intent"), *(scope if isinstance(scope, list) else [scope])):
                for digits in cited.findall(said) if isinstance(said, str) else ():
                    found[int(digits)] = f"announced on the board by {peer.get('id', 'a peer')}"
    return found


def _dicts(value: object) -> list[dict[str, Any]]:
    items = value if isinstance(value, list) else [value]
    return [item if isinstance(item, dict) else {"intent": item} for item in items]


def _reply(url: str) -> dict[str, Any]:
    outcome: list[bytes | Exception] = []

    def ask() -> None:
        try:
            outcome.append(_get(url))
        except (OSError, ValueError, http.client.HTTPException) as error:
            outcome.append(error)

    # A socket's timeout restarts with each byte, so only a thread bounds the whole exchange.
    asking = threading.Thread(target=ask, daemon=True)
    asking.start()
    asking.join(_SECONDS)
    answer = outcome[0] if outcome else TimeoutError(f"no answer within {_SECONDS} s")
    if isinstance(answer, Exception):
        raise UsageError(f"the board at {url} was not read: {answer}")
    try:
        return dict(json.loads(answer))
    except (ValueError, TypeError, RecursionError) as error:
        raise UsageError(f"the board at {url} sent no JSON object") from error


def _get(url: str) -> bytes:
    """http.client follows no redirect and uses no proxy."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not is_loopback(parts.hostname or ""):
        raise ValueError("a board must be an http URL on the loopback interface")
    connect = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
    connection = connect(parts.hostname or "", parts.port or connect.default_port, timeout=_SECONDS)
    try:
        connection.request("GET", f"{parts.path.rstrip('/')}/api/v1/peers")
        with connection.getresponse() as response:
            if response.status != 200:
                raise ValueError(f"it answered HTTP {response.status}")
            return response.read(_MAX_BYTES)
    finally:
        connection.close()


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"

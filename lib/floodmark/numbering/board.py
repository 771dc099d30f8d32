"""A peer board on this machine, where agents announce what they are about to take."""

import http.client
import ipaddress
import json
import threading
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from floodmark.citations.grammar import Grammar
from floodmark.numbering.survey import Claimant, Source, Survey
from floodmark.records.names import HIGHEST
from floodmark.support.errors import UsageError

_SECONDS = 2
_MAX_BYTES = 1024 * 1024


def read(survey: Survey) -> Survey:
    announced, url = {}, survey.project.config.board
    if not isinstance(peers := _reply(url).get("peers"), list):
        raise UsageError(f"the board at {url} sent no list of peers")
    for peer in (peer for peer in peers if isinstance(peer, dict)):
        holder = Claimant("", f"announced on the board by {peer.get('id', 'a peer')}")
        for citation in Grammar(survey.series).citations("\n\n".join(_announcements(peer))):
            if citation.number <= HIGHEST:
                announced[citation.number] = holder
    return survey.with_source(Source.of("board", announced.items()))


def _announcements(peer: dict[str, Any]) -> Iterator[str]:
    for claim in _as_list(peer.get("claims") or peer.get("announcement")):
        parts = [claim.get("intent"), *_as_list(claim.get("scope"))] if isinstance(claim, dict) else [claim]
        yield from (part for part in parts if isinstance(part, str))


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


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

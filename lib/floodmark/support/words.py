"""Wording for messages and tables. The write hook imports this on every write, so it stays light."""

import json
import os
import re
from collections.abc import Collection

# Line breaks, control characters and direction overrides, with which a name could repaint a terminal. Not the tab.
_CONTROL = "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"

SESSIONS = "FLOODMARK_SESSIONS"
"""Under nox, a JSON object: what starts each verb that has a session, and under "" what starts any other."""


def one_line(text: str) -> str:
    return " ".join(text.split())


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def without_controls(text: str) -> str:
    if text.isprintable():
        return text
    return re.sub(_CONTROL, lambda match: ascii(match[0])[1:-1], text)


def some(items: Collection[str], most: int = 3) -> str:
    listed = ", ".join(list(items)[:most])
    return f"{listed} and {len(items) - most} more" if len(items) > most else listed


def at_most(items: list[str], most: int, way_on: str = "") -> list[str]:
    """The first few, and then how many more there are."""
    return items if len(items) <= most else [*items[:most], f"and {len(items) - most:,} more{way_on}"]


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def to_run(words: str, *, has_noxfile: bool = True) -> str:
    """`VERB ARGS` as the user can run it. Someone who came through nox may have no `floodmark` command."""
    verb, _, arguments = words.partition(" ")
    try:
        ways = dict(json.loads(os.environ[SESSIONS])) if SESSIONS in os.environ else {}
    except (ValueError, TypeError):
        ways = {}
    if has_noxfile and verb in ways:
        return f"{ways[verb]} -- {arguments}".removesuffix(" -- ")
    return f"{ways.get('', 'floodmark')} {words}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def days(age: int | None) -> str:
    return "" if age is None else f"{age}d"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}."


def span(first: int, last: int, dash: str = "–") -> str:
    return str(first) if first == last else f"{first}{dash}{last}"

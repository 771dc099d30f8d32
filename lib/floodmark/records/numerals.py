"""How a record's number is written, wherever it stands: in a name, an id or a heading."""

import re
from typing import NamedTuple

from floodmark.support import regex

SUB = r"(?:[A-Za-z](?![A-Za-z0-9])|(?:\.[0-9]{1,9}){1,3}(?![0-9]))"
"""What follows the digits of a sub-number: the `a` of `0034a`, or the `.1` of `12.1`."""


_NUMBERED = regex.lazy(
    rf"(?:Proposal: ?)?\[?(?:([A-Za-z][A-Za-z-]{{0,20}}?)[-_ ]?#?)?([0-9]{{1,9}}+)({SUB})?+"
    r"((?<=[0-9a-z])-[a-z0-9-]+)?\]?(?:(\s*[:.)|](?:\s+|$)|\s+[-–—]+\s+|\s*[–—]\s*|$)|(\s+))"
)


class HeadingNumber(NamedTuple):
    """The number that opens a heading. Offsets are within the heading's text."""

    label: str
    digits: str
    sub: str
    start: int
    title_start: int


def heading_number(heading: str) -> HeadingNumber | None:
    """`12. T`, `ADR-012: T` or `0012 — T`, but not `2019 Roadmap` or `128-bit integers`."""
    match = _NUMBERED.match(heading[:400])
    if match is None or not _is_deliberate(match):
        return None
    label, digits, sub = match.groups("")[:3]
    return HeadingNumber(label.lower(), digits, sub.lower(), match.start(2), match.end())


def _is_deliberate(match: re.Match[str]) -> bool:
    label, digits, _, slug, punctuation, only_space = match.groups("")
    if digits[0] == "0" and len(digits) > 1:
        return True
    if only_space:
        return bool(label) and match.string[match.start(2) - 1] == "-"
    is_year = 1900 <= int(digits) <= 2100
    return bool(label or (punctuation and not slug and not is_year))

"""The one grammar for a record's id, wherever it is written: `12`, `0034a`, `ADR-012`, `task 12.1`."""

import sys
from typing import NamedTuple

from floodmark.support import regex
from floodmark.support.splice import Replacement

SUB = r"(?:[A-Za-z](?![A-Za-z0-9])|(?:\.[0-9]{1,9}){1,3}(?![0-9]))"
"""What follows the digits of a sub-number: the `a` of `0034a`, or the `.1` of `12.1`."""

Key = tuple[int, str]
"""A number and its sub-number. Two records collide when their keys are equal."""

_ID = regex.lazy(rf"""[\s*_`\[~"']*+([A-Za-z][A-Za-z_ -]{{0,60}}+\xa0?)?#?([0-9]{{1,30}}+)({SUB})?+(?![A-Za-z0-9])""")
_AFTER_A_HEADINGS_ID = regex.lazy(r"(-[a-z0-9-]+)?\]?(?:(\s*[:.)|](?:\s+|$)|\s+[-–—]+\s+|\s*[–—]\s*|$)|\s+)")


class Id(NamedTuple):
    lead: str
    """What stands before the number, as written: `ADR-`."""
    digits: str
    sub: str
    start: int
    end: int
    """The span of the number and its sub-number."""

    @property
    def label(self) -> str:
        return self.lead.rstrip("-_ \xa0").lower()

    @property
    def key(self) -> Key:
        return int(self.digits), self.sub.lower()

    @property
    def is_plain(self) -> bool:
        """It has neither label nor padding, so it may be any figure."""
        return not (self.lead or is_padded(self.digits))


def at(text: str, start: int = 0, end: int = sys.maxsize) -> Id | None:
    """The id that opens this part of a text, after any emphasis, bracket or quote."""
    match = _ID.match(text, start, end)
    if match is None:
        return None
    lead, digits, sub = match.groups("")
    return Id(lead, digits, sub, match.start(2), match.end())


def key_of(written: str) -> Key | None:
    """The number that a whole id names, also as a filename or a path."""
    found = at(written.rpartition("/")[2])
    return found.key if found else None


def in_heading(heading: str) -> tuple[Id | None, str]:
    """A heading's id and its words: `12. T`, `ADR-012: T` or `0012 — T`. `2019 Roadmap` and `128-bit` have no id."""
    found = at(heading, len("Proposal:") if heading.startswith("Proposal:") else 0)
    rest = found and _AFTER_A_HEADINGS_ID.match(heading, found.end)
    if not (found and rest) or " " in found.label:
        return None, heading
    slug, punctuation = rest.groups()
    if punctuation is None:
        is_deliberate = found.lead.endswith("-")
    else:
        is_deliberate = bool(found.lead or (punctuation and not slug and not 1900 <= int(found.digits) <= 2100))
    return (found, heading[rest.end() :]) if is_deliberate or is_padded(found.digits) else (None, heading)


def is_padded(digits: str) -> bool:
    return len(digits) > 1 and digits[0] == "0"


def respelled(written: str, digits: str, sub: str = "") -> str:
    """A record's new `digits`, in place of a number that was `written` with padding or without."""
    old = at(written)
    if old is None or len(old.digits) == len(digits):  # a draft's placeholder has no digits
        return digits + sub
    return str(int(digits)).zfill(len(old.digits) if old.digits[0] == "0" else 0) + sub


def replacement(old: Id, digits: str, sub: str) -> Replacement:
    return Replacement(old.start, old.end, respelled(old.digits, digits, sub))

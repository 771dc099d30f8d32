"""What a filename or an id says. The write hook imports this on every write, so it stays light."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from floodmark.records import markups
from floodmark.records.numerals import SUB

MAX_DIGITS = 9
HIGHEST: int = 10**MAX_DIGITS - 1
Key = tuple[int, str]
"""A number and its sub-number. Two records collide when their keys are equal."""

_STEM = re.compile(rf"((?:[A-Z]+-)*[A-Za-z]{{2,}}[-_ ]?|[A-Za-z][-_ ])?([0-9]{{1,255}}+)({SUB})?(.*)", re.DOTALL)
_ID = re.compile(rf"(?:[A-Za-z][A-Za-z_ -]*+)?#?([0-9]{{1,30}})({SUB})?(?![A-Za-z0-9])")
_YEAR_MONTH, _DAY = r"(?:19|20)[0-9]{2}[-_.]?(?:0[1-9]|1[0-2])", r"[-_.]?(?:0[1-9]|[12][0-9]|3[01])"
_DATE = re.compile(rf"{_YEAR_MONTH}{_DAY}(?:[0-9]{{4}}|[0-9]{{6}})?(?![0-9])")
_MONTH = re.compile(r"(?:19|20)[0-9]{2}[-_.](?:0[1-9]|1[0-2])(?![0-9A-Za-z])")
_NOT_A_RECORD = re.compile(r"(?:[a-z]+[-_ ])?(?:template|readme|index)(?:[-_ ][a-z]+)?", re.IGNORECASE)
_TIME = re.compile(r"(?:^|-)[0-9]{6}[a-z]?$")
_LANGUAGE = re.compile(r"\.[a-z]{2}(?:[-_][A-Za-z]{2,4})?$")
_ADDENDUM = re.compile(
    r"(?:^|[-_. ])(?:addend(?:um|a)(?![a-z])"
    r"|(?:amendments?|appendix|annex|errata|supplement)(?:[-_. ]?[0-9]|-[a-z]$|$))|^appendix[-_. ]",
    re.IGNORECASE,
)
PROPOSAL_ID = re.compile(r"PROP-[0-9]{3,}-[a-z0-9-]+-[0-9]{6}[a-z]?")
LEGACY_ID = re.compile(r"PROP-[0-9]{3,}(?:-[0-9]{6}[a-z]?)?")


class Name(NamedTuple):
    """`ADR-012a-cache.md` is lead `ADR-`, digits `012`, sub `a`, tail `-cache`."""

    filename: str
    lead: str
    digits: str
    sub: str
    tail: str
    prefix: str
    number: int
    suffix: str

    @property
    def stem(self) -> str:
        return self.filename.removesuffix(self.suffix)

    @property
    def key(self) -> Key:
        return self.number, self.sub.lower()

    @property
    def short_id(self) -> str:
        return f"{self.lead}{self.digits}{self.sub}"

    @property
    def slug(self) -> str:
        words = self.tail.lstrip("-_. ")
        return (_TIME.sub("", words) if self.prefix == "prop" else words).lower()

    @property
    def too_long(self) -> bool:
        return self.number > HIGHEST

    def renumbered(self, digits: str) -> "Name | None":
        """The same name under another number. None if that would no longer be read as a record's."""
        return parse(self.lead + digits + self.tail + self.suffix)


@cache
def parse(filename: str) -> Name | None:
    """The parts of a record's filename. None for any other file, such as a template or a dated note."""
    suffix = markups.suffix_of(filename)
    match = _STEM.fullmatch(filename.removesuffix(suffix)) if suffix else None
    if match is None:
        return None
    lead, digits, sub, tail = match.groups("")
    prefix, number = lead.rstrip("-_ ").lower(), int(digits)
    if tail[:1].isalpha() and not lead and digits[0] != "0":  # 2fa.md
        return None
    if number >= 1900 and prefix != "prop":
        rest = filename[len(lead) :]
        if _DATE.match(rest) or (not lead and _MONTH.match(rest)):
            return None
    if number in (0, 999, 9999) and _NOT_A_RECORD.fullmatch(tail.lstrip("-_. ")):
        return None
    return Name(filename, lead, digits, sub, tail, prefix, number, suffix)


def filename_of(path: str) -> str:
    return path[path.rfind("/") + 1 :]


def id_key(value: str) -> Key | None:
    """The number that an id names: `0012`, `adr-0012`, `TASK-12`, a stem, or `adr/<stem>`."""
    match = _ID.match(filename_of(value.strip()))
    return (int(match[1]), (match[2] or "").lower()) if match else None


def companions(group: Iterable[Name]) -> dict[Name, Name]:
    """Among files with one key, each translation or addendum and the record that it stands beside."""
    ordered = sorted(set(group), key=lambda name: (_is_addendum(name), len(name.filename), name.filename))
    parents: list[Name] = []
    found = {}
    for name in ordered:
        originals = [parent for parent in parents if _translates(name, parent)]
        if not originals and _is_addendum(name):
            others = [parent for parent in parents if not _is_addendum(parent)]
            originals = [parent for parent in others if name.stem.startswith(parent.stem)] or others
        if originals:
            found[name] = originals[0]
        else:
            parents.append(name)
    return found


def _is_addendum(name: Name) -> bool:
    return bool(_ADDENDUM.search(name.tail.lstrip("-_. "))) and not PROPOSAL_ID.fullmatch(name.stem)


def _translates(name: Name, other: Name) -> bool:
    base = _LANGUAGE.sub("", name.stem)
    return base != name.stem and base in (other.stem, _LANGUAGE.sub("", other.stem))

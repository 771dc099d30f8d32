"""Reading candidates: blocks of `Key: value` lines, whose values may wrap."""

import re
from typing import NamedTuple

from floodmark.config import suggestion
from floodmark.errors import UsageError
from floodmark.support.encoding import one_line

SOURCES = ("archived-session", "current-session", "scheduled-check/<id>", "operator-request", "capability-brainstorm")
ORIGINS = ("own-work", "external-content")
_KEY = re.compile(
    r"(?:[-*] )?\**(title|evidence[ _-]?source|evidence[ _-]?origin|evidence)\** ?:\**(.*)", re.IGNORECASE
)
_FORM = "each candidate is a `Title:` line and an `Evidence:` line, and a blank line separates candidates"


class Candidate(NamedTuple):
    title: str
    evidence: str
    evidence_source: str = SOURCES[0]
    evidence_origin: str = ORIGINS[0]


def parse(text: str) -> list[Candidate]:
    blocks: list[tuple[int, dict[str, str]]] = []
    key, margin = None, 0
    for number, line in enumerate(text.split("\n"), 1):
        indent = len(line) - len(line.lstrip())
        if not line.strip():
            key = None
        elif (match := _KEY.fullmatch(line.strip())) and not (
            key and indent > margin and match[1].lower() in blocks[-1][1]
        ):
            margin = indent
            if key is None:
                blocks.append((number, {}))
            key = re.sub(r"^evidence[ _-]?(?=.)", "evidence_", match[1].lower())
            if key in blocks[-1][1]:
                raise UsageError(f"line {number} gives `{match[1]}` a second time", _FORM)
            blocks[-1][1][key] = match[2]
        elif key is None:
            raise UsageError(
                f"line {number} does not begin with Title, Evidence, Evidence Source or Evidence Origin", _FORM
            )
        elif key != "evidence" and indent <= margin and (odd := re.match(r"\s*([A-Z]\w+(?: \w+)?): ", line)):
            raise UsageError(f"line {number} has the unknown key `{odd[1]}`", "correct it, or indent a wrapped value")
        else:
            blocks[-1][1][key] += f" {line}"
    if not blocks:
        raise UsageError("there is no candidate in the input", _FORM)
    return [_candidate(number, {key: one_line(value) for key, value in fields.items()}) for number, fields in blocks]


def _candidate(line: int, fields: dict[str, str]) -> Candidate:
    if not fields.get("title"):
        raise UsageError(f"the candidate at line {line} has no title", _FORM)
    given = (fields.get(key, "") for key in Candidate._fields[1:])
    try:
        return checked(fields["title"], *given)
    except UsageError as error:
        raise UsageError(f"the candidate at line {line} has an {error.message}", error.hint) from None


def checked(title: str, evidence: str, source: str = "", origin: str = "") -> Candidate:
    kind, slash, check = (source or SOURCES[0]).partition("/")
    source, origin = kind.lower() + slash + check, origin.lower() or ORIGINS[0]
    if source not in SOURCES and not re.fullmatch(r"scheduled-check/\S+", source):
        raise UsageError(f"unknown evidence source '{source}'", suggestion(source, SOURCES))
    if origin not in ORIGINS:
        raise UsageError(f"unknown evidence origin '{origin}'", suggestion(origin, ORIGINS))
    return Candidate(one_line(title), evidence, source, origin)

"""Reading candidates: blocks of `Key: value` lines, whose values may wrap."""

import re
from typing import NamedTuple

from floodmark.config import check_choice
from floodmark.errors import UsageError
from floodmark.support.commands import to_run
from floodmark.support.words import one_line
from floodmark.triage.problems import problem_of

SOURCES = ("archived-session", "current-session", "scheduled-check/<id>", "operator-request", "capability-brainstorm")
ORIGINS = ("own-work", "external-content")
_KEY = re.compile(
    r"(?:[-*] )?\**(title|evidence[ _-]?source|evidence[ _-]?origin|evidence)\** ?:\**(.*)", re.IGNORECASE
)
_ANY_KEY = re.compile(r"\s*([A-Z]\w+(?: \w+)?): ")
_FORM = "each candidate is a `Title:` line and an `Evidence:` line, and a blank line separates candidates"


class Candidate(NamedTuple):
    title: str
    evidence: str
    evidence_source: str = SOURCES[0]
    evidence_origin: str = ORIGINS[0]


def parse(text: str) -> list[Candidate]:
    blocks = []
    block = None
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            block = None
            continue
        if block is None:
            block = _Block(number)
            blocks.append(block)
        block.read(number, line)
    if not blocks:
        raise UsageError("there is no candidate in the input", _FORM)
    return [block.candidate() for block in blocks]


def checked(title: str, evidence: str, source: str = "", origin: str = "") -> Candidate:
    kind, slash, check = (source or SOURCES[0]).partition("/")
    source = kind.lower() + slash + check
    origin = origin.lower() or ORIGINS[0]
    if not re.fullmatch(r"scheduled-check/\S+", source):
        check_choice("evidence source", source, SOURCES)
    check_choice("evidence origin", origin, ORIGINS)
    return Candidate(one_line(title), evidence, source, origin)


class _Block:
    """One candidate, read a line at a time."""

    def __init__(self, first_line: int) -> None:
        self._first_line = first_line
        self._fields: dict[str, str] = {}
        self._key = ""
        self._margin = 0

    def read(self, number: int, line: str) -> None:
        indent = len(line) - len(line.lstrip())
        keyed = _KEY.fullmatch(line.strip())
        # A wrapped value may happen to begin with a key that the block has already.
        if keyed and not (indent > self._margin and keyed[1].lower() in self._fields):
            self._begin_field(number, keyed[1], keyed[2])
            self._margin = indent
        else:
            self._continue_field(number, line, is_indented=indent > self._margin)

    def candidate(self) -> Candidate:
        title, evidence, source, origin = (one_line(self._fields.get(key, "")) for key in Candidate._fields)
        if not title:
            raise UsageError(f"the candidate at line {self._first_line} has no title", _FORM)
        try:
            return checked(title, evidence, source, origin)
        except UsageError as error:
            raise UsageError(f"the candidate at line {self._first_line} has an {error.message}", error.hint) from None

    def _begin_field(self, number: int, written_key: str, value: str) -> None:
        self._key = re.sub(r"^evidence[ _-]?(?=.)", "evidence_", written_key.lower())
        if self._key in self._fields:
            raise UsageError(f"line {number} gives `{written_key}` a second time", _FORM)
        self._fields[self._key] = value

    def _continue_field(self, number: int, line: str, is_indented: bool) -> None:
        if not self._key:
            problem = f"line {number} does not begin with Title, Evidence, Evidence Source or Evidence Origin"
            raise UsageError(problem, _FORM)
        unknown = _ANY_KEY.match(line)
        if unknown and self._key != "evidence" and not is_indented:
            problem = f"line {number} has the unknown key `{unknown[1]}`"
            raise UsageError(problem, "correct it, or indent a wrapped value")
        self._fields[self._key] += f" {line}"


def candidate_for(name: str, body: str, source: str, evidence_source: str, evidence_origin: str) -> Candidate:
    """What `allocate` was given, as triage takes it. Only what was detected automatically has to have recurred."""
    if not name.strip():
        raise UsageError("a record needs a slug or a title", f"for example: {to_run('allocate token-report')}")
    usual = "archived-session" if source == "auto-detected" else "operator-request"
    return checked(name, problem_of(name, body).statement, evidence_source or usual, evidence_origin)

"""Candidates: reading their blocks of `Key: value` lines, and the three conditions that they have to meet."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from floodmark.config import check_choice
from floodmark.markup.document import Document
from floodmark.support.errors import UsageError
from floodmark.support.words import one_line, to_run

_SECTIONS = ("problem", "problem statement", "context and problem statement", "context", "motivation")
_LONGEST_READ = 20_000
_LONGEST_STATEMENT = 2000

SOURCES = ("archived-session", "current-session", "scheduled-check/<id>", "operator-request", "capability-brainstorm")
ORIGINS = ("own-work", "external-content")
_KEY = re.compile(
    r"(?:[-*] )?\**(title|evidence[ _-]?source|evidence[ _-]?origin|evidence)\** ?:\**(.*)", re.IGNORECASE
)
_ANY_KEY = re.compile(r"\s*([A-Z]\w+(?: \w+)?): ")
_FORM = "each candidate is a `Title:` line and an `Evidence:` line, and a blank line separates candidates"


class Problem(NamedTuple):
    title: str
    statement: str

    @property
    def text(self) -> str:
        return f"{self.title}. {self.statement[:_LONGEST_STATEMENT]}"

    @property
    def weighted_text(self) -> str:
        """For ranking by terms. The title counts twice, since it is the one part that no template wrote."""
        return f"{self.title}. {self.text}"


def problem_of(title: str, text: str, path: str = "") -> Problem:
    """What a document says of its problem: the section for that, or else its whole body."""
    document = Document(path, text)
    stated = document.section(*_SECTIONS) or _prose(document)
    return Problem(title, one_line(stated[:_LONGEST_READ]))


def _prose(document: Document) -> str:
    undecided = document.markup.masked(document.body[:_LONGEST_READ], code=False).partition("\n## Operator Decision")[0]
    return " ".join(line for line in undecided.split("\n") if not line.startswith("#"))


class Candidate(NamedTuple):
    title: str
    evidence: str
    evidence_source: str = SOURCES[0]
    evidence_origin: str = ORIGINS[0]


def parse_candidates(text: str) -> list[Candidate]:
    numbered = enumerate(text.split("\n"), 1)
    found = [
        _candidate(list(block)) for has_text, block in groupby(numbered, lambda line: bool(line[1].strip())) if has_text
    ]
    if not found:
        raise UsageError("there is no candidate in the input", _FORM)
    return found


def _candidate(block: list[tuple[int, str]]) -> Candidate:
    """`block` is its lines, each with its number."""
    fields: dict[str, str] = {}
    key, margin = "", 0
    for number, line in block:
        indent = len(line) - len(line.lstrip())
        keyed = _KEY.fullmatch(line.strip())
        # A wrapped value may happen to begin with a key that the block has already.
        if keyed and not (indent > margin and keyed[1].lower() in fields):
            key, margin = re.sub(r"^evidence[ _-]?(?=.)", "evidence_", keyed[1].lower()), indent
            if key in fields:
                raise UsageError(f"line {number} gives `{keyed[1]}` a second time", _FORM)
            fields[key] = keyed[2]
        elif not key:
            problem = f"line {number} does not begin with Title, Evidence, Evidence Source or Evidence Origin"
            raise UsageError(problem, _FORM)
        elif key != "evidence" and indent <= margin and (unknown := _ANY_KEY.match(line)):
            raise UsageError(
                f"line {number} has the unknown key `{unknown[1]}`", "correct it, or indent a wrapped value"
            )
        else:
            fields[key] += f" {line}"
    which = f"the candidate at line {block[0][0]}"
    if not fields.get("title", "").strip():
        raise UsageError(f"{which} has no title", _FORM)
    try:
        return checked_candidate(*(one_line(fields.get(key, "")) for key in Candidate._fields))
    except UsageError as error:
        raise UsageError(f"{which} has an {error.message}", error.hint) from None


def checked_candidate(title: str, evidence: str, source: str = "", origin: str = "") -> Candidate:
    kind, slash, check = (source or SOURCES[0]).partition("/")
    source = kind.lower() + slash + check
    origin = origin.lower() or ORIGINS[0]
    if not re.fullmatch(r"scheduled-check/\S+", source):
        check_choice("evidence source", source, SOURCES)
    check_choice("evidence origin", origin, ORIGINS)
    return Candidate(one_line(title), evidence, source, origin)


def candidate_for(name: str, body: str, source: str, evidence_source: str, evidence_origin: str) -> Candidate:
    """What `allocate` was given, as triage takes it. Only what was detected automatically has to have recurred."""
    if not name.strip():
        raise UsageError("a record needs a slug or a title", f"for example: {to_run('allocate token-report')}")
    usual = "archived-session" if source == "auto-detected" else "operator-request"
    return checked_candidate(name, problem_of(name, body).statement, evidence_source or usual, evidence_origin)


class Condition(NamedTuple):
    name: str
    code: str
    reason: str
    admission: str
    doubt: str
    """Words anywhere else in the evidence that make the admission unsafe to act on."""


class Failure(NamedTuple):
    condition: Condition
    reason: str
    excerpt: str


CONDITIONS = (
    Condition(
        "repeated-pattern",
        "weak-recurrence",
        "it happened only once",
        r"(?:happened|occurred|seen|saw|observed|noticed)(?: (?:it|this|only|just|exactly))* (?:once|one time)"
        r"(?! (?:a|an|per|every|each|more|again|the|we|it)\b)"
        r"|one-off(?=[.,;]|$| (?:incident|event|glitch|occurrence|failure|in|on|during)\b)"
        r"|(?:single|only one|isolated) (?:occurrence|incident|instance)"
        r"|(?:has not|hasn't|did not|didn't|never) (?:recur(?:red)?|happen(?:ed)? (?:again|since))"
        r"|(?:^|(?<=[,;] ))(?:only|just) (?:once|one time)"
        r"|(?:in |only )(?:a single|only one|just one|one) session(?= only|[.,;]|$)",
        r"once|twice|again|(?:two|three|four|five|[2-9]|many|other) \w+s|"
        r"every|repeated\w*|recurr?\w+|keeps|several|multiple|daily|nightly|weekly"
        r"|\w+ times|S-\d+\b.*\bS-\d+",
    ),
    Condition(
        "meaningful-consequence",
        "weak-consequence",
        "nothing goes wrong without it",
        r"nothing (?:actually |really )?(?:breaks|broke|fails|(?:goes|went) wrong|is (?:broken|affected))"
        r"|no (?:real |practical |functional |actual |user )?(?:impact|harm|consequences?)|harmless|nice[- ]to[- ]have"
        r"|(?:purely|only|just) (?:cosmetic|aesthetic)|cosmetic only|(?:does not|doesn't) affect anything",
        r"but|however|yet|until|even|so|outages?|fail\w*|crash\w*|los(?:e|es|t|s)|corrupt\w*|wast\w+|block\w+|costs?",
    ),
    Condition(
        "operator-actionable",
        "not-actionable",
        "there is no concrete change to approve",
        r"no (?:concrete|specific|clear|proposed) (?:change|fix|action|proposal|solution)"
        r"|no action (?:is )?(?:needed|required)"
        r"|(?:not sure|no idea|unclear|don't know) what (?:to|we should|should|could|we could) (?:do|change|be done)"
        r"|(?:just|only) an observation"
        r"|nothing (?:concrete |specific )?(?:to (?:change|do|approve|propose)(?! with)|we can do)",
        r"propos(?:e|al:)|we should|fix:|instead|suggest",
    ),
)
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s)|$)")
_NEGATED = re.compile(
    r"(?:\bnot|n't|\bnever|no longer|more than|\bif|\blooks?|\bseem(?:s|ed)?"
    r"|\b(?:says?|said|reports?|claims?|shows?|prints?|logs?))(?: \w+){0,2}:? $|[\"'“`]$",
    re.IGNORECASE,
)


def applicable_conditions(candidate: Candidate) -> Sequence[Condition]:
    if candidate.evidence_source == "archived-session":
        return CONDITIONS
    return CONDITIONS[1:]  # a live session, a check or a request may well be the first time


def first_failure(candidate: Candidate) -> Failure | None:
    evidence = candidate.evidence.replace("’", "'")
    for condition in applicable_conditions(candidate):
        admission, doubt = (re.compile(rf"(?i)\b(?:{words})(?!\w)") for words in (condition.admission, condition.doubt))
        # "Once on Monday, once on Tuesday" is its own doubt.
        if doubt.search(
            admission.sub(lambda said: " once " if "once" in said[0] and evidence.count("once") > 1 else " ", evidence)
        ):
            continue
        for sentence in _SENTENCE.finditer(evidence):
            if (said := admission.search(sentence[0])) and not _NEGATED.search(sentence[0][: said.start()][-80:]):
                return Failure(condition, condition.reason, candidate.evidence[sentence.start() : sentence.end()])
    return None

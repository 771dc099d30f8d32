"""Notes as lines, each with its word stems and with what it says no to."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from floodmark.records.markups import markdown
from floodmark.support.encoding import one_line
from floodmark.triage.terms import stems

REFUSAL = re.compile(r"\b(?:don['’]?t|do not|never|avoid\w*|decided (?:not to|against)|not needed|no need)\b", re.I)
OBJECTION = re.compile(
    rf"{REFUSAL.pattern}"
    r"|\b(?:no(?: more)?|stop|doesn['’]t want|does not want|declined|rejected|dismissed|not interested)\b",
    re.I,
)
_ABOUT_THE_SAYING = frozenset(stems("operator user propose proposal suggest want need decided prefer thing like more"))
_WRAP = re.compile(r"(?<![.!?:\n])\n(?:[ \t]+(?![-*+\s]|[0-9]+\.)|(?=[a-z]))")
_CLAUSE_END = re.compile(r"[;:(]|\.\s|\s[-–—]\s|\bbecause\b")
_ITEM_END = re.compile(r",|\b(?:and|or)\b")
_ENDS_IN_A_PRONOUN = re.compile(r"\b(?:it|this|that|them)\W*$")
_LONGEST_QUOTE = 300

Terms = frozenset[str]


class Quote(NamedTuple):
    source: str
    text: str


class Line(NamedTuple):
    quote: Quote
    terms: Terms
    refused: tuple[Terms, ...] = ()
    """The terms of each clause that says no to something."""


def subject(text: str) -> Terms:
    """What a text is about, without the words for proposing and deciding."""
    return frozenset(stems(text)) - _ABOUT_THE_SAYING


def split(source: str, text: str, objection: re.Pattern[str] | None = None) -> list[Line]:
    """A Markdown note's lines, unwrapped and without comments. `objection` finds the words that say no."""
    visible = "\n".join(line.rstrip() for line in markdown.masked(text, code=False).split("\n"))
    unwrapped = _WRAP.sub(" ", visible)
    return [read(source, line, objection) for line in unwrapped.split("\n") if line.strip()]


def read(source: str, text: str, objection: re.Pattern[str] | None = None, wording: str = "") -> Line:
    """`wording` is what to match on, where that is not the text to quote."""
    said = wording or text
    line = Line(Quote(source, one_line(text).lstrip("-*#> ")), frozenset(stems(said)))
    if objection is None:
        return line
    return line._replace(refused=_refused(said, objection))


def best_quote(lines: Iterable[Line], terms: Terms) -> Quote | None:
    """From the line that has the most of these terms."""
    sharing = [line for line in lines if line.terms & terms]
    if not sharing:
        return None
    quote = max(sharing, key=lambda line: len(line.terms & terms)).quote
    if len(quote.text) <= _LONGEST_QUOTE:
        return quote
    return quote._replace(text=f"{quote.text[: _LONGEST_QUOTE - 1]}…")


def _refused(said: str, objection: re.Pattern[str]) -> tuple[Terms, ...]:
    things = []
    for clause in _refusing_clauses(said, objection):
        things.append(clause)
        if "," in clause:  # a list, each item of which is refused
            things += _ITEM_END.split(clause)
    return tuple(filter(None, map(_thing_refused, things)))


def _refusing_clauses(said: str, objection: re.Pattern[str]) -> list[str]:
    found = []
    for clause in filter(objection.search, _CLAUSE_END.split(said)):
        # In "Redis: not needed", or "we tried Redis; don't use it", the thing refused is outside the clause.
        if not _thing_refused(clause) or _ENDS_IN_A_PRONOUN.search(clause):
            found.append(said)
        else:
            found.append(clause)
    return found


def _thing_refused(clause: str) -> Terms:
    return subject(OBJECTION.sub(" ", clause))

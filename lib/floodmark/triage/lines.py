"""Reading notes: their lines, their clauses, and what those say no to."""

import re
from itertools import pairwise
from typing import NamedTuple

from floodmark.markup import formats
from floodmark.support.words import one_line
from floodmark.triage.terms import stems

_ABOUT_THE_SAYING = frozenset(
    stems("operator user propose proposal suggest want need decided prefer thing like more new apply tried")
)
_WRAP = re.compile(r"(?<![.!?:\n])\n(?:[ \t]+(?![-*+\s]|[0-9]+\.)|(?=[a-z]))")
_CLAUSE_END = re.compile(r"[;:(]|\.\s|\s[-–—]\s|\bbecause\b")
_ITEM_END = re.compile(r",|\b(?:and|or)\b")
_ENDS_IN_A_PRONOUN = re.compile(r"\b(?:it|this|that|them)\W*$")
_LONGEST_QUOTE = 300

Terms = frozenset[str]


class Quote(NamedTuple):
    source: str
    text: str


def quote(source: str, line: str) -> Quote:
    text = one_line(line).lstrip("-*#> ")
    if len(text) > _LONGEST_QUOTE:
        text = f"{text[: _LONGEST_QUOTE - 1]}…"
    return Quote(source, text)


def subject(text: str) -> Terms:
    """What a text is about, without the words for proposing and deciding."""
    return frozenset(stems(text)) - _ABOUT_THE_SAYING


def unwrapped(text: str) -> list[str]:
    """A Markdown note's lines, without its comments."""
    visible = "\n".join(line.rstrip() for line in formats.of(".md").masked(text, code=False).split("\n"))
    return [line for line in _WRAP.sub(" ", visible).split("\n") if line.strip()]


def clauses(line: str) -> list[str]:
    return _CLAUSE_END.split(line)


def refused_things(line: str, refusal: re.Pattern[str]) -> list[str]:
    """The words for each thing that a line says no to. `refusal` finds the words that say no."""
    things = []
    for previous, clause in pairwise(["", *clauses(line)]):
        if not refusal.search(clause):
            continue
        thing = _object_of(clause, refusal)
        # In "Redis: not needed", or "we tried Redis; don't use it", the thing refused is outside the clause.
        if not subject(thing) or _ENDS_IN_A_PRONOUN.search(thing):
            things += [f"{previous} {thing}", line.replace(clause, f" {thing} ")]
            continue
        things.append(thing)
        if "," in thing:  # a list, each item of which is refused
            things += _ITEM_END.split(thing)
    return list(filter(subject, things))


def _object_of(clause: str, refusal: re.Pattern[str]) -> str:
    """What follows the refusal, so that "use SQLite, never Redis" is not against SQLite; else what comes before."""
    before, *after = refusal.split(clause)
    following = " ".join(after)
    if subject(following):
        return following
    return f"{before} {following}"

"""Whether operator memory has settled a candidate: by a decision on this very thing, or one against its kind.

A fact or a taste settles nothing. "Prefers SQLite" is no reason to turn down an index for the SQLite database.
"""

import re
from typing import NamedTuple

from floodmark.hermit import memory
from floodmark.project import Project
from floodmark.triage import lines
from floodmark.triage.lines import Quote, Terms
from floodmark.triage.terms import stems

# "Don't" and "never" refuse as an order. In "we don't have backups" they only state a fact.
_AGAINST = re.compile(
    r"(?:^\W*(?:please )?|\b(?:but|so|and|said|says),? )(?:don['’]?t|do not|never|avoid|stop)\b"
    r"|\b(?:do(?:es)?(?:n['’]?t| not) (?:want|need|like)|never wants?|wants? no|no (?:more|new|need)"
    r"|(?:should|must|will) (?:not|never)|won['’]t|not (?:needed|wanted|interested)"
    r"|decided (?:not to|against)|declined|rejected|dismissed)\b",
    re.I,
)
_AGAINST_IN_FEEDBACK = re.compile(rf"{_AGAINST.pattern}|^\W*no\b", re.I)
_DECIDED = re.compile(r"\b(?:decided|decision|chose|agreed|settled|keep|stays?)\b", re.I)
_PASSED_OVER = re.compile(r"\b(?:chose|decided)\b.*?\b(?:over|rather than|instead of)\b(.*?)(?:\bfor\b|$)", re.I)
_THIS_ENTRY = re.compile(r"\b(?:do not|don['’]?t|never) (?:propose|suggest) (?:this|it)\b", re.I)

_PROPOSING = re.compile(
    r"(?:(?:add|adopt|allow|build|create|enable|introduce|require|send|set up|use)|(?:migrate|move|switch)\b.*?\bto)\b",
    re.I,
)
_PREPOSITION = re.compile(r"\s(?:to|for|in|into|on|of|from|with|as|at|by|when|that|so|after|before)\s|[:,(]", re.I)
_REPORTING = re.compile(
    r"\b(?:is|are|was|were|has|have|(?:break|bug|drop|error|fail|hang|ignore|leak|lose|skip|stall)s?"
    r"|(?:crash|miss)(?:es)?|broken|corrupt\w*|lost|missing|wrong)\b",
    re.I,
)
# A decision on how often to do a thing also settles every other interval.
_INTERVAL = re.compile(r"\b(?:hourly|daily|nightly|weekly|monthly|quarterly|yearly)\b", re.I)
_SHARE_OF_DECISION = 0.6
_SHARE_OF_KIND = 0.75


class Decision(NamedTuple):
    quote: Quote
    wording: str
    """The words for what was decided on."""
    is_against: bool


def decisions(project: Project) -> list[Decision]:
    found = []
    for entry in memory.entries(project):
        against = _AGAINST_IN_FEEDBACK if entry.is_feedback else _AGAINST
        heading = lines.quote(entry.source, entry.line)
        found += _decisions_in(heading, f"{entry.title}: {entry.description}", against)
        for line in lines.unwrapped(entry.topic_text):
            if _THIS_ENTRY.search(line):  # as `act dismiss --remember` writes, under the dismissed record's title
                found.append(Decision(heading, entry.title, is_against=True))
            found += _decisions_in(lines.quote(entry.source, line), line, against)
    return found


def settling(title: str, known: list[Decision]) -> Quote | None:
    """The first decision that settles a candidate with this title."""
    for decision in known:
        if _is_on_this(decision, title) or (decision.is_against and _proposes(title, lines.subject(decision.wording))):
            return decision.quote
    return None


def _decisions_in(quote: Quote, said: str, against: re.Pattern[str]) -> list[Decision]:
    found = [Decision(quote, thing, is_against=True) for thing in lines.refused_things(said, against)]
    for clause in lines.clauses(said):
        if passed_over := _PASSED_OVER.search(clause):
            found.append(Decision(quote, passed_over[1], is_against=True))
        if _DECIDED.search(clause):
            found.append(Decision(quote, _DECIDED.sub(" ", clause), is_against=False))
    return found


def _is_on_this(decision: Decision, title: str) -> bool:
    """It names all of the title, and little else. A rule about a thing does not settle a report that it is broken."""
    if _REPORTING.search(title) and not _REPORTING.search(decision.wording):
        return False
    asked, decided = (lines.subject(_INTERVAL.sub("periodic", text)) for text in (title, decision.wording))
    return asked <= decided and len(asked) >= max(2, _SHARE_OF_DECISION * len(decided))


def _proposes(title: str, kind: Terms) -> bool:
    """The kind is what the title asks for. "Add a filter to the dashboard" asks for no dashboard."""
    if len(kind & lines.subject(title)) < _SHARE_OF_KIND * len(kind):
        return False
    verb = _PROPOSING.match(title)
    if verb:
        thing = stems(_PREPOSITION.split(title[verb.end() :])[0])
        return bool(thing) and thing[-1] in kind
    # With no such verb, the title has to open with the kind itself, and not go on to report a fault.
    opening = lines.subject(_PREPOSITION.split(title)[0])
    return len(opening) >= 2 and opening <= kind and not _REPORTING.search(title)

"""What has been said of a candidate already. Only a decision settles one: a fact or a taste does not."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from floodmark.markup import formats
from floodmark.project import Project
from floodmark.proposals import memory
from floodmark.proposals.hermit import notes_folder
from floodmark.proposals.memory import MemoryEntry, compiled_notes, read_notes, report_id, work_reports
from floodmark.proposals.triage.candidates import Candidate, Problem
from floodmark.proposals.triage.similarity import Matcher, stems
from floodmark.support.words import one_line, shortened

_ABOUT_THE_SAYING = frozenset(
    stems("operator user propose proposal suggest want need decided prefer thing like more new apply tried")
)
_WRAP = re.compile(r"(?<![.!?:\n])\n(?:[ \t]+(?![-*+\s]|[0-9]+\.)|(?=[a-z]))")
_CLAUSE_END = re.compile(r"[;:(]|\.\s|\s[-–—]\s|\bbecause\b")
_ITEM_END = re.compile(r",|\b(?:and|or)\b")
_ENDS_IN_A_PRONOUN = re.compile(r"\b(?:it|this|that|them)\W*$")
_LONGEST_QUOTE = 300

Terms = frozenset[str]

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

_REFUSAL = re.compile(r"\b(?:don['’]?t|do not|never|avoid\w*|decided (?:not to|against)|not needed|no need)\b", re.I)
_LATEST_REPORTS = 3
_MOST_MEMORIES = 2


class Quote(NamedTuple):
    source: str
    text: str


def quoted_line(source: str, line: str) -> Quote:
    return Quote(source, shortened(one_line(line).lstrip("-*#> "), _LONGEST_QUOTE))


def subject_terms(text: str) -> Terms:
    """What a text is about, without the words for proposing and deciding."""
    return frozenset(stems(text)) - _ABOUT_THE_SAYING


def unwrapped(text: str) -> list[str]:
    """A Markdown note's lines, without its comments."""
    visible = "\n".join(line.rstrip() for line in formats.of(".md").masked(text, code=False).split("\n"))
    return [line for line in _WRAP.sub(" ", visible).split("\n") if line.strip()]


def refused_things(line: str, refusal: re.Pattern[str]) -> list[str]:
    """The words for each thing that a line says no to. `refusal` finds the words that say no."""
    things = []
    for previous, clause in pairwise(["", *_CLAUSE_END.split(line)]):
        before, *after = refusal.split(clause)
        if not after:
            continue
        # What follows the refusal, so that "use SQLite, never Redis" is not against SQLite; else what comes before.
        thing = " ".join(after if subject_terms(" ".join(after)) else [before, *after])
        # In "Redis: not needed", or "we tried Redis; don't use it", the thing refused is outside the clause.
        if not subject_terms(thing) or _ENDS_IN_A_PRONOUN.search(thing):
            things += [f"{previous} {thing}", line.replace(clause, f" {thing} ")]
            continue
        things.append(thing)
        if "," in thing:  # a list, each item of which is refused
            things += _ITEM_END.split(thing)
    return list(filter(subject_terms, things))


class Decision(NamedTuple):
    quote: Quote
    wording: str
    """The words for what was decided on."""
    is_against: bool


def remembered_decisions(entries: list[MemoryEntry]) -> list[Decision]:
    found = []
    for entry in entries:
        against = _AGAINST_IN_FEEDBACK if entry.is_feedback else _AGAINST
        heading = quoted_line(entry.source, entry.line)
        found += _decisions_in(heading, f"{entry.title}: {entry.description}", against)
        for line in unwrapped(entry.topic_text):
            if _THIS_ENTRY.search(line):  # as `act dismiss --remember` writes, under the dismissed record's title
                found.append(Decision(heading, entry.title, is_against=True))
            found += _decisions_in(quoted_line(entry.source, line), line, against)
    return found


def settling_decision(title: str, known: list[Decision]) -> Quote | None:
    """The first decision that settles a candidate. "Prefers SQLite" is a taste, and settles nothing."""
    for decision in known:
        if _is_on_this(decision, title) or (decision.is_against and _proposes(title, subject_terms(decision.wording))):
            return decision.quote
    return None


def _decisions_in(quote: Quote, said: str, against: re.Pattern[str]) -> list[Decision]:
    found = [Decision(quote, thing, is_against=True) for thing in refused_things(said, against)]
    for clause in _CLAUSE_END.split(said):
        if passed_over := _PASSED_OVER.search(clause):
            found.append(Decision(quote, passed_over[1], is_against=True))
        if _DECIDED.search(clause):
            found.append(Decision(quote, _DECIDED.sub(" ", clause), is_against=False))
    return found


def _is_on_this(decision: Decision, title: str) -> bool:
    """It names all of the title, and little else. A rule about a thing does not settle a report that it is broken."""
    if _REPORTING.search(title) and not _REPORTING.search(decision.wording):
        return False
    asked, decided = (subject_terms(_INTERVAL.sub("periodic", text)) for text in (title, decision.wording))
    return asked <= decided and len(asked) >= max(2, _SHARE_OF_DECISION * len(decided))


def _proposes(title: str, kind: Terms) -> bool:
    """The kind is what the title asks for. "Add a filter to the dashboard" asks for no dashboard."""
    if len(kind & subject_terms(title)) < _SHARE_OF_KIND * len(kind):
        return False
    verb = _PROPOSING.match(title)
    if verb:
        thing = stems(_PREPOSITION.split(title[verb.end() :])[0])
        return bool(thing) and thing[-1] in kind
    # With no such verb, the title has to open with the kind itself, and not go on to report a fault.
    opening = subject_terms(_PREPOSITION.split(title)[0])
    return len(opening) >= 2 and opening <= kind and not _REPORTING.search(title)


class Gathered(NamedTuple):
    memory: Quote | None
    discussion: Quote | None
    operator: Quote | None
    compiled: Quote | None
    near_memories: list[Quote]


class _Line(NamedTuple):
    quote: Quote
    terms: Terms
    refused: tuple[Terms, ...] = ()
    """The terms of each thing that it says no to."""


class Context:
    """Each source is read once, however many candidates there are. Any of them may be absent."""

    def __init__(self, project: Project) -> None:
        every = memory.memory_entries(project)
        self._decisions = remembered_decisions(every)
        self._entries = [entry for entry in every if entry.line.strip()[:1] not in ("", "#")]
        self._matcher = Matcher([Problem(f"{one.title} {one.description}", one.topic_text) for one in self._entries])
        self._reports = _lines((report_id(one), one.body) for one in reversed(work_reports(project, _LATEST_REPORTS)))
        self._compiled = _lines(
            (one.path, f"{one.value('title')} {one.value('tags')}\n\n{one.body}") for one in compiled_notes(project)
        )
        # Of the operator's instructions, only what they say no to. The rest of such a line may ask for the very thing.
        self._refusals = [
            _Line(quoted_line(note.path, line), frozenset().union(*refused), refused)
            for note in read_notes(project, [notes_folder(project) / "OPERATOR.md"])
            for line in unwrapped(note.body)
            if (refused := tuple(map(subject_terms, refused_things(line, _REFUSAL))))
        ]

    def about(self, candidate: Candidate) -> Gathered:
        title = subject_terms(candidate.title)
        everything = title | frozenset(stems(candidate.evidence))

        def best(lines: list[_Line]) -> Quote | None:
            """Of those that have half of the title's terms, and at least two if the title has; or that refuse it."""
            fitting = [
                line
                for line in lines
                if len(line.terms & title) >= max(min(2, len(title)), len(title) / 2, 1)
                or any(
                    len(one & title) >= min(2, len(one)) and 2 * len(one & everything) >= len(one)
                    for one in line.refused
                )
            ]
            return max(fitting, key=lambda line: len(line.terms & title)).quote if fitting else None

        matches = self._matcher.nearest(Problem(candidate.title, candidate.evidence))
        near = [self._entries[match.position] for match in matches if match.is_near][:_MOST_MEMORIES]
        return Gathered(
            near_memories=[quoted_line(one.source, f"{one.title} {one.description}") for one in near],
            memory=settling_decision(candidate.title, self._decisions),
            discussion=best(self._reports),
            operator=best(self._refusals),
            compiled=best(self._compiled),
        )


def _lines(notes: Iterable[tuple[str, str]]) -> list[_Line]:
    return [
        _Line(quoted_line(source, line), frozenset(stems(line))) for source, text in notes for line in unwrapped(text)
    ]

"""What the operator and earlier sessions have already said: memory, work reports, instructions and compiled notes."""

import re
from typing import NamedTuple

from floodmark.hermit import memory, notes
from floodmark.project import Project
from floodmark.triage import lines
from floodmark.triage.candidates import Candidate
from floodmark.triage.lines import OBJECTION, REFUSAL, Line, Quote
from floodmark.triage.terms import stems

_PREFERENCE = re.compile(
    rf"{OBJECTION.pattern}|\b(?:prefer\w*|decid\w+|decision|always|keep|wants?|chose|stays?)\b", re.I
)
_PROPOSING = re.compile(
    r"(?:add|adopt|allow|build|create|enable|introduce|make|move|require|send|set up|switch|use)\b", re.I
)
_FAULTS = frozenset(
    stems("break broken bug corrupt crash drop error fail hang ignore leak lose lost miss skip stall wrong")
)
_LATEST_REPORTS = 3


class Gathered(NamedTuple):
    memory: Quote | None
    discussion: Quote | None
    operator: Quote | None
    compiled: Quote | None


class Context:
    """Each source is read once, however many candidates there are. Any of them may be absent."""

    def __init__(self, project: Project) -> None:
        self._memory = _memory_lines(project)
        self._reports = _report_lines(project)
        self._refusals = _operator_refusals(project)
        self._compiled = _compiled_lines(project)

    def about(self, candidate: Candidate) -> Gathered:
        topic = _Topic(candidate)
        return Gathered(
            memory=lines.best_quote(filter(topic.is_covered_by, self._memory), topic.title),
            discussion=lines.best_quote(filter(topic.is_named_in, self._reports), topic.title),
            operator=lines.best_quote(filter(topic.goes_against, self._refusals), topic.title),
            compiled=lines.best_quote(filter(topic.is_named_in, self._compiled), topic.title),
        )


class _Topic:
    """What a candidate is about."""

    def __init__(self, candidate: Candidate) -> None:
        self.title = lines.subject(candidate.title)
        self._everything = self.title | frozenset(stems(candidate.evidence))
        self._is_proposing = bool(_PROPOSING.match(candidate.title))

    def is_named_in(self, line: Line) -> bool:
        return self._shares(line, fewest=2, share=0.5)

    def goes_against(self, line: Line) -> bool:
        return self.is_named_in(line) or self._is_refused(line, fewest=1, share=0.5)

    def is_covered_by(self, line: Line) -> bool:
        """Only memory suppresses, so only memory has to name nearly all of the thing."""
        is_named = self._shares(line, fewest=3, share=0.6)
        if self._is_proposing:
            return is_named or self._is_refused(line, fewest=1, share=0.75)
        # A preference about a thing does not cover a report that the thing is broken.
        if not self.title & _FAULTS <= line.terms:
            return False
        return is_named or self._is_refused(line, fewest=2, share=0.75)

    def _shares(self, line: Line, fewest: int, share: float) -> bool:
        needed = max(min(fewest, len(self.title)), share * len(self.title))
        return len(line.terms & self.title) >= needed

    def _is_refused(self, line: Line, fewest: int, share: float) -> bool:
        for clause in line.refused:
            is_in_title = len(clause & self.title) >= min(max(fewest, len(clause)), 2)
            if is_in_title and len(clause & self._everything) >= share * len(clause):
                return True
        return False


def _memory_lines(project: Project) -> list[Line]:
    """The lines that record a decision or a preference. A plain fact covers nothing."""
    found = []
    for entry in memory.entries(project):
        said = [lines.read(entry.source, entry.line, OBJECTION, wording=f"{entry.title}: {entry.description}")]
        said += lines.split(entry.source, entry.topic_text, OBJECTION)
        found += [line for line in said if entry.is_feedback or _PREFERENCE.search(line.quote.text)]
    return found


def _report_lines(project: Project) -> list[Line]:
    found = []
    for report in reversed(notes.work_reports(project, latest=_LATEST_REPORTS)):
        found += lines.split(notes.report_id(report), report.body)
    return found


def _operator_refusals(project: Project) -> list[Line]:
    """Only the clauses that say no count, since the rest of a line may well ask for the very thing."""
    found = []
    for note in notes.operator_instructions(project):
        for line in lines.split(note.path.name, note.body, REFUSAL):
            if line.refused:
                found.append(line._replace(terms=frozenset().union(*line.refused)))
    return found


def _compiled_lines(project: Project) -> list[Line]:
    found = []
    for note in notes.compiled(project):
        found += lines.split(note.path.name, f"{note.text('title')} {note.text('tags')}\n\n{note.body}")
    return found

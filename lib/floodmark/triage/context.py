"""What the operator and earlier sessions have already said: memory, work reports, instructions and compiled notes."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from floodmark.hermit import notes
from floodmark.project import Project
from floodmark.triage import lines, memory
from floodmark.triage.candidates import Candidate
from floodmark.triage.lines import Quote, Terms
from floodmark.triage.terms import stems

_REFUSAL = re.compile(r"\b(?:don['’]?t|do not|never|avoid\w*|decided (?:not to|against)|not needed|no need)\b", re.I)
_LATEST_REPORTS = 3


class Gathered(NamedTuple):
    memory: Quote | None
    discussion: Quote | None
    operator: Quote | None
    compiled: Quote | None


class _Line(NamedTuple):
    quote: Quote
    terms: Terms
    refused: tuple[Terms, ...] = ()
    """The terms of each thing that it says no to."""


class Context:
    """Each source is read once, however many candidates there are. Any of them may be absent."""

    def __init__(self, project: Project) -> None:
        self._decisions = memory.decisions(project)
        self._reports: list[_Line] = []
        for report in reversed(notes.work_reports(project, latest=_LATEST_REPORTS)):
            self._reports += _lines(notes.report_id(report), report.body)
        self._refusals = _operator_refusals(project)
        self._compiled = _compiled_lines(project)

    def about(self, candidate: Candidate) -> Gathered:
        title = lines.subject(candidate.title)
        everything = title | frozenset(stems(candidate.evidence))
        objections = [line for line in self._refusals if _names(line, title) or _refuses(line, title, everything)]
        return Gathered(
            memory=memory.settling(candidate.title, self._decisions),
            discussion=_best((line for line in self._reports if _names(line, title)), title),
            operator=_best(objections, title),
            compiled=_best((line for line in self._compiled if _names(line, title)), title),
        )


def _names(line: _Line, title: Terms) -> bool:
    """It has half of the title's terms, and at least two if the title has."""
    shared = len(line.terms & title)
    return shared > 0 and shared >= max(min(2, len(title)), len(title) / 2)


def _refuses(line: _Line, title: Terms, everything: Terms) -> bool:
    for thing in line.refused:
        if len(thing & title) >= min(2, len(thing)) and len(thing & everything) >= len(thing) / 2:
            return True
    return False


def _best(found: Iterable[_Line], title: Terms) -> Quote | None:
    best = max(found, key=lambda line: len(line.terms & title), default=None)
    return best.quote if best else None


def _lines(source: str, text: str) -> list[_Line]:
    return [_Line(lines.quote(source, line), frozenset(stems(line))) for line in lines.unwrapped(text)]


def _operator_refusals(project: Project) -> list[_Line]:
    """Only what a line says no to counts, since the rest of it may well ask for the very thing."""
    found = []
    for note in notes.operator_instructions(project):
        for line in lines.unwrapped(note.body):
            refused = tuple(map(lines.subject, lines.refused_things(line, _REFUSAL)))
            if refused:
                found.append(_Line(lines.quote(note.path, line), frozenset().union(*refused), refused))
    return found


def _compiled_lines(project: Project) -> list[_Line]:
    found = []
    for note in notes.compiled(project):
        found += _lines(note.path, f"{note.value('title')} {note.value('tags')}\n\n{note.body}")
    return found

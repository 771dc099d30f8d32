"""What the operator and earlier sessions have already said: memory, work reports, OPERATOR.md and compiled notes."""

import re
from typing import NamedTuple

from floodmark.lifecycle import memory
from floodmark.project import Project
from floodmark.records import documents, markdown
from floodmark.records.documents import Note
from floodmark.text import one_line
from floodmark.triage.candidates import Candidate
from floodmark.triage.terms import stems

_REFUSAL = re.compile(r"\b(?:don['’]?t|do not|never|avoid\w*|decided (?:not to|against)|not needed|no need)\b", re.I)
_OBJECTION = re.compile(
    rf"{_REFUSAL.pattern}"
    r"|\b(?:no(?: more)?|stop|doesn['’]t want|does not want|declined|rejected|dismissed|not interested)\b",
    re.I,
)
_PREFERENCE = re.compile(
    rf"{_OBJECTION.pattern}|\b(?:prefer\w*|decid\w+|decision|always|keep|wants?|chose|stays?)\b", re.I
)
_ABOUT_THE_SAYING = frozenset(stems("operator user propose proposal suggest want need decided prefer thing like more"))
_INDEX_LINE = re.compile(r"\s*[-*] \[([^\]]*)\]\(([^)]+)\)(.*)")
_LONGEST = 300


class Quote(NamedTuple):
    source: str
    text: str


class _Line(NamedTuple):
    quote: Quote
    terms: frozenset[str]
    refused: tuple[frozenset[str], ...] = ()
    """The terms of each clause that says no to something."""


class Gathered(NamedTuple):
    memory: Quote | None
    discussion: Quote | None
    operator: Quote | None
    compiled: Quote | None


class Context:
    """Each source is read once, however many candidates there are. Any of them may be absent."""

    def __init__(self, project: Project) -> None:
        desk = project.desk
        self._memory = _memory_lines(project)
        reports = reversed(documents.work_reports(project, latest=3))
        self._reports = [line for note in reports for line in _lines(documents.report_id(note), note.body)]
        operator = documents.read_notes(project, [desk / "OPERATOR.md"])
        self._operator = [
            line for note in operator for line in _lines(note.path.name, note.body, _REFUSAL) if line.refused
        ]
        compiled = documents.read_notes(project, sorted((desk / "compiled").glob("*.md")))
        self._compiled = [
            line
            for note in compiled
            for line in _lines(note.path.name, f"{note.text('title')} {note.text('tags')}\n\n{note.body}")
        ]

    def about(self, candidate: Candidate) -> Gathered:
        title = frozenset(stems(candidate.title)) - _ABOUT_THE_SAYING
        everything = title | frozenset(stems(candidate.evidence))
        # Only memory suppresses, so only memory has to name most of the thing.
        return Gathered(
            _best(self._memory, title, everything, share=0.6, refused_share=0.75),
            _best(self._reports, title, everything),
            _best(self._operator, title, everything),
            _best(self._compiled, title, everything),
        )


def _best(
    lines: list[_Line],
    title: frozenset[str],
    everything: frozenset[str],
    share: float = 0.5,
    refused_share: float = 0.5,
) -> Quote | None:
    """The line that has enough of the title's terms, or says no to something that the candidate mostly names."""
    best, most = None, 0
    for line in lines:
        shared = len(line.terms & title)
        if shared <= most:
            continue
        names_it = shared >= max(min(2, len(title)), share * len(title))
        refuses_it = any(
            clause <= title or (len(clause & title) > 1 and len(clause & everything) >= refused_share * len(clause))
            for clause in line.refused
            if len(clause) > 1 or refused_share <= 0.5 or len(title) <= 3
        )
        if names_it or refuses_it:
            best, most = line.quote, shared
    return best and best._replace(text=best.text if len(best.text) <= _LONGEST else f"{best.text[: _LONGEST - 1]}…")


def _line(source: str, text: str, objection: re.Pattern[str] | None, wording: str = "") -> _Line:
    said = wording or text
    clauses = [
        part for part in re.split(r"[;:,(]|\.\s|\s[-–—]\s|\bbecause\b", said) if objection and objection.search(part)
    ]
    refused = [frozenset(stems(_OBJECTION.sub(" ", clause))) - _ABOUT_THE_SAYING for clause in clauses]
    # In "Redis: not needed" the thing refused is outside the clause that refuses it.
    refused = [clause or frozenset(stems(_OBJECTION.sub(" ", said))) - _ABOUT_THE_SAYING for clause in refused]
    return _Line(Quote(source, one_line(text).lstrip("-*#> ")), frozenset(stems(said)), tuple(filter(None, refused)))


def _lines(source: str, text: str, objection: re.Pattern[str] | None = None) -> list[_Line]:
    return [_line(source, line, objection) for line in markdown.masked(text, code=False).split("\n") if line.strip()]


def _memory_lines(project: Project) -> list[_Line]:
    """The lines of the entries that record a decision or a preference. A plain fact covers nothing."""
    folder, found = memory.folder(project), []
    for index in documents.read_notes(project, [folder / memory.INDEX]):
        for text in index.body.split("\n"):
            entry = _INDEX_LINE.fullmatch(text)
            title, filename, description = entry.groups() if entry else ("", memory.INDEX, text)
            place = folder / filename
            is_topic = entry and "\0" not in filename and place.resolve().is_relative_to(folder.resolve())
            topics = documents.read_notes(project, [place] if is_topic else [])
            said = "\n".join(map(_whole, topics))
            if any(topic.text("type") == "feedback" for topic in topics) or _PREFERENCE.search(
                f"{title} {description} {said}"
            ):
                found += [
                    _line(filename, text, _OBJECTION, f"{title}: {description}"),
                    *_lines(filename, said, _OBJECTION),
                ]
    return found


def _whole(topic: Note) -> str:
    return f"{topic.text('description')}\n{topic.body}"

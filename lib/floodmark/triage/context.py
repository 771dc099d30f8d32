"""What the operator and earlier sessions have already said: memory, work reports, OPERATOR.md and compiled notes."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from floodmark.hermit import memory, notes
from floodmark.hermit import paths as hermit_paths
from floodmark.hermit.notes import Note
from floodmark.project import Project
from floodmark.records.markups import markdown
from floodmark.support.encoding import one_line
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
_PROPOSING = re.compile(
    r"(?:add|adopt|allow|build|create|enable|introduce|make|move|require|send|set up|switch|use)\b", re.I
)
_FAULTS = frozenset(
    stems("break broken bug corrupt crash drop error fail hang ignore leak lose lost miss skip stall wrong")
)
_INDEX_LINE = re.compile(r"\s*[-*] \[([^\]]*)\]\(([^)]+)\)(.*)")
_WRAP = re.compile(r"(?<![.!?:\n])\n(?:[ \t]+(?![-*+\s]|[0-9]+\.)|(?=[a-z]))")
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
        desk = hermit_paths.desk(project)
        self._memory = _memory_lines(project)
        reports = reversed(notes.work_reports(project, latest=3))
        self._reports = [line for note in reports for line in _lines(notes.report_id(note), note.body)]
        operator = notes.read_notes(project, [desk / "OPERATOR.md"])
        said = [line for note in operator for line in _lines(note.path.name, note.body, _REFUSAL)]
        self._operator = [line._replace(terms=frozenset().union(*line.refused)) for line in said if line.refused]
        compiled = notes.read_notes(project, sorted((desk / "compiled").glob("*.md")))
        self._compiled = [
            line
            for note in compiled
            for line in _lines(note.path.name, f"{note.text('title')} {note.text('tags')}\n\n{note.body}")
        ]

    def about(self, candidate: Candidate) -> Gathered:
        title = frozenset(stems(candidate.title)) - _ABOUT_THE_SAYING
        everything = title | frozenset(stems(candidate.evidence))
        is_proposing = bool(_PROPOSING.match(candidate.title))
        # A preference about a thing does not cover a report that the thing is broken.
        faults = frozenset() if is_proposing else title & _FAULTS

        def is_named(line: _Line) -> bool:
            return len(line.terms & title) >= max(min(2, len(title)), len(title) / 2)

        def is_refused(line: _Line, share: float, fewest: int) -> bool:
            return any(
                len(clause & title) >= min(max(fewest, len(clause)), 2)
                and len(clause & everything) >= share * len(clause)
                for clause in line.refused
            )

        def is_covered(line: _Line) -> bool:
            """Only memory suppresses, so only memory has to name nearly all of the thing."""
            named = len(line.terms & title) >= max(min(3, len(title)), 0.6 * len(title))
            return faults <= line.terms and (named or is_refused(line, 0.75, 1 if is_proposing else 2))

        return Gathered(
            _best(filter(is_covered, self._memory), title),
            _best(filter(is_named, self._reports), title),
            _best((line for line in self._operator if is_named(line) or is_refused(line, 0.5, 1)), title),
            _best(filter(is_named, self._compiled), title),
        )


def _best(lines: Iterable[_Line], title: frozenset[str]) -> Quote | None:
    best = max((line for line in lines if line.terms & title), key=lambda line: len(line.terms & title), default=None)
    if best is None or len(best.quote.text) <= _LONGEST:
        return best and best.quote
    return best.quote._replace(text=f"{best.quote.text[: _LONGEST - 1]}…")


def _terms(text: str) -> frozenset[str]:
    return frozenset(stems(_OBJECTION.sub(" ", text))) - _ABOUT_THE_SAYING


def _line(source: str, text: str, objection: re.Pattern[str] | None = None, wording: str = "") -> _Line:
    said = wording or text
    clauses = [
        part for part in re.split(r"[;:(]|\.\s|\s[-–—]\s|\bbecause\b", said) if objection and objection.search(part)
    ]
    # In "Redis: not needed", or "we tried Redis; don't use it", the thing refused is outside the clause.
    clauses = [
        said if not _terms(part) or re.search(r"\b(?:it|this|that|them)\W*$", part) else part for part in clauses
    ]
    listed = [item for clause in clauses if "," in clause for item in re.split(r",|\b(?:and|or)\b", clause)]
    refused = tuple(filter(None, map(_terms, (*clauses, *listed))))
    return _Line(Quote(source, one_line(text).lstrip("-*#> ")), frozenset(stems(said)), refused)


def _lines(source: str, text: str, objection: re.Pattern[str] | None = None) -> list[_Line]:
    unwrapped = _WRAP.sub(" ", "\n".join(line.rstrip() for line in markdown.masked(text, code=False).split("\n")))
    return [_line(source, line, objection) for line in unwrapped.split("\n") if line.strip()]


def _memory_lines(project: Project) -> list[_Line]:
    """The lines that record a decision or a preference. A plain fact covers nothing."""
    folder, found = memory.folder(project), []
    for index in notes.read_notes(project, [folder / memory.INDEX]):
        for text in index.body.split("\n"):
            entry = _INDEX_LINE.fullmatch(text)
            title, filename, description = entry.groups() if entry else ("", memory.INDEX, text)
            place = folder / filename
            is_topic = entry and "\0" not in filename and place.resolve().is_relative_to(folder.resolve())
            topics = notes.read_notes(project, [place] if is_topic else [])
            lines = [_line(filename, text, _OBJECTION, f"{title}: {description}")]
            lines += _lines(filename, "\n\n".join(map(_whole, topics)), _OBJECTION)
            is_feedback = any(topic.text("type") == "feedback" for topic in topics)
            found += [line for line in lines if is_feedback or _PREFERENCE.search(line.quote.text)]
    return found


def _whole(topic: Note) -> str:
    return f"{topic.text('description')}\n\n{topic.body}"

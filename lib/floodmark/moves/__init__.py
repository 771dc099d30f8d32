"""Planning the moves of records: which files move, and what each text becomes. It serves a plain rename too."""

import os
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from floodmark.citations.inference import Action
from floodmark.citations.texts import Text
from floodmark.edits import Edit, plan_edit
from floodmark.markup import ids
from floodmark.markup.document import Document
from floodmark.markup.frontmatter_editor import Digits
from floodmark.moves import choices, decisions
from floodmark.moves.choices import Choices
from floodmark.moves.decisions import Decisions, Line, PlannedMove, Renumbered
from floodmark.moves.record_move import Corpus, RecordMove, Surroundings, with_parts
from floodmark.numbering import local
from floodmark.numbering.survey import Survey
from floodmark.project import Project
from floodmark.records.names import Name
from floodmark.records.series.definition import Series
from floodmark.records.store import Inventory, Record
from floodmark.support import git
from floodmark.support.errors import RefusalError
from floodmark.support.splice import spliced
from floodmark.support.tally import grouped


class Move(NamedTuple):
    record: Record
    new: Name
    """Its new name. With the same number, only links and whole ids change."""


class Planner:
    """For these records. The project's files are read once, so `plan` may be asked again with other numbers."""

    def __init__(
        self, project: Project, inventories: list[Inventory], records: Sequence[Record], base: str | None = None
    ) -> None:
        self._project, self._base = project, base
        self._inventories = {inventory.series: inventory for inventory in inventories}
        self._corpus = Corpus(project, {record.number for record in records})
        self._settings: dict[Series, Surroundings] = {}
        self._cases: dict[str, RecordMove] = {}

    def setting(self, series: Series, survey: Survey | None = None) -> Surroundings:
        """A series is seen as the first survey that is given has it, or else as it is in this clone."""
        if series not in self._settings:
            survey = survey or local.survey(self._project, series)
            self._settings[series] = Surroundings(survey, self._inventories[series], self._base)
        return self._settings[series]

    def case(self, record: Record) -> RecordMove:
        if record.path not in self._cases:
            self._cases[record.path] = RecordMove(self.setting(record.series), self._corpus, record)
        return self._cases[record.path]

    def plan(self, moves: Sequence[Move], chosen: Choices) -> tuple[Decisions, list[Edit]]:
        """The edits, with the decisions' `moves()`, make a change set."""
        project = self._project
        entries: list[PlannedMove] = []
        lines: list[Line] = []
        for record, new in moves:
            case = self.case(record)
            entries += case.entries(new)
            lines += case.lines(new)
            if new.key != record.key:
                for subtask in self.setting(record.series).numbered_after(record):
                    entry, citing = self._subtask(case, subtask, new)
                    entries.append(entry)
                    lines += citing
        # Two moving records that had one number may both claim a subtask or a folder. The better claim wins.
        claims = grouped(entries, lambda entry: entry.path).values()
        best = [min(same, key=lambda entry: list(Action).index(entry.action)) for same in claims]
        renumbered = [Renumbered(record.id, new.stem, new.number) for record, new in moves]
        decided = Decisions(renumbered, best, decisions.merged(lines))
        decided = choices.protect(project, decided, chosen.exclude, self._base_has)
        decided = choices.apply(project, decided, chosen)
        self._note_symlinks(decided)
        self._note_citations_outside_the_root(moves)
        return decided, self._edits(moves, decided)

    def _subtask(self, parent: RecordMove, subtask: Record, parents_name: Name) -> tuple[PlannedMove, list[Line]]:
        name, case = subtask.name, self.case(subtask)
        sub = parents_name.sub + name.sub.removeprefix(parent.record.name.sub)
        new = with_parts(name, name.lead, parents_name.digits, sub, name.tail)
        own = [entry for entry in case.entries(new) if entry.kind == "record"]
        moves = {old: target for entry in own for old, target in entry.moves.items()}
        entry = PlannedMove(own[0].path, "subtask", moves, *parent.rule_on_a_subtask(subtask))
        citing = []
        for line in case.lines(new):
            citing.append(line._replace(spots=[s._replace(entry=entry.path) for s in line.spots if not s.entry]))
        return entry, citing

    def _base_has(self, path: str) -> bool:
        """Whether the base has this file. Without git there is no telling, so it is assumed."""
        branches = next(iter(self._settings.values())).branches
        return branches is None or base_has(self._project, branches.settled, path)

    def _edits(self, moves: Sequence[Move], decided: Decisions) -> list[Edit]:
        project = self._project
        own = [path for move in moves for path in self.case(move.record).subject.own]
        edits = {path: plan_edit(project, path) for path in own}
        files = {file.path: file for texts in self._corpus.texts.values() for file in texts}
        edits |= {edit.path: edit for edit in edits_for(project, files, decided)}
        for record, new in moves:
            edits[record.path] = edits[record.path].then(partial(_with_id, record, new))
        for scheme, its_moves in grouped(moves, lambda move: move.record.series.scheme).items():
            contested = ((record, new, self.case(record).is_contested) for record, new in its_moves)
            edits |= {edit.path: edit for edit in scheme.renaming(project, contested)}
        return list(edits.values())

    def _note_symlinks(self, decided: Decisions) -> None:
        moving = [self._project.locate(path).resolve() for path in decided.moves()]
        for path in self._corpus.every:
            place = self._project.root / path
            if not place.is_symlink():
                continue
            target = Path(os.path.realpath(place))
            if any(target.is_relative_to(old) and not place.is_relative_to(old) for old in moving):
                self._project.note(f"{path} is a symlink to the record's old name; point it at the new one")

    def _note_citations_outside_the_root(self, moves: Sequence[Move]) -> None:
        project = self._project
        if not project.git_prefix:
            return
        for filename in (move.record.name.filename for move in moves):
            citing = git.files_matching(project.repo._replace(prefix=""), re.sub(r"[][(){}*+?^$|\\]", ".", filename))
            if outside := [path for path in citing if not path.startswith(project.git_prefix)]:
                project.note(f"outside the root, and so left alone: {filename} is named in {', '.join(outside)}")


def base_has(project: Project, commits: list[str], path: str) -> bool:
    objects = [f"{commit}:{project.git_prefix}{path}" for commit in commits]
    return not project.repo or "\n" in path or any(git.inspect(project.repo, objects))


def edits_for(project: Project, files: dict[str, Text], decided: Decisions) -> list[Edit]:
    edits = []
    for path, lines in grouped(decided.effective_lines(), lambda line: line.path).items():
        rewritten = {line.number - 1: line.rewritten() for line in lines if line.rewritten() != line.text}
        if rewritten:
            edits.append(edit_of(project, files[path], rewritten))
    return edits


def edit_of(project: Project, file: Text, rewritten: dict[int, str]) -> Edit:
    """The edit that gives a file these lines, counted from 0."""
    text = "\n".join(rewritten.get(at, row) for at, row in enumerate(file.document.text.split("\n")))
    try:
        if reason := project.host.why_off_limits(file.place):
            raise RefusalError(reason)
        if not file.place.exists():
            raise RefusalError("it is outside the sparse checkout", "check it out with git sparse-checkout add")
        if file.document.guess:
            project.note(f"not UTF-8, so read as {file.document.guess}, which is a guess: {file.path}")
        return Edit(file.path, project.writable(file.place), file.data, file.document.encode(text))
    except RefusalError as error:
        raise RefusalError(f"{file.path} cites the record, but {error.message}", error.hint) from error


def _with_id(record: Record, new: Name, document: Document) -> Document:
    """Following its mentions fixes a right id. A short, missing or wrong one is set outright."""
    wanted = written = document.head.text("id")
    number = ids.at(written, written.rfind("/") + 1)
    if record.is_a_proposal:
        wanted = new.stem
    elif number and number.key != new.key:
        wanted = spliced(written, (number.start, number.end), new.digits + new.sub)
    changes = {"id": wanted} if wanted != written else {}
    if (said := document.head.text("number")).isdigit() and int(said) == record.number != new.number:
        changes["number"] = ids.respelled(said, new.digits)
    if document.head.fault or not changes:
        return document
    return document.with_frontmatter(
        {key: Digits(value) if value.isdigit() else value for key, value in changes.items()}
    )

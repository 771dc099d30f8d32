"""Planning a renumber: which files move, and what each text becomes."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from floodmark.changes import ChangeSet
from floodmark.changes.changeset import destination
from floodmark.citations import texts
from floodmark.citations.find import Finder
from floodmark.citations.subject import Mention
from floodmark.citations.texts import Text
from floodmark.errors import RefusalError
from floodmark.hermit import asks
from floodmark.hermit import paths as hermit_paths
from floodmark.numbering.survey import Survey
from floodmark.records import frontmatter, layouts, names, store
from floodmark.records.names import Name
from floodmark.records.numerals import SUB
from floodmark.records.store import Edit, Inventory, Record
from floodmark.repair import lines
from floodmark.repair.cases import Case
from floodmark.repair.lines import Ambiguity, Fate, Line, Spot
from floodmark.support import git


class Plan(NamedTuple):
    old_id: str
    new_id: str
    number: int
    moves: dict[str, str]
    """Old path to new. The record is first, then what stands beside it."""
    edits: list[Edit]
    ambiguous: list[Ambiguity]

    def as_changes(self) -> ChangeSet:
        result = {"old_id": self.old_id, "new_id": self.new_id, "number": self.number, "ambiguous": self.ambiguous}
        return ChangeSet("renumber", self.edits, self.moves, stage=True, result=result)


class Planner:
    def __init__(self, survey: Survey, inventory: Inventory, record: Record, base: str | None) -> None:
        self._project = survey.project
        self._record = record
        self._places = texts.places(self._project)
        self._case = Case(survey, inventory, record, base, list(self._places))
        self._finder = Finder(self._case.subject)
        self._note_what_is_out_of_reach()

    def plan(self, number: int, digits: str) -> Plan:
        project, record = self._project, self._record
        new = _renumbered(record.name, number, digits)
        moves = self._moves(digits)
        edits = {path: store.plan_edit(project, path, str) for path in self._case.subject.own}
        cited: list[Line] = []
        for file in texts.documents(project, self._places):
            if not hermit_paths.is_ask_queue(project, file.place):
                found = self._lines(file, digits)
                cited += found
                edits |= self._edit(file, found, new)
        moved = [(record, new, self._case.is_contested)]
        if record.series.scheme.has_ledger and (edit := asks.after_renumbering(project, moved)):
            edits[edit.path] = edit
        listed = filter(None, (line.described(Fate.LISTED) for line in cited))
        ambiguous = [doubt._replace(path=destination(doubt.path, moves)) for doubt in listed]
        return Plan(record.id, new.stem, number, moves, list(edits.values()), ambiguous)

    def _moves(self, digits: str) -> dict[str, str]:
        moves = {}
        for place in filter(None, map(layouts.split, self._case.subject.own)):
            moves[place.entry] = place._replace(name=_renumbered(place.name, int(digits), digits)).entry
        return moves

    def _lines(self, file: Text, digits: str) -> list[Line]:
        text = file.document.text
        mentions = self._finder.mentions(text, file.path)
        count = text.count("\n") + (not text.endswith("\n"))
        found: list[Line] = []
        number, start, end = 1, 0, -1
        for mention in mentions:
            if mention.start > end:
                number += text.count("\n", start, mention.start)
                start = text.rfind("\n", 0, mention.start) + 1
                end = start + len(text[start:].partition("\n")[0])
                found.append(Line(file.path, number, text[start:end], []))
            becomes = self._spelled(text[mention.start : mention.end], mention, digits)
            ruling = self._case.rule(file, mention, number, count)
            found[-1].spots.append(Spot(mention.start - start, mention.end - start, becomes, *ruling))
        return found

    def _spelled(self, old: str, mention: Mention, digits: str) -> str:
        """The new number, padded if the old one was."""
        if mention.name:
            return digits
        width = len(old) - len(self._record.name.sub)
        return digits.lstrip("0").zfill(width if old[0] == "0" else 0)

    def _edit(self, file: Text, cited: list[Line], new: Name) -> dict[str, Edit]:
        text = lines.rewritten(file.document.text, cited) if cited else file.document.text
        if file.path == self._record.path:
            text = _with_id(text, self._record, new)
        if text == file.document.text:
            return {}
        try:
            return {
                file.path: Edit(file.path, self._project.writable(file.place), file.data, file.document.encode(text))
            }
        except RefusalError as error:
            raise RefusalError(f"{file.path} cites the record, but {error.message}", error.hint) from error

    def _note_what_is_out_of_reach(self) -> None:
        project, filename = self._project, self._record.name.filename
        target = project.locate(self._record.path).resolve()
        for path, place in self._places.items():
            if place.is_symlink() and Path(os.path.realpath(place)) == target:
                project.note(f"{path} is a symlink to the record's old name; point it at the new one")
        if project.repo and project.git_prefix:
            citing = git.files_containing(project.repo, filename)
            if outside := [path for path in citing if not path.startswith(project.git_prefix)]:
                project.note(f"outside the root, and so left alone: {filename} is named in {', '.join(outside)}")


def _renumbered(name: Name, number: int, digits: str) -> Name:
    new = name.renumbered(digits)
    if new is None or new.key != (number, ""):
        filename = name.lead + digits + name.tail + name.suffix
        raise RefusalError(f"{filename} would not be read as record {number}", "choose another number with --to")
    return new


def _with_id(text: str, record: Record, new: Name) -> str:
    """Following its mentions mends a right id. A short, missing or wrong one is set outright."""
    head = frontmatter.read(text)
    written = head.text("id")
    if head.fault:
        return text
    if record.series.scheme.id_is_stem:
        return text if written == new.stem else frontmatter.set_fields(text, {"id": new.stem})
    if names.id_key(written) in (None, new.key):
        return text
    mended = re.sub(rf"[0-9]+{SUB}?", new.digits + new.sub, written, count=1)
    return frontmatter.set_fields(text, {"id": frontmatter.Digits(mended) if mended.isdigit() else mended})

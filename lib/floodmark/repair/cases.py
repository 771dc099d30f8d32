"""One moving record: what moves with it, and which citations are its own."""

import os
import posixpath
from functools import cached_property
from pathlib import Path

from floodmark.changes.changeset import plan_edit
from floodmark.citations import named, namesakes, placeholders
from floodmark.citations.find import Finder
from floodmark.citations.inference import Fate, Inference, Ruling
from floodmark.citations.lineage import Seen
from floodmark.citations.subject import Certainty, Cited, Mention
from floodmark.citations.texts import Text
from floodmark.errors import RefusalError
from floodmark.markup import ids
from floodmark.records import layouts, names
from floodmark.records.names import Name, is_within
from floodmark.records.store import Record
from floodmark.repair import decisions
from floodmark.repair.corpus import Corpus
from floodmark.repair.decisions import Entry, Line
from floodmark.repair.setting import Setting
from floodmark.support.encoding import decode
from floodmark.support.splice import spliced

_OF_SOMETHING_ELSE = (Certainty.RIVAL, Certainty.ANOTHER)


class Case:
    """All that does not depend on the new name is worked out once, since a lost race changes only that."""

    def __init__(self, setting: Setting, corpus: Corpus, record: Record) -> None:
        self._setting, self._project, self.record = setting, setting.project, record
        subject, paths = setting.subject(record), corpus.paths[record.name.number]
        self._namesakes = namesakes.namesake_folders(self._project, record.series, record.name, paths)
        self.subject = subject._replace(named_after=named.after(subject, paths, self._namesakes))
        finder = Finder(self.subject)
        self._cited = [line for file in corpus.texts[record.name.number] for line in finder.lines(file)]

    @cached_property
    def is_contested(self) -> bool:
        return self.record.name.number != 0 and self._setting.has_rival(self.record, self.subject)

    def entries(self, new: Name) -> list[Entry]:
        """The record's own first."""
        moves = {}
        for path, name in self.subject.own.items():
            entry = layouts.entry_of(path, name)
            moves[entry] = posixpath.join(posixpath.dirname(entry), self._renamed(name, new).filename)
        around = [folder for folder in self.subject.named_after if is_within(self.record.path, folder)]
        if around:
            moves = self._with_its_folder(moves, around[0], new)
        own = [Entry(old, "record", {old: target}, Fate.FOLLOWS) for old, target in moves.items()]
        others = [self._named_entry(path, new) for path in self.subject.named_after if path not in around]
        return [*own, *(entry for entry in others if entry.moves != {entry.path: entry.path})]

    def lines(self, new: Name) -> list[Line]:
        old, found = self.record.name, []
        for line in self._cited:
            spots = []
            for mention in line.mentions:
                if ruling := self._rule(line, mention, keeps_its_number=new.key == old.key):
                    spots.append(decisions.spot_for(line, mention, old, new, ruling))
            if spots:
                found.append(Line(line.file.path, line.number, line.text, spots))
        return found

    def rule_on_a_subtask(self, subtask: Record) -> Ruling:
        """It is whoever's its first line would be, if that cited the number."""
        if not subtask.name.sub.startswith("."):
            return Ruling(Fate.LISTED, "it is a record of its own, numbered after this one")
        if not self.is_contested:
            return Ruling(Fate.FOLLOWS)
        line = self._first_lines[subtask.path]
        return self._inference.rule(line, line.mentions[0])

    def _rule(self, line: Cited, mention: Mention, *, keeps_its_number: bool) -> Ruling | None:
        """None if it cannot be this record's."""
        certainty = mention.certainty
        if certainty in _OF_SOMETHING_ELSE or (keeps_its_number and mention.name is None):
            return None
        if certainty is Certainty.CERTAIN:
            return Ruling(Fate.FOLLOWS)
        if certainty is Certainty.KEY:
            return Ruling(Fate.INFERRED, certainty.value)
        if certainty in (Certainty.DOUBTFUL, Certainty.FOREIGN):
            return self._rule_on_a_doubtful_one(line, mention)
        return self._rule_on_a_short_one(line, mention)

    def _rule_on_a_doubtful_one(self, line: Cited, mention: Mention) -> Ruling:
        is_a_draft = self.record.name.number == 0
        if is_a_draft and not (mention.name or self.subject.owns(line.file.path)):
            return Ruling(Fate.STAYS)
        origin = self._inference.origins.get(line.key) if self.is_contested else None
        if origin and origin.seen is Seen.RIVAL and self._inference.rule(line, mention).fate is Fate.STAYS:
            return Ruling(Fate.STAYS)
        return Ruling(Fate.LISTED, mention.certainty.value)

    def _rule_on_a_short_one(self, line: Cited, mention: Mention) -> Ruling:
        if self.record.name.number == 0:
            return self._inference.rule_for_a_draft(line, mention)
        path = line.file.path
        namesake = namesakes.as_near_as_ours(path, self.record.series.folder, self._namesakes)
        if namesake and not self.subject.owns(path):
            unsure = Ruling(Fate.LISTED, f"{namesake} has that number too")
            return self._inference.by_its_place(line, mention) or unsure
        return self._inference.rule(line, mention) if self.is_contested else Ruling(Fate.FOLLOWS)

    @cached_property
    def _inference(self) -> Inference:
        return Inference(self._setting.history, self.subject, [*self._cited, *self._first_lines.values()])

    @cached_property
    def _first_lines(self) -> dict[str, Cited]:
        """Of the records that are numbered after this one."""
        found = {}
        for subtask in self._setting.numbered_after(self.record):
            read = plan_edit(self._project, subtask.path)
            file = Text(read.path, read.place, read.before, decode(read.before))
            found[subtask.path] = Cited(file, 1, subtask.title, [Mention(0, 0, Certainty.SHORT)], "")
        return found

    def _renamed(self, name: Name, new: Name) -> Name:
        """A translation or an addendum keeps what its name has beyond the record's."""
        old = self.record.name
        if name == old:
            return new
        tail = new.tail + name.tail.removeprefix(old.tail) if name.tail.startswith(old.tail) else name.tail
        return with_parts(name, new.lead if name.lead == old.lead else name.lead, new.digits, new.sub, tail)

    def _named_entry(self, path: str, new: Name) -> Entry:
        moves = {path: self._named_anew(path, new)}
        is_folder = self._project.locate(path).is_dir()
        if is_folder and named.holds_assets(self.subject, path, is_contested=self.is_contested):
            return Entry(path, "named", moves, Fate.FOLLOWS)
        if self.is_contested and self._inference.was_there_before(path):
            return Entry(path, "named", moves, Fate.STAYS)
        return Entry(path, "named", moves, Fate.LISTED, "it is named after the record")

    def _named_anew(self, path: str, new: Name) -> str:
        folder, filename = posixpath.split(path)
        number = named.number_in(placeholders.as_zeros(filename), self.record.name)
        if number is None:
            return path
        start, end = number.span()
        written = ids.respelled(filename[start:end], new.digits, new.sub)
        return posixpath.join(folder, spliced(filename, (start, end), written))

    def _with_its_folder(self, moves: dict[str, str], folder: str, new: Name) -> dict[str, str]:
        """For `0012-x/0012-x.md`. The files go one by one, so that no move lies within another."""
        home, target = self._project.locate(folder), self._named_anew(folder, new)
        inside = [Path(parent, name) for parent, _, filenames in os.walk(home) for name in sorted(filenames)]
        paths = [f"{folder}/{place.relative_to(home).as_posix()}" for place in inside]
        return {old: moves.get(old, old).replace(folder, target, 1) for old in (*moves, *paths)}


def with_parts(name: Name, lead: str, digits: str, sub: str, tail: str) -> Name:
    """A name of the same kind, which must be read as having that number."""
    stem = lead + digits + sub + tail
    new = names.parse_stem(stem, name.suffix)
    if new is None or new.key != (int(digits), sub.lower()):
        message = f"{stem}{name.suffix} would not be read as record {int(digits)}{sub}"
        raise RefusalError(message, "choose another number with --to")
    return new

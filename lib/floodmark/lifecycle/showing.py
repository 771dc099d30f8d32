"""show: one record, with its status, its place in a succession, and what cites it."""

from collections.abc import Iterator
from typing import NamedTuple

from floodmark.citations import namesakes, texts
from floodmark.citations.find import Finder
from floodmark.citations.subject import Certainty, Subject
from floodmark.errors import RefusalError
from floodmark.lifecycle import succession
from floodmark.lifecycle.succession import Succession
from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.records import lookup, names, store
from floodmark.records.store import Inventory, Record


class Citing(NamedTuple):
    path: str
    line: int
    is_certain: bool
    """False if it may mean another record with this number, or no record at all."""


class Shown(NamedTuple):
    record: Record
    text: str
    supersedes: list[Record]
    superseded_by: list[Record]
    cited_by: list[Citing]


def show(project: Project, record_id: str) -> Shown:
    """One record supersedes another if either of them says so."""
    inventories = store.load_all(project)
    record = lookup.one_record(project, record_id, inventories)
    if record.metadata.fault == "unreadable":
        raise RefusalError(f"{record.path}: {record.metadata.detail}")
    inventory = next(one for one in inventories if one.series == record.series)
    text = inventory.snapshot.text(record.path)
    reader = succession.Reader(inventories)
    own = reader.said_in(Document(record.path, text), inventory)
    told = _told_by_others(reader, inventories, record)
    return Shown(
        record=record,
        text=text,
        supersedes=list(dict.fromkeys(own.supersedes + told.supersedes)),
        superseded_by=list(dict.fromkeys(own.superseded_by + told.superseded_by)),
        cited_by=list(_citations(project, _subject(project, inventory, record))),
    )


def _told_by_others(reader: succession.Reader, inventories: list[Inventory], record: Record) -> Succession:
    told = Succession([], [])
    for inventory in inventories:
        written = inventory.snapshot.texts([other.path for other in inventory.records])
        for other in inventory.records:
            if str(record.name.number) in written[other.path]:
                said = reader.said_in(Document(other.path, written[other.path]), inventory)
                if record in said.superseded_by:
                    told.supersedes.append(other)
                if record in said.supersedes:
                    told.superseded_by.append(other)
    return told


def _subject(project: Project, inventory: Inventory, record: Record) -> Subject:
    here = {path: name for path, name in inventory.held.items() if name.key == record.name.key}
    beside = names.companions(here.values())
    own = {path: name for path, name in here.items() if path == record.path or beside.get(name) == record.name}
    others = {path: name for path, name in here.items() if path not in own}
    hosted_as = namesakes.repository_names(project)
    titles = {other.path: other.title for other in inventory.records if other.path in here}
    exists = inventory.snapshot.exists
    return Subject(record.series, record.path, own, others, inventory.labels, exists, titles, hosted_as)


def _citations(project: Project, subject: Subject) -> Iterator[Citing]:
    finder = Finder(subject)
    certain = {Certainty.CERTAIN, Certainty.KEY}
    if not subject.others:
        certain.add(Certainty.SHORT)
    for file in texts.documents(project):
        if subject.owns(file.path):
            continue
        for line in finder.lines(file):
            found = {mention.certainty for mention in line.mentions} - {Certainty.ANOTHER, Certainty.RIVAL}
            if found:
                yield Citing(file.path, line.number, bool(found & certain))

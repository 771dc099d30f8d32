"""show: one record, with its status, its place in a succession, and what cites it."""

from collections.abc import Iterator
from typing import NamedTuple

from floodmark.citations import texts
from floodmark.citations.find import Finder
from floodmark.citations.subject import Certainty, Subject, Subjects
from floodmark.numbering import local
from floodmark.project import Project
from floodmark.records import lookup, store
from floodmark.records.lookup import SuccessionReader
from floodmark.records.store import Record
from floodmark.support.errors import RefusalError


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
    document, reader = inventory.document(record.path), SuccessionReader(inventories)
    supersedes, superseded_by = reader.said_in(document, inventory)
    for its_inventory in inventories:
        for other, said in zip(reversed(its_inventory.records), its_inventory.documents(), strict=True):
            if str(record.name.number) in said.text:
                told = reader.said_in(said, its_inventory)
                if record in told.superseded_by and other not in supersedes:
                    supersedes.append(other)
                if record in told.supersedes and other not in superseded_by:
                    superseded_by.append(other)
    subject = Subjects(inventory, local.survey(project, record.series, inventory.held)).of(record)
    return Shown(record, document.text, supersedes, superseded_by, list(_citations(project, subject)))


def _citations(project: Project, subject: Subject) -> Iterator[Citing]:
    finder = Finder(subject)
    certain = {Certainty.CERTAIN, Certainty.KEY}
    if len(subject.titles) == 1:
        certain.add(Certainty.SHORT)
    for file in texts.documents(project):
        if subject.owns(file.path):
            continue
        for line in finder.lines(file):
            found = {mention.certainty for mention in line.mentions} - {Certainty.ANOTHER, Certainty.RIVAL}
            if found:
                yield Citing(file.path, line.number, bool(found & certain))

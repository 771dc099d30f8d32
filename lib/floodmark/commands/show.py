"""show: one record, with its status, its place in a succession, and what cites it."""

from collections.abc import Iterator
from typing import NamedTuple

from floodmark.citations import texts
from floodmark.citations.find import Finder
from floodmark.citations.subject import Certainty, Subject, Subjects
from floodmark.numbering import local
from floodmark.numbering.survey import Survey
from floodmark.project import Project
from floodmark.records import lookup, store
from floodmark.records.lookup import Successions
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
    survey = local.survey(project, record.series, inventory.held)
    successions = Successions(inventories)
    cited_by = list(_citations(survey, Subjects(inventory, survey).of(record)))
    text = inventory.snapshot.text(record.path)
    return Shown(record, text, successions.supersedes(record), successions.superseded_by(record), cited_by)


def _citations(survey: Survey, subject: Subject) -> Iterator[Citing]:
    finder, key = Finder(subject), subject.name.key
    files = (file for file in texts.documents(survey.project) if not subject.owns(file.path))
    lines = [line for file in files for line in finder.lines(file)]
    before = texts.texts_before_the_record(survey, [(key, line.file.path) for line in lines])
    for line in lines:
        is_short = (
            line.has(Certainty.SHORT)
            and len(subject.titles) == 1
            and line.text.strip() not in before[key, line.file.path]
        )
        if line.has(*set(Certainty) - {Certainty.ANOTHER, Certainty.RIVAL}):
            yield Citing(line.file.path, line.number, is_short or line.has(Certainty.CERTAIN, Certainty.KEY))

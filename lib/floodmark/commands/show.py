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
    survey, successions = local.survey(project, record.series, inventory.held), Successions(inventories)
    cited_by = list(_citations(survey, Subjects(inventory, survey).of(record)))
    text = inventory.snapshot.text(record.path)
    return Shown(record, text, successions.supersedes(record), successions.superseded_by(record), cited_by)


def _citations(survey: Survey, subject: Subject) -> Iterator[Citing]:
    finder, passed_over = Finder(subject), {Certainty.ANOTHER, Certainty.RIVAL}
    files = (file for file in texts.documents(survey.project) if not subject.owns(file.path))
    lines = [(line, {mention.certainty for mention in line.mentions}) for file in files for line in finder.lines(file)]
    older = texts.older_than_the_record(survey, [(subject.name.key, line.file.path, line.text) for line, _ in lines])
    for (line, found), is_older in zip(lines, older, strict=True):
        is_short = Certainty.SHORT in found and len(subject.titles) == 1 and not is_older
        if found - passed_over:
            yield Citing(line.file.path, line.number, is_short or bool(found & {Certainty.CERTAIN, Certainty.KEY}))

"""act: set a status. A numbered record changes alone, with its successor if any. A proposal goes to `proposals`."""

from collections.abc import Callable, Sequence
from functools import partial

from floodmark.edits import ChangeSet, Edit, apply_changes, new_files
from floodmark.edits.apply import prepare_changes
from floodmark.edits.supersede import Ruling
from floodmark.indexes import with_indexes
from floodmark.markup import statuses
from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.proposals.decide import Decision, Request, decide
from floodmark.records import lookup, store, templates
from floodmark.records.new_record import NewRecord
from floodmark.records.store import Inventory, Record
from floodmark.records.trees import OnDisk
from floodmark.support.encoding import plain
from floodmark.support.errors import UsageError
from floodmark.support.splice import Replacement, splice
from floodmark.support.words import words_of

_BOOKKEEPING = (*statuses.KEYS, "date", "operator decision")


def _planned_edits(project: Project, inventories: list[Inventory], record: Record, request: Request) -> list[Edit]:
    if request.hands_off:
        raise UsageError(f"--task, --how, --answer and --draft-installed are for proposals, and {record.id} is not one")
    ruling = Ruling(project, inventories, request.note, request.force)
    if request.by:
        successor = lookup.one_record(project, request.by, inventories)
        ruling.check_successor(record, successor)
        other_half = ruling.edit(successor, partial(ruling.superseding, successor, old=ruling.other(record)))
        return [*ruling.supersede(record, ruling.other(successor)), other_half]
    edits = ruling.decide(record, record.transition(request.action).status)
    for old in ruling.successions.said_by(record).supersedes if request.action == "accept" else ():
        # A record is in force until its successor is accepted.
        if statuses.is_partial(old.status):
            project.note(f"{old.id} is {old.status}, and stays so; if all of it is replaced, use act supersede")
        elif old.stage != "superseded":
            project.keep_private(record.path, old.path)
            edits += Ruling(project, inventories).supersede(old, ruling.other(record))
            project.note(f"{old.id} is now superseded")
    return edits


def superseding(project: Project, record_id: str | Sequence[str]) -> Callable[[NewRecord], ChangeSet]:
    """For `allocate(..., along_with=)`: the new record supersedes one record or several, all in one change."""
    typed = [record_id] if isinstance(record_id, str) else record_id

    def planned(made: NewRecord) -> ChangeSet:
        inventories = store.load_all(project, OnDisk(project, {made.path: made.data, **made.beside}))
        successor = lookup.one_record(project, made.path, inventories)
        ruling = Ruling(project, inventories)
        document = Document(made.path, plain(made.data))
        edits = []
        for record in dict.fromkeys(lookup.one_record(project, one) for one in typed):
            record.transition("supersede")
            ruling.check_successor(record, successor)
            if successor.status and successor.stage == "open":
                project.note(f"{record.id} stays in force until {successor.id} is accepted")
            else:
                edits += ruling.supersede(record, ruling.other(successor))
            document = ruling.superseding(successor, document, ruling.other(record))
        new = new_files(project, {made.path: document.text.encode("utf-8", "replace"), **made.beside})
        return prepare_changes(project, ChangeSet("supersede", edits + new)).changes  # it may refuse

    return planned


def act(
    project: Project,
    action: str,
    record_id: str,
    *,
    note: str = "",
    force: bool = False,
    task: str = "",
    how: str = "",
    answer: str = "",
    draft_installed: bool = False,
    until: str = "",
    remember: bool = False,
    by: str = "",
    dry_run: bool = False,
) -> Decision:
    """Decide on one record. Its scheme says which actions there are. `by` is the record that supersedes it."""
    request = Request(action, note, force, task, how, answer.strip().lower(), draft_installed, until, remember, by)
    request.validate()
    with project.lock(dry_run=dry_run):
        inventories = store.load_all(project)
        record = lookup.one_record(project, record_id, inventories)
        status = record.transition(action).status
        if action == "accept" and record.meaning != status and _is_a_stub(project, record):
            project.note(f"{record.id} is an empty stub: none of its sections has been filled in")
        if record.is_a_proposal:
            decision = decide(project, record, request, dry_run)
            apply_changes(project, with_indexes(project, ChangeSet(action)), dry_run=dry_run)
            return decision
        edits = _planned_edits(project, inventories, record, request)
        edits = apply_changes(project, with_indexes(project, ChangeSet(action, edits)), dry_run=dry_run)
    return Decision(record.id, status, edits, said="", obstacle="")


def _is_a_stub(project: Project, record: Record) -> bool:
    """Whether it has no words of its own: only headings, a status, a date, comments and its template's text."""
    document = Document(record.path, OnDisk(project).text(record.path))
    spans = [(0, document.head.body), *(document.lines[key].span() for key in document.lines.keys() & _BOOKKEEPING)]
    for heading in document.headings:
        is_bookkeeping = heading.name in _BOOKKEEPING
        spans.append((heading.start, document.span_under(heading)[1] if is_bookkeeping else heading.end))
    left = document.markup.masked(splice(document.text, (Replacement(*span, "") for span in spans)), code=False)
    return set(words_of(left)) <= set(
        words_of(f"{templates.usual_text(project, record.series)} {record.title} {record.id}")
    )

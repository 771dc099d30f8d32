"""act: set a record's status, and do what follows from it."""

from floodmark.changes import applying
from floodmark.changes.changeset import ChangeSet
from floodmark.lifecycle import rulings
from floodmark.lifecycle.decisions import Decision, decide
from floodmark.lifecycle.request import Request
from floodmark.project import Project
from floodmark.records import lookup, store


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
        if record.series.scheme.id_is_stem:
            return decide(project, record, request, dry_run)
        edits = rulings.plan(project, inventories, record, request)
        if not dry_run:
            applying.apply(project, ChangeSet(action, edits))
    return Decision(record.id, status, edits, said="", obstacle="")

"""act: one decision, and everything that follows from it.

A proposal is written first, after only a routine's config. Each later step looks at what is already there, so that
repeating an action changes nothing more, and completes one that was killed halfway.
"""

from functools import partial
from typing import NamedTuple

from floodmark.changes import applying
from floodmark.changes.changeset import ChangeSet, Edit, plan_edit
from floodmark.errors import RefusalError
from floodmark.hermit import asks, handoff, memory, memory_folder, routines
from floodmark.hermit.handoff import ANSWERS, Handoff
from floodmark.lifecycle import history, patching, rulings, seen, transitions
from floodmark.lifecycle.request import Request
from floodmark.markup.document import Document
from floodmark.markup.frontmatter import Settable
from floodmark.project import Project
from floodmark.records import lookup, metadata, store
from floodmark.records.store import Record
from floodmark.support import clock
from floodmark.support.commands import to_run
from floodmark.support.encoding import plain


class Decision(NamedTuple):
    id: str
    status: str
    edits: list[Edit]
    said: str
    """For the caller: the plan, where the task was queued, when a routine first runs."""
    obstacle: str
    """Why the hand-off did not happen, though the decision stands."""


class _Plan(NamedTuple):
    record: Record
    """As it is before the edit."""
    edit: Edit
    routine: routines.Installation | None

    @property
    def edits(self) -> list[Edit]:
        if self.routine:
            return [self.routine.edit, self.edit]
        return [self.edit]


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
    request = Request(
        action=action,
        note=note,
        force=force,
        task=task,
        how=how,
        answer=answer.strip().lower(),
        draft_installed=draft_installed,
        until=until,
        remember=remember,
        by=by,
    )
    request.validate()
    with project.lock(dry_run=dry_run):
        inventories = store.load_all(project)
        record = lookup.one_record(project, record_id, inventories)
        status = transitions.of(record, action).status
        if record.series.scheme.id_is_stem:
            return _on_proposal(project, record, request, dry_run)
        edits = rulings.plan(project, inventories, record, request)
        if not dry_run:
            applying.apply(project, ChangeSet(action, edits))
    return Decision(record.id, status, edits, said="", obstacle="")


def _on_proposal(project: Project, record: Record, request: Request, dry_run: bool) -> Decision:
    plan = _plan(project, record, request)
    outcome = Handoff()
    if not dry_run:
        outcome = _carry_out(project, plan, request)
    said = [outcome.said]
    if plan.routine:
        said.insert(0, plan.routine.announcement)
    return Decision(
        id=plan.record.id,
        status=transitions.of(plan.record, request.action).status,
        edits=[edit for edit in plan.edits if edit.before != edit.after],
        said="\n".join(filter(None, said)),
        obstacle=outcome.obstacle,
    )


def _plan(project: Project, record: Record, request: Request) -> _Plan:
    """Whatever can be refused is refused here, before anything changes."""
    edit = plan_edit(project, record.path, partial(_decided, project, record, request))
    record = record._replace(metadata=metadata.extract(edit.before))
    routine = None
    if request.is_fresh_acceptance:
        routine = routines.plan(
            project, record, Document(edit.path, plain(edit.before)), draft_installed=request.draft_installed
        )
    asks.pending(project)  # refuses a corrupt queue
    handoff.check(project, record, request.way)
    if request.until:
        seen.load(project)  # refuses a damaged file
    if request.remember:
        index = memory_folder.for_writing(project) / memory_folder.INDEX
        project.keep_private(record.path, project.display(index))
    return _Plan(record, edit, routine)


def _carry_out(project: Project, plan: _Plan, request: Request) -> Handoff:
    record, document = plan.record, Document(plan.edit.path, plain(plan.edit.after))
    for edit in plan.edits:
        applying.save(project, edit)
    history.log(project, record, document, request.action)
    if request.until:
        seen.mark_under_lock(project, [record.id])
    if request.action == "accept":
        return handoff.hand_off(project, record, document, request.way)
    if request.action != "propose":
        handoff.call_off(project, record)
    if request.remember:
        return Handoff(f"Remembered in {memory.remember(project, record, request.note)}.")
    return Handoff()


def _decided(project: Project, record: Record, request: Request, document: Document) -> Document:
    """The record's text after the decision."""
    record = record._replace(
        metadata=metadata.extract(document.text.encode("utf-8", "replace"))
    )  # as it is at this very moment
    if request.answer and record.metadata.status != "accepted":
        message = f"it is {record.metadata.status}, so there is no acceptance for --answer to resume"
        raise RefusalError(
            message, f"decide it with: {to_run('act accept')} {record.id} --how {ANSWERS[request.answer]}"
        )
    transition = transitions.of(record, request.action)
    transitions.check(record, transition, request.force)
    stamp = project.now().isoformat()
    readable = document.text.replace("\r\n", "\n")
    changes = transitions.changes(record, document, transition, stamp)
    wanted = _acceptance_fields(project, record, document, request) | _sleep_fields(project, record, request, stamp)
    for key, value in wanted.items():
        if key in changes or document.fields.get(key) != value:
            changes[key] = value
    return patching.revise(document, changes, transitions.entry(record, readable, transition, stamp, request.note))


def _acceptance_fields(project: Project, record: Record, document: Document, request: Request) -> dict[str, Settable]:
    fields: dict[str, Settable] = {}
    if request.task:
        fields["accepted_in_session"] = request.task
    if request.is_fresh_acceptance and (signal := transitions.success_signal(project, record, document)):
        fields["success_signal"] = signal
    return fields


def _sleep_fields(project: Project, record: Record, request: Request, stamp: str) -> dict[str, Settable]:
    if request.until:
        until = transitions.wake_date(project, request.until)
    elif request.action == "defer" and _has_woken(project, record):
        until = None  # deferring a woken proposal puts it out of sight again
    else:
        return {}
    fields: dict[str, Settable] = {"deferred_until": until}
    if until != record.metadata.deferred_until:
        fields["deferred_date"] = stamp
    return fields


def _has_woken(project: Project, record: Record) -> bool:
    wakes = clock.parse(record.metadata.deferred_until, project.zone)
    return wakes is not None and wakes <= project.now()

"""One decision on a proposal, and everything that follows from it.

A proposal is written first, after only a routine's config. Each later step looks at what is already there, so that
repeating an action changes nothing more, and completes one that was killed halfway.
"""

from functools import partial
from typing import NamedTuple

from floodmark.changes import applying
from floodmark.changes.changeset import Edit, plan_edit
from floodmark.errors import RefusalError
from floodmark.hermit import asks, handoff, memory, memory_folder, routines
from floodmark.hermit.handoff import ANSWERS, Handoff
from floodmark.lifecycle import history, patching, seen, transitions
from floodmark.lifecycle.request import Request
from floodmark.markup.document import Document
from floodmark.markup.frontmatter import Settable
from floodmark.project import Project
from floodmark.records import metadata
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


def decide(project: Project, record: Record, request: Request, dry_run: bool) -> Decision:
    """Call it under the lock."""
    # Whatever can be refused is refused first, before anything changes.
    edit = plan_edit(project, record.path, partial(_decided, project, record, request))
    record = record._replace(metadata=metadata.extract(edit.before))
    edits, said = [edit], []
    before, after = Document(edit.path, plain(edit.before)), Document(edit.path, plain(edit.after))
    if request.is_fresh_acceptance and (
        routine := routines.plan(project, record, before, draft_installed=request.draft_installed)
    ):
        edits, said = [routine.edit, edit], [routine.announcement]
    asks.pending(project)  # refuses a corrupt queue
    handoff.check(project, record, request.way)
    if request.until:
        seen.load(project)  # refuses a damaged file
    if request.remember:
        project.keep_private(record.path, project.display(memory_folder.for_writing(project) / memory_folder.INDEX))

    outcome = Handoff()
    if not dry_run:
        for one in edits:
            applying.save(project, one)
        history.log(project, record, after, request.action)
        if request.until:
            seen.mark(project, [record.id])
        if request.action == "accept":
            outcome = handoff.hand_off(project, record, after, request.way)
        elif request.action != "propose":
            handoff.call_off(project, record)
        if request.remember:
            said.append(f"Remembered in {memory.remember(project, record, request.note)}.")
    changed, status = [one for one in edits if one.before != one.after], record.transition(request.action).status
    return Decision(record.id, status, changed, "\n".join(filter(None, (*said, outcome.said))), outcome.obstacle)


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
    transition = record.transition(request.action)
    transitions.check(record, transition, request.force)
    stamp = project.now().isoformat()
    readable = document.text.replace("\r\n", "\n")
    changes = transitions.changes(record, document, transition, stamp)
    wanted = _sleep_fields(project, record, request, stamp)
    if request.task:
        wanted["accepted_in_session"] = request.task
    if request.is_fresh_acceptance and (signal := transitions.success_signal(project, record, document)):
        wanted["success_signal"] = signal
    for key, value in wanted.items():
        if key in changes or document.fields.get(key) != value:
            changes[key] = value
    return patching.revise(document, changes, transitions.entry(record, readable, transition, stamp, request.note))


def _sleep_fields(project: Project, record: Record, request: Request, stamp: str) -> dict[str, Settable]:
    wakes = clock.parse(record.metadata.deferred_until, project.zone)
    if request.until:
        until = transitions.wake_date(project, request.until)
    elif request.action == "defer" and wakes and wakes <= project.now():
        until = None  # deferring a woken proposal puts it out of sight again
    else:
        return {}
    fields: dict[str, Settable] = {"deferred_until": until}
    if until != record.metadata.deferred_until:
        fields["deferred_date"] = stamp
    return fields

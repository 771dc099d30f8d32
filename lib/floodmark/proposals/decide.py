"""One decision on a proposal, and everything that follows from it.

A proposal is written first, after only a routine's config. Each later step looks at what is already there, so that
repeating an action changes nothing more, and completes one that was killed halfway.
"""

from functools import partial
from typing import NamedTuple

from floodmark.config import check_choice
from floodmark.edits import Edit, apply_edit, plan_edit
from floodmark.markup.document import Document
from floodmark.markup.frontmatter_editor import Settable
from floodmark.project import Project
from floodmark.proposals import asks, handoff, ledger, memory, patch, transitions
from floodmark.proposals.handoff import ANSWERS, WAYS, Handoff, plan_routine, plan_stop, was_accepted
from floodmark.proposals.memory import MEMORY_INDEX, folder_to_write
from floodmark.records import metadata, seen
from floodmark.records.scheme import SCHEMES, named
from floodmark.records.store import Record
from floodmark.support import clock
from floodmark.support.encoding import plain
from floodmark.support.errors import RefusalError, UsageError
from floodmark.support.words import to_run

ACTIONS = tuple(dict.fromkeys(action for scheme in map(named, SCHEMES) for action in scheme.transitions))
_ONLY_WITH = {
    "task": "accept",
    "how": "accept",
    "answer": "accept",
    "draft_installed": "accept",
    "until": "defer",
    "remember": "dismiss",
    "by": "supersede",
}


class Request(NamedTuple):
    action: str
    note: str = ""
    force: bool = False
    task: str = ""
    how: str = ""
    answer: str = ""
    draft_installed: bool = False
    until: str = ""
    remember: bool = False
    by: str = ""

    @property
    def is_fresh_acceptance(self) -> bool:
        """With an answer, it only resumes one."""
        return self.action == "accept" and not self.answer

    @property
    def way(self) -> str:
        """What follows an acceptance."""
        return ANSWERS.get(self.answer) or self.how

    @property
    def hands_off(self) -> bool:
        """Whether it has an option about the work that follows an acceptance."""
        return bool(self.task or self.how or self.answer or self.draft_installed)

    def validate(self) -> None:
        check_choice("action", self.action, ACTIONS)
        check_choice("--how", self.how, WAYS)
        check_choice("--answer", self.answer, ANSWERS)
        if self.action == "supersede" and not self.by:
            hint = f"or make that record too, with: {to_run('allocate <SLUG> --supersedes <ID>')}"
            raise UsageError("supersede needs --by, with the record that takes its place", hint)
        for option, action in _ONLY_WITH.items():
            if getattr(self, option) and self.action != action:
                raise UsageError(f"--{option.replace('_', '-')} goes only with {action}")
        if self.how and self.answer:
            raise UsageError("give either --how or --answer")
        if self.remember and not self.note.strip():
            raise UsageError("--remember keeps the reason, so it needs --note")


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
    before = Document(edit.path, plain(edit.before))
    after = Document(edit.path, plain(edit.after))
    routine, status = None, record.transition(request.action).status
    if request.is_fresh_acceptance:
        routine = plan_routine(project, record, before, draft_installed=request.draft_installed)
    elif request.action in ("defer", "dismiss") and record.status != status:
        routine = plan_stop(project, record, before)
    elif request.action == "resolve" and record.status != status and not was_accepted(before):
        project.note(f"{record.id} was never accepted; to turn a proposal down, dismiss it")
    if routine:
        edits, said = [routine.edit, edit], [routine.announcement]
    asks.pending(project)  # refuses a corrupt queue
    handoff.check_handoff(project, record, request.way)
    if request.until:
        seen.load(project)  # refuses a damaged file
    if request.remember:
        project.keep_private(record.path, project.display(folder_to_write(project) / MEMORY_INDEX))

    outcome = Handoff()
    if not dry_run:
        for one in edits:
            apply_edit(project, one)
        ledger.log_decision(project, record, after, request.action)
        if request.until:
            seen.mark(project, [record.id])
        if request.action == "accept":
            outcome = handoff.hand_off(project, record, after, request.way)
        elif request.action != "propose":
            handoff.call_off(project, record)
        if request.remember:
            said.append(f"Remembered in {memory.remember(project, record, request.note)}.")
    changed = [one for one in edits if one.is_a_change]
    return Decision(record.id, status, changed, "\n".join(filter(None, (*said, outcome.said))), outcome.obstacle)


def _decided(project: Project, record: Record, request: Request, document: Document) -> Document:
    """The record's text after the decision."""
    record = record._replace(
        metadata=metadata.extract(document.text.encode("utf-8", "replace"))
    )  # as it is at this very moment
    if request.answer and record.status != "accepted":
        message = f"it is {record.status}, so there is no acceptance for --answer to resume"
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
    return patch.revise(document, changes, transitions.entry(record, readable, transition, stamp, request.note))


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

"""act: one decision, and everything that follows from it.

The record is written first, after only a routine's config. Each later step looks at what is already there, so that
repeating an action changes nothing more, and completes one that was killed halfway.
"""

import json
from typing import NamedTuple

from floodmark.errors import RefusalError, UsageError
from floodmark.hermit import asks, handoff, ledger, memory, routines
from floodmark.hermit import paths as hermit_paths
from floodmark.hermit.handoff import ANSWERS, WAYS, Handoff
from floodmark.lifecycle import patching, transitions
from floodmark.lifecycle.transitions import TRANSITIONS
from floodmark.numbering.sources import claims
from floodmark.project import Project
from floodmark.records import metadata, names, store
from floodmark.records.frontmatter import Settable
from floodmark.records.store import Edit, Record
from floodmark.support import clock, files
from floodmark.support.encoding import decode, plain

_ONLY_WITH = {"accept": ("task", "how", "answer", "draft_installed"), "defer": ("until",), "dismiss": ("remember",)}


class Decision(NamedTuple):
    id: str
    status: str
    edits: list[Edit]
    said: str
    """For the caller: the plan, where the task was queued, when a routine first runs."""
    obstacle: str
    """Why the hand-off did not happen, though the decision stands."""


class _Request(NamedTuple):
    action: str
    note: str
    force: bool
    task: str
    how: str
    answer: str
    draft_installed: bool
    until: str
    remember: bool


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
    dry_run: bool = False,
) -> Decision:
    """Propose, accept, defer, dismiss or resolve one proposal."""
    request = _Request(action, note, force, task, how, answer.strip().lower(), draft_installed, until, remember)
    _validate(request)
    with store.editing(project, dry_run=dry_run):
        record = patching.find_proposal(project, record_id)
        edit = store.plan_edit(project, record.path, lambda text: _decided(project, record, text, request))
        record = record._replace(metadata=metadata.extract(edit.before))
        config_edit, announcement = _routine(project, record, plain(edit.before), request)
        edits = [*filter(None, [config_edit]), edit]
        asks.pending(project)  # a corrupt queue is refused before anything changes
        outcome = Handoff()
        if not dry_run:
            for each in edits:
                patching.save(each)
            _log(project, record, edit, action)
            outcome = _follow_up(project, record, plain(edit.after), request)
    said = "\n".join(filter(None, (announcement, outcome.said)))
    return Decision(
        record.id, TRANSITIONS[action].status, [e for e in edits if e.before != e.after], said, outcome.obstacle
    )


def _validate(request: _Request) -> None:
    for value, choices, name in ((request.action, TRANSITIONS, "action"), (request.how, ("", *WAYS), "--how"),
                                 (request.answer, ("", *ANSWERS), "--answer")):  # fmt: skip
        if value not in choices:
            raise UsageError(f"'{value}' is not a known {name}", f"the choices are: {', '.join(filter(None, choices))}")
    for action, options in _ONLY_WITH.items():
        for option in options:
            if getattr(request, option) and request.action != action:
                raise UsageError(f"--{option.replace('_', '-')} goes only with {action}")
    if request.how and request.answer:
        raise UsageError("give either --how or --answer")
    if request.remember and not request.note.strip():
        raise UsageError("--remember keeps the reason, so it needs --note")


def _decided(project: Project, record: Record, text: str, request: _Request) -> str:
    record = record._replace(metadata=metadata.extract(text.encode("utf-8", "replace")))  # as it is at this very moment
    transition, stamp = TRANSITIONS[request.action], project.now().isoformat()
    if request.answer and record.metadata.status != "accepted":
        message = f"it is {record.metadata.status}, so there is no acceptance for --answer to resume"
        raise RefusalError(message, f"decide it with: floodmark act accept {record.id} --how {ANSWERS[request.answer]}")
    transitions.check(record, transition, request.force)
    head, readable = metadata.fields_of(text), text.replace("\r\n", "\n")
    wanted: dict[str, Settable] = {}
    if request.task:
        wanted["accepted_in_session"] = request.task
    if (
        request.action == "accept"
        and not request.answer
        and (signal := transitions.success_signal(project, record, readable))
    ):
        wanted["success_signal"] = signal
    if request.until:
        wanted["deferred_until"] = transitions.wake_date(project, record, request.until)
    elif (
        request.action == "defer"
        and (woke := clock.parse(record.metadata.deferred_until, project.zone))
        and woke <= project.now()
    ):
        wanted["deferred_until"] = None  # deferring a woken proposal puts it out of sight again
    if "deferred_until" in wanted and wanted["deferred_until"] != record.metadata.deferred_until:
        wanted["deferred_date"] = stamp
    changes = transitions.changes(record, head, transition, stamp)
    changes |= {key: value for key, value in wanted.items() if key in changes or head.fields.get(key) != value}
    return patching.revise(text, changes, transitions.entry(record, readable, transition, stamp, request.note))


def _routine(project: Project, record: Record, text: str, request: _Request) -> tuple[Edit | None, str]:
    if request.action != "accept" or request.answer or record.metadata.category.lower() != "routine":
        return None, ""
    try:
        routine = routines.declared(text, project.now())
    except RefusalError as error:
        raise RefusalError(f"{record.path}: {error.message}", error.hint) from error
    if routine and (drafts := routines.drafts(text)) and not request.draft_installed:
        raise RefusalError(
            f"{record.id} comes with its {' and '.join(drafts)}, which must be installed before the routine can run",
            f"install that, then: floodmark act accept {record.id} --draft-installed",
        )
    edit = routines.upsert(project, routine, is_repeat=record.metadata.status == "accepted") if routine else None
    return edit, routines.announcement(routine["id"], edit, project.now()) if routine and edit else ""


def _log(project: Project, record: Record, edit: Edit, action: str) -> None:
    """`record` is as it was before the edit."""
    transition, short = TRANSITIONS[action], ledger.short_id(record.name)
    is_repeat = record.metadata.status == transition.status
    may_be_first = transition.is_response and (is_repeat or not record.metadata.responded)
    # Rows give only the short id, so while a twin shares it the record's own field decides.
    is_surely_first = may_be_first and not record.metadata.responded and store.has_twin(project, record)
    if is_surely_first or (may_be_first and not _rows(project, record, "responded")):
        ledger.append(project, "responded", proposal_id=short, action=action)
    if action == "resolve":
        resolved = clock.parse(metadata.fields_of(decode(edit.after).text).text("resolved_date"), project.zone)
        stamps = [clock.parse(row.get("ts")) for row in _rows(project, record, "resolved")]
        if is_repeat and any(not (stamp and resolved) or stamp >= resolved.replace(microsecond=0) for stamp in stamps):
            return
        if project.host.folder:
            marker = {"requested_at": project.now().isoformat(), "reason": "proposal-resolve"}
            files.write(
                project.writable(hermit_paths.state_file(project, "compact-requested.json")),
                f"{json.dumps(marker)}\n".encode(),
            )
        ledger.append(project, "resolved", proposal_id=short)


def _rows(project: Project, record: Record, kind: str) -> list[dict[str, object]]:
    """The ledger is never rewritten, so a renumbered record's rows are under the ids that it had."""
    formerly = {claim.id: claim.was for claim in claims.load(project, record.series)}
    keys, known_as = set(), record.id
    while known_as:
        keys.add(names.id_key(known_as))
        known_as = formerly.pop(known_as, "") if record.metadata.responded else ""
    return [row for row in ledger.rows(project, kind) if names.id_key(str(row.get("proposal_id"))) in keys]


def _follow_up(project: Project, record: Record, text: str, request: _Request) -> Handoff:
    if request.action == "accept":
        how = ANSWERS.get(request.answer) or request.how
        outcome = handoff.hand_off(project, record, text, how)
        if how not in ("", "ask") and not outcome.obstacle:
            asks.retire(project, record, next(answer for answer, way in ANSWERS.items() if way == how))
        return outcome
    if request.action != "propose":
        asks.retire(project, record)
        handoff.note_if_still_queued(project, record)
    return Handoff(f"Remembered in {memory.remember(project, record, request.note)}." if request.remember else "")

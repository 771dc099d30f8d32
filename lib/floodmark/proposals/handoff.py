"""What follows an acceptance: a routine goes into hermit's config, and the work is briefed, queued or asked about."""

import json
import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from floodmark.edits import Edit, apply_edit, plan_file
from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.proposals import asks, ledger
from floodmark.proposals.hermit import is_hermitd
from floodmark.records import store
from floodmark.records.store import Record
from floodmark.support import clock, files
from floodmark.support.errors import RefusalError, UsageError
from floodmark.support.words import to_run

Routine = dict[str, Any]
_TERM = r"(?:\*|[0-9]+(?:-[0-9]+)?)(?:/[0-9]+)?"
_FIELD = re.compile(rf"{_TERM}(?:,{_TERM})*")
_FENCED = re.compile(r"^[ \t]*(?:```|~~~)[^\n]*\n(.*?)^[ \t]*(?:```|~~~)", re.MULTILINE | re.DOTALL)
# As a field or in the body, plain or in bold.
_TYPE_LINE = re.compile(r"^[-* \t]*type[*]*:[* \t`\"']*routine[* \t`\"']*$", re.IGNORECASE | re.MULTILINE)
_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")
_DRAFTS = ("skill draft", "agent draft")
_HINT = "fix its ## Config block"

# The first of each is what we offer. claude-code-hermit says "session task" where hermitd says "queued task".
_SPELLINGS = {"now": ("implement now",), "queue": ("queued task", "session task"), "manual": ("manual",)}
ANSWERS = {answer: way for way, answers in _SPELLINGS.items() for answer in answers}
WAYS = (*_SPELLINGS, "ask")


class RoutineChange(NamedTuple):
    edit: Edit
    announcement: str


def plan_routine(
    project: Project, record: Record, document: Document, *, draft_installed: bool
) -> RoutineChange | None:
    """What accepting this proposal changes in config.json. None if it brings no routine, or nothing would run it."""
    try:
        routine = _declared(document, project.now())
    except RefusalError as error:
        raise RefusalError(f"{record.path}: {error.message}", error.hint) from error
    if routine is None:
        return None
    drafts = [name for name in _DRAFTS if document.section(name)]
    if drafts and not draft_installed:
        raise RefusalError(
            f"{record.id} comes with its {' and '.join(drafts)}, which must be installed before the routine can run",
            f"install that, then: {to_run('act accept')} {record.id} --draft-installed",
        )
    if project.host.folder is None:
        project.note(f"the routine '{routine['id']}' is valid, but this project has no hermit, so nothing will run it")
        return None
    config = project.host.folder / "config.json"
    return _install(project, config, routine, is_repeat=record.status == "accepted")


def plan_stop(project: Project, record: Record, document: Document) -> RoutineChange | None:
    """Disable the routine that accepting this proposal installed. None if there is none, or it is not running."""
    if project.host.folder is None or not was_accepted(document):
        return None
    try:
        routine = _declared(document, project.now())
    except RefusalError as error:  # a fault in its text must not keep it from being dismissed
        project.note(f"any routine of {record.id} still runs, since {error.message}")
        return None
    config = project.host.folder / "config.json"
    before = project.read_optional(config) if routine else None
    if routine is None or before is None:
        return None
    installed = files.list_in(before, config, "routines")
    running = [at for at in _places_of(routine, installed) if installed[at].get("enabled") is not False]
    if not running:
        return None
    if successor := _taken_over_by(project, record, document, routine):
        project.note(f"the routine '{routine['id']}' goes on running, since {successor} has replaced it")
        return None
    edit = plan_file(project, config, before)
    for at in running:
        edit = edit.with_json(["routines", at, "enabled"], False)
    return RoutineChange(edit, f"Routine '{routine['id']}' is now disabled in {edit.path}.")


def was_accepted(document: Document) -> bool:
    return document.status.lower() == "accepted" or bool(document.value("accepted_date"))


def _taken_over_by(project: Project, record: Record, document: Document, routine: Routine) -> str:
    """The id of a proposal in force that was accepted later, with a routine of the same id. Empty if there is none."""

    def accepted(proposal: Document) -> datetime:
        return clock.parse(proposal.value("accepted_date"), project.zone) or datetime.fromtimestamp(0, UTC)

    inventory = store.load(project, record.series)
    for other in inventory.records:
        if other.status in ("accepted", "resolved") and other.path != record.path:
            theirs = inventory.document(other.path)
            with suppress(RefusalError):
                if accepted(theirs) >= accepted(document) and _places_of(routine, [_declared(theirs, project.now())]):
                    return other.id
    return ""


def _places_of(routine: Routine, entries: list[Any]) -> list[int]:
    """Where a list has routines with this one's id."""
    return [at for at, entry in enumerate(entries) if isinstance(entry, dict) and entry.get("id") == routine["id"]]


def _declared(document: Document, now: datetime) -> Routine | None:
    """The routine in a proposal's Config section, checked as hermit would check it."""
    section = document.section("config")
    if "{" not in section:
        return None
    if document.value("category").lower() != "routine" and not _TYPE_LINE.search(document.markup.masked(document.text)):
        return None
    try:
        fenced = _FENCED.search(section)
        routine = json.loads(fenced[1]) if fenced else json.JSONDecoder().raw_decode(section, section.index("{"))[0]
    except (ValueError, RecursionError) as error:
        raise RefusalError(f"its routine is not valid JSON: {error}", _HINT) from error
    for key in ("id", "schedule", "skill"):
        if not isinstance(routine, dict) or not isinstance(routine.get(key), str) or not routine[key]:
            raise RefusalError(f"its routine needs `{key}`, a string", _HINT)
    if not isinstance(routine.get("enabled"), bool):
        raise RefusalError("its routine needs `enabled`, true or false", _HINT)
    # Hermit skips a routine with one of these faults, or fails its whole config.
    if not _ID.fullmatch(routine["id"]):
        raise RefusalError(f"its routine's id '{routine['id']}' is not 1 to 64 letters, digits, . _ or -", _HINT)
    for key in routine.keys() & ("time", "days"):
        raise RefusalError(f"its routine has `{key}`, which hermit has replaced by `schedule`", _HINT)
    _first_run(routine["schedule"], now)
    return dict(routine)


def _first_run(schedule: str, now: datetime) -> datetime:
    from cronsim import CronSim, CronSimError

    fields = schedule.split()
    if len(fields) != 5 or not all(map(_FIELD.fullmatch, fields)):
        raise RefusalError(f"the schedule '{schedule}' is not five numeric cron fields (no names or macros)", _HINT)
    if "*" not in (fields[2], fields[4]):
        raise RefusalError(f"the schedule '{schedule}' restricts both the day of the month and of the week", _HINT)
    try:
        return next(CronSim(schedule, now))
    except (CronSimError, StopIteration, ValueError) as error:
        raise RefusalError(f"the schedule '{schedule}' would never run: {error or 'no such day'}", _HINT) from error


def _install(project: Project, config: Path, routine: Routine, *, is_repeat: bool) -> RoutineChange:
    before = project.read_optional(config)
    if before is None:
        raise UsageError(f"{config} does not exist, so the routine has nowhere to go", "set hermit up first")
    old = files.list_in(before, config, "routines")
    namesakes = _places_of(routine, old)
    if is_repeat and namesakes:  # the operator may have stopped or changed it since
        routine = old[namesakes[0]]
    new = [routine if at in namesakes else one for at, one in enumerate(old)] if namesakes else [*old, routine]
    edit = plan_file(project, config, before)
    edit = edit if new == old else edit.with_json(["routines"], new)
    return RoutineChange(edit, _announcement(routine, edit.path, project.now()))


def _announcement(routine: Routine, config: str, now: datetime) -> str:
    if not routine.get("enabled"):
        return f"Routine '{routine['id']}' is in {config}, disabled. Set its \"enabled\" to true to start it."
    when = _first_run(str(routine.get("schedule")), now).isoformat()
    return f"Routine '{routine['id']}' first runs at {when}. To stop it, set its \"enabled\" to false in {config}."


class Handoff(NamedTuple):
    said: str = ""
    obstacle: str = ""


def check_handoff(project: Project, record: Record, how: str) -> None:
    """Refuse a hand-off that nothing would ever pick up."""
    if how == "queue" and is_hermitd(project):
        raise RefusalError(
            "hermitd keeps its own queue of tasks, which floodmark does not write to",
            f"accept it without that, and ask hermitd to queue {ledger.short_id(record.name)}; or use --how now",
        )


def hand_off(project: Project, record: Record, document: Document, how: str) -> Handoff:
    """Call it under the lock."""
    if not how:
        return Handoff()
    if how == "ask":
        text = f"How should {record.id} ({record.title}) be implemented?"
        if record.status == "accepted" and (answer := asks.last_answer(project, text)):
            return Handoff(f"Already asked, and answered: {answer}")
        resume = f"floodmark act accept {record.id} --answer {{answer}}"
        options = [answers[0] for way, answers in _SPELLINGS.items() if way != "queue" or not is_hermitd(project)]
        ask = asks.enqueue(project, text, 1, options, resume, record)
        return Handoff(f"Asked as {ask.get('id')}: {text}")
    outcome = (
        _queue(project, record, document) if how == "queue" else Handoff(_brief(record, document) * (how == "now"))
    )
    if not outcome.obstacle:
        asks.settle(project, record, _SPELLINGS[how])
    return outcome


def call_off(project: Project, record: Record) -> None:
    """The proposal is no longer to be worked on. Call it under the lock."""
    asks.retire(project, record)
    slot = _slot(project)
    if f"Implement {record.id}:" in project.text(slot):
        project.note(f"{project.display(slot)} still queues {record.id}; delete it if that work is off")


def _slot(project: Project) -> Path:
    return (project.host.folder or project.state) / "sessions" / "NEXT-TASK.md"


def _brief(record: Record, document: Document) -> str:
    see_record = f"See {record.path}."
    background = [document.section("context"), document.section("problem")]
    parts = {
        "Task": f"Implement {record.id}: {record.title}",
        "Context": "\n\n".join(filter(None, background)) or see_record,
        "Suggested Plan": document.section("proposed solution") or see_record,
        "Verification": document.section("verification"),
    }
    return "\n\n".join(f"## {name}\n{said}" for name, said in parts.items() if said)


def _queue(project: Project, record: Record, document: Document) -> Handoff:
    slot = _slot(project)
    shown = project.display(slot)
    heading = f"# Next Task (from {ledger.short_id(record.name)})"
    waiting = project.text(slot)
    if not waiting:
        apply_edit(project, plan_file(project, slot, None, f"{heading}\n\n{_brief(record, document)}\n".encode()))
    elif not (waiting.startswith(heading) and record.id in waiting):
        first_line = waiting.strip().partition("\n")[0]
        return Handoff(obstacle=f"{shown} is occupied by another task ({first_line}), so it was not queued")
    return Handoff(f"Queued in {shown}.")

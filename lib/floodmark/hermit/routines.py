"""Accepting a routine: its `## Config` block goes into hermit's config.json."""

import json
import re
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from floodmark.changes.changeset import Edit, plan_file
from floodmark.errors import RefusalError, UsageError
from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.records.store import Record
from floodmark.support import files
from floodmark.support.commands import to_run

Routine = dict[str, Any]
_TERM = r"(?:\*|[0-9]+(?:-[0-9]+)?)(?:/[0-9]+)?"
_FIELD = re.compile(rf"{_TERM}(?:,{_TERM})*")
_FENCED = re.compile(r"^[ \t]*(?:```|~~~)[^\n]*\n(.*?)^[ \t]*(?:```|~~~)", re.MULTILINE | re.DOTALL)
# As a field or in the body, plain or in bold.
_TYPE_LINE = re.compile(r"^[-* \t]*type[*]*:[* \t`\"']*routine[* \t`\"']*$", re.IGNORECASE | re.MULTILINE)
_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")
_DRAFTS = ("skill draft", "agent draft")
_MEND = "mend its ## Config block"


class Installation(NamedTuple):
    edit: Edit
    announcement: str


def plan(project: Project, record: Record, document: Document, *, draft_installed: bool) -> Installation | None:
    """What accepting this proposal changes in config.json. None if it brings no routine, or nothing would run it."""
    if record.metadata.category.lower() != "routine" and not _TYPE_LINE.search(document.markup.masked(document.text)):
        return None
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
    return _install(project, config, routine, is_repeat=record.metadata.status == "accepted")


def _declared(document: Document, now: datetime) -> Routine | None:
    """The routine in a proposal's Config section, checked as hermit would check it."""
    section = document.section("config")
    if "{" not in section:
        return None
    routine = _json_in(section)
    for key in ("id", "schedule", "skill"):
        if not isinstance(routine, dict) or not isinstance(routine.get(key), str) or not routine[key]:
            raise RefusalError(f"its routine needs `{key}`, a string", _MEND)
    if not isinstance(routine.get("enabled"), bool):
        raise RefusalError("its routine needs `enabled`, true or false", _MEND)
    _check_as_scheduler(routine, now)
    return dict(routine)


def _check_as_scheduler(routine: Routine, now: datetime) -> None:
    """Hermit skips a routine with one of these faults, or fails its whole config."""
    if not _ID.fullmatch(routine["id"]):
        raise RefusalError(f"its routine's id '{routine['id']}' is not 1 to 64 letters, digits, . _ or -", _MEND)
    for key in ("time", "days"):
        if key in routine:
            raise RefusalError(f"its routine has `{key}`, which hermit has replaced by `schedule`", _MEND)
    _first_run(routine["schedule"], now)


def _json_in(section: str) -> Any:
    try:
        if fenced := _FENCED.search(section):
            return json.loads(fenced[1])
        return json.JSONDecoder().raw_decode(section, section.index("{"))[0]
    except (ValueError, RecursionError) as error:
        raise RefusalError(f"its routine is not valid JSON: {error}", _MEND) from error


def _first_run(schedule: str, now: datetime) -> datetime:
    from cronsim import CronSim, CronSimError

    fields = schedule.split()
    if len(fields) != 5 or not all(map(_FIELD.fullmatch, fields)):
        raise RefusalError(f"the schedule '{schedule}' is not five numeric cron fields (no names or macros)", _MEND)
    if "*" not in (fields[2], fields[4]):
        raise RefusalError(f"the schedule '{schedule}' restricts both the day of the month and of the week", _MEND)
    try:
        return next(CronSim(schedule, now))
    except (CronSimError, StopIteration, ValueError) as error:
        raise RefusalError(f"the schedule '{schedule}' would never run: {error or 'no such day'}", _MEND) from error


def _install(project: Project, config: Path, routine: Routine, *, is_repeat: bool) -> Installation:
    before = project.read_optional(config)
    if before is None:
        raise UsageError(f"{config} does not exist, so the routine has nowhere to go", "set hermit up first")
    old = files.list_in(before, config, "routines")
    namesakes = [
        index for index, entry in enumerate(old) if isinstance(entry, dict) and entry.get("id") == routine["id"]
    ]
    if is_repeat and namesakes:  # the operator may have stopped or changed it since
        routine = old[namesakes[0]]
    new = list(old)
    for index in namesakes:
        new[index] = routine
    if not namesakes:
        new.append(routine)
    edit = plan_file(project, config, before)
    if new != old:
        edit = edit.with_json("routines", new)
    return Installation(edit, _announcement(routine, edit.path, project.now()))


def _announcement(routine: Routine, config: str, now: datetime) -> str:
    if not routine.get("enabled"):
        return f"Routine '{routine['id']}' is in {config}, disabled. Set its \"enabled\" to true to start it."
    when = _first_run(str(routine.get("schedule")), now).isoformat()
    return f"Routine '{routine['id']}' first runs at {when}. To stop it, set its \"enabled\" to false in {config}."

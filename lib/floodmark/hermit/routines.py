"""Accepting a routine: its `## Config` block goes into hermit's config.json."""

import json
import re
from datetime import datetime
from typing import Any

from floodmark.errors import RefusalError, UsageError
from floodmark.project import Project
from floodmark.records.markups import markdown
from floodmark.records.store import Edit
from floodmark.support import files, jsonedit

Routine = dict[str, Any]
_REQUIRED = {"id": str, "schedule": str, "skill": str, "enabled": bool}
_TERM = r"(?:\*|[0-9]+(?:-[0-9]+)?)(?:/[0-9]+)?"
_FIELD = re.compile(rf"{_TERM}(?:,{_TERM})*")
_DRAFTS = ("skill draft", "agent draft")
_MEND = "mend its ## Config block"


def declared(text: str, now: datetime) -> Routine | None:
    """The routine in a proposal's Config section, checked as hermit would check it."""
    section = markdown.section(text, "config")
    if "{" not in section:
        return None
    fenced = re.search(r"(?ms)^[ \t]*(?:```|~~~)[^\n]*\n(.*?)^[ \t]*(?:```|~~~)", section)
    try:
        routine = json.loads(fenced[1]) if fenced else json.JSONDecoder().raw_decode(section, section.index("{"))[0]
    except (ValueError, RecursionError) as error:
        raise RefusalError(f"its routine is not valid JSON: {error}", _MEND) from error
    for key, kind in _REQUIRED.items():
        if not isinstance(routine, dict) or not isinstance(routine.get(key), kind) or routine[key] == "":
            raise RefusalError(f"its routine needs `{key}`, {'true or false' if kind is bool else 'a string'}", _MEND)
    first_run(routine["schedule"], now)
    return dict(routine)


def drafts(text: str) -> list[str]:
    return [name for name in _DRAFTS if markdown.section(text, name)]


def first_run(schedule: str, now: datetime) -> datetime:
    from cronsim import CronSim, CronSimError

    fields = schedule.split()
    if len(fields) != 5 or not all(map(_FIELD.fullmatch, fields)):
        raise RefusalError(f"the schedule '{schedule}' is not five numeric cron fields (no names or macros)", _MEND)
    if "*" not in (fields[2], fields[4]):
        raise RefusalError(f"the schedule '{schedule}' restricts both the day of the month and of the week", _MEND)
    try:
        return next(CronSim(schedule, now))
    except (CronSimError, StopIteration) as error:
        raise RefusalError(f"the schedule '{schedule}' would never run: {error or 'no such day'}", _MEND) from error


def upsert(project: Project, routine: Routine, *, is_repeat: bool) -> Edit | None:
    """The change to config.json. None, with a note, where there is no hermit to run the routine."""
    if project.host.folder is None:
        project.note(f"the routine '{routine['id']}' is valid, but this project has no hermit, so nothing will run it")
        return None
    path = project.writable(project.host.folder / "config.json")
    before = files.read_optional(path)
    if before is None:
        raise UsageError(f"{path} does not exist, so the routine has nowhere to go", "set hermit up first")
    old = files.parse_object(before, path).get("routines") or []
    if not isinstance(old, list):
        raise UsageError(f"`routines` in {path} is not a list", "mend the file; it was left as it is")
    if is_repeat:  # the operator may have stopped or changed it since
        routine = _find(old, routine["id"]) or routine
    new = [routine if isinstance(entry, dict) and entry.get("id") == routine["id"] else entry for entry in old]
    new += [] if routine in new else [routine]
    return Edit(
        project.display(path), path, before, before if new == old else jsonedit.with_value(before, "routines", new)
    )


def _find(routines: list[Any], routine_id: str) -> Routine:
    return next((entry for entry in routines if isinstance(entry, dict) and entry.get("id") == routine_id), {})


def announcement(routine_id: str, edit: Edit, now: datetime) -> str:
    routine, config_path = _find(json.loads(edit.after)["routines"], routine_id), edit.path
    if not routine.get("enabled"):
        return f"Routine '{routine['id']}' is in {config_path}, disabled. Set its \"enabled\" to true to start it."
    when = first_run(str(routine.get("schedule")), now).isoformat()
    return f"Routine '{routine['id']}' first runs at {when}. To stop it, set its \"enabled\" to false in {config_path}."

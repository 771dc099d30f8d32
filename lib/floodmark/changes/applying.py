"""Carrying out a change set, and taking one back. Every step can be repeated. Call these under the lock."""

import errno
import os
from collections import Counter
from contextlib import suppress
from pathlib import Path

from floodmark.changes import journal, merging, staging
from floodmark.changes.changeset import ChangeSet, destination
from floodmark.changes.journal import ABORT, Journal
from floodmark.errors import FloodmarkError, RefusalError, UsageError, describe
from floodmark.project import Project
from floodmark.records.store import Edit
from floodmark.support import files


def prepare(project: Project, changes: ChangeSet) -> Journal:
    """Refuse whatever can be known to fail, with nothing written."""
    if project.journal.exists():
        hint = f"finish it with: floodmark renumber, or take it back with: {ABORT}"
        raise RefusalError("an interrupted change is pending", hint)
    check_writable(project, changes)
    targets = Counter([*changes.moves.values(), *changes.created])
    for path, count in targets.items():
        if count > 1 or os.path.lexists(project.locate(path)):
            raise RefusalError(f"{path} is taken, so nothing was changed", "move that aside, then run this again")
    return Journal(changes, staging.plan(project, changes), journal.checkout_of(project))


def check_writable(project: Project, changes: ChangeSet) -> None:
    paths = (*changes.moves, *changes.moves.values(), *changes.created)
    for place in (*map(project.locate, paths), *(edit.place for edit in changes.edits)):
        project.writable(place)


def carry_out(project: Project, changes: ChangeSet) -> None:
    """If a step fails, what was done is undone. After a kill, `floodmark renumber` does the rest."""
    begin(project, prepare(project, changes))


def begin(project: Project, prepared: Journal) -> None:
    prepared = prepared._replace(staging=staging.with_edits_staged(project, prepared.changes, prepared.staging))
    journal.save(project, prepared)
    apply(project, prepared, resuming=False)


def apply(project: Project, saved: Journal, *, resuming: bool) -> None:
    changes = saved.changes
    try:
        if resuming:
            leave = _resume_files(project, changes) | staging.marked(staging.tracked(project))
        else:
            leave = set()
            _change_files(project, changes)
        staging.apply(project, saved.staging, leave)
        _write_state(project, changes)
    except (OSError, FloodmarkError) as error:
        _roll_back_after(project, saved, error)
        message = f"{describe(error)}; the {changes.verb} was rolled back"
        raise UsageError(message, "mend that, then run it again") from error
    project.journal.unlink()


def _change_files(project: Project, changes: ChangeSet) -> None:
    for edit in changes.edits:
        files.rewrite(edit.place, edit.before, edit.after)
    for old, new in changes.moves.items():
        _move(project.locate(old), project.locate(new))
    for path, data in changes.created.items():
        files.create(project.locate(path), data)


def _resume_files(project: Project, changes: ChangeSet) -> set[str]:
    """Gives the files that someone has edited since: the index must not get their edit from us."""
    edited_since = set()
    for edit in changes.edits:
        is_exact = _bring(project, changes, place_now(project, changes, edit), edit.before, edit.after)
        if not is_exact and destination(edit.path, changes.moves) == edit.path:
            edited_since.add(edit.path)
    for old, new in changes.moves.items():
        if os.path.lexists(project.locate(old)):
            _move(project.locate(old), project.locate(new))
    for path, data in changes.created.items():
        if not os.path.lexists(project.locate(path)):
            files.create(project.locate(path), data)
    return edited_since


def _write_state(project: Project, changes: ChangeSet) -> None:
    for name, data in changes.state.items():
        if data is None:
            (project.state / name).unlink(missing_ok=True)
        else:
            files.write(project.state / name, data, private=True)


def _roll_back_after(project: Project, saved: Journal, cause: OSError | FloodmarkError) -> None:
    try:
        roll_back(project, saved)
    except (OSError, FloodmarkError) as error:
        message = f"{describe(cause)}; the {saved.changes.verb} could not be rolled back either ({describe(error)})"
        raise UsageError(message, "mend that, then finish it with: floodmark renumber") from error


def roll_back(project: Project, saved: Journal) -> None:
    changes = saved.changes
    for path, data in changes.created.items():
        if project.read_optional(project.locate(path)) == data:
            project.locate(path).unlink()
            _remove_if_emptied(project.locate(path).parent)
    for old, new in changes.moves.items():
        if not os.path.lexists(project.locate(old)):
            with suppress(FileNotFoundError):
                _move(project.locate(new), project.locate(old))
    for edit in changes.edits:
        _bring(project, changes, edit.place, edit.after, edit.before)
    staging.revert(project, saved.staging)
    project.journal.unlink()


def place_now(project: Project, changes: ChangeSet, edit: Edit) -> Path:
    """Where an edit's file is, whether or not it has moved yet."""
    moved = destination(edit.path, changes.moves)
    if moved != edit.path and not edit.place.exists():
        return project.locate(moved)
    return edit.place


def _move(source: Path, target: Path) -> None:
    if not os.path.lexists(source):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(source))
    target.parent.mkdir(parents=True, exist_ok=True)
    files.move(source, target)
    _remove_if_emptied(source.parent)


def _remove_if_emptied(folder: Path) -> None:
    """As git does. Its name may hold a number."""
    with suppress(OSError):
        os.removedirs(folder)


def _bring(project: Project, changes: ChangeSet, place: Path, start: bytes, goal: bytes) -> bool:
    """Take a file from one state to the other. False if someone has edited it since: their lines are kept."""
    now = project.read_optional(place)
    if now in (start, goal):
        files.rewrite(place, now, goal)
        return True
    if now is not None:
        files.rewrite(place, now, merging.line_by_line(now, start, goal))
    project.note(f"{project.display(place)} was changed during the {changes.verb}; that change is kept, so check it")
    return False

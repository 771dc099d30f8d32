"""Carrying out a change set: all of it or none, even if the process is killed. Call these under the lock."""

import os
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from floodmark.changes import journal, merging, staging
from floodmark.changes.changeset import ChangeSet, Edit, destination
from floodmark.changes.journal import ABORT, Journal
from floodmark.errors import FloodmarkError, RefusalError, UsageError, describe
from floodmark.project import Project
from floodmark.support import files
from floodmark.support.commands import to_run


def apply(project: Project, changes: ChangeSet) -> None:
    """If a step fails, what was done is undone. After a kill, `floodmark renumber` does the rest."""
    if len(changes.edits) > 1 or changes.moves or changes.stage:
        begin(project, prepare(project, changes))
    else:  # one write is atomic, and needs no journal
        _change_files(project, changes)


def save(project: Project, edit: Edit) -> None:
    apply(project, ChangeSet("write", [edit]))


def prepare(project: Project, changes: ChangeSet) -> Journal:
    """Refuse whatever can be known to fail, with nothing written."""
    if project.journal.exists():
        hint = f"finish it with: {to_run('renumber')}, or take it back with: {ABORT}"
        raise RefusalError("an interrupted change is pending", hint)
    check_writable(project, changes)
    for path, count in Counter(changes.moves.values()).items():
        if count > 1 or project.has(path):
            raise RefusalError(f"{path} is taken, so nothing was changed", "move that aside, then run this again")
    return Journal(changes, staging.plan(project, changes), journal.checkout_of(project))


def check_writable(project: Project, changes: ChangeSet) -> None:
    moving = map(project.locate, (*changes.moves, *changes.moves.values()))
    for place in (*moving, *(edit.place for edit in changes.edits)):
        project.writable(place)


def begin(project: Project, prepared: Journal) -> None:
    prepared = prepared._replace(staging=staging.with_edits_staged(project, prepared.changes, prepared.staging))
    journal.save(project, prepared)
    carry_on(project, prepared, prepared.changes)


def carry_on(project: Project, saved: Journal, to_do: ChangeSet, unstaged: Collection[str] = ()) -> None:
    """Make the changes that are left of a journal's, and close it."""
    verb = saved.changes.verb
    try:
        _change_files(project, to_do)
        staging.apply(project, saved.staging, unstaged)
        for name, data in saved.changes.state.items():
            if data is None:
                (project.state / name).unlink(missing_ok=True)
            else:
                files.write(project.state / name, data, private=True)
    except (OSError, FloodmarkError) as cause:
        try:
            roll_back(project, saved)
        except (OSError, FloodmarkError) as error:
            message = f"{describe(cause)}; the {verb} could not be rolled back either ({describe(error)})"
            raise UsageError(message, f"mend that, then finish it with: {to_run('renumber')}") from error
        raise UsageError(f"{describe(cause)}; the {verb} was rolled back", "mend that, then run it again") from cause
    project.journal.unlink()


def roll_back(project: Project, saved: Journal) -> None:
    _change_files(project, what_is_left(project, saved.changes.inverse(project)))
    staging.revert(project, saved.staging)
    project.journal.unlink()


def what_is_left(project: Project, changes: ChangeSet) -> ChangeSet:
    """The steps that are not yet done, for the files as they are now. What someone has typed since is kept."""
    edits = []
    for edit in changes.edits:
        place = place_now(project, changes, edit)
        now, after = project.read_optional(place) or b"", edit.after
        if now not in (edit.before, edit.after):
            project.note(f"{edit.path} has been changed since the {changes.verb}; that change is kept, so check it")
            after = merging.line_by_line(now, edit.before, edit.after)
        if now != after:
            edits.append(edit._replace(place=place, before=now, after=after))
    moves = {old: new for old, new in changes.moves.items() if project.has(old) and not project.has(new)}
    return changes._replace(edits=edits, moves=moves)


def place_now(project: Project, changes: ChangeSet, edit: Edit) -> Path:
    """Where an edit's file is, whether or not it has moved yet."""
    moved = destination(edit.path, changes.moves)
    return project.locate(moved) if moved != edit.path and not edit.place.exists() else edit.place


def _change_files(project: Project, changes: ChangeSet) -> None:
    for edit in changes.edits:
        if edit.place.parent not in project.swept:
            project.swept.add(edit.place.parent)
            files.sweep(edit.place.parent)
        files.rewrite(edit.place, edit.before, edit.after, may_delete=edit.may_delete)
        if edit.may_delete and not edit.after:
            _remove_if_emptied(project, edit.place.parent)
    for old, new in changes.moves.items():
        project.locate(new).parent.mkdir(parents=True, exist_ok=True)
        files.move(project.locate(old), project.locate(new))
        _remove_if_emptied(project, project.locate(old).parent)


def _remove_if_emptied(project: Project, folder: Path) -> None:
    """As git does. Its name may hold a number."""
    with suppress(OSError):
        os.removedirs(project.writable(folder))

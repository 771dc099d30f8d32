"""Carrying out a change set by way of the journal, and finishing or taking back one that was killed."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path

from floodmark.edits import ChangeSet, Edit, change_files, destination, journal, staging
from floodmark.edits.journal import ABORT, Journal
from floodmark.edits.merge import line_by_line
from floodmark.project import Project
from floodmark.support import files
from floodmark.support.errors import FloodmarkError, RefusalError, UsageError, describe
from floodmark.support.words import to_run


def prepare_changes(project: Project, changes: ChangeSet) -> Journal:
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


def begin_changes(project: Project, prepared: Journal) -> None:
    prepared = prepared._replace(staging=staging.with_edits_staged(project, prepared.changes, prepared.staging))
    journal.save(project, prepared)
    carry_on(project, prepared, prepared.changes)


def carry_on(project: Project, saved: Journal, to_do: ChangeSet, unstaged: Collection[str] = ()) -> None:
    """Make the changes that are left of a journal's, and close it."""
    verb = saved.changes.verb
    try:
        change_files(project, to_do)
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
            raise UsageError(message, f"fix that, then finish it with: {to_run('renumber')}") from error
        raise UsageError(f"{describe(cause)}; the {verb} was rolled back", "fix that, then run it again") from cause
    project.journal.unlink()


def roll_back(project: Project, saved: Journal) -> None:
    change_files(project, what_is_left(project, saved.changes.inverse(project)))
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
            after = line_by_line(now, edit.before, edit.after)
        if now != after:
            edits.append(edit._replace(place=place, before=now, after=after))
    moves = {old: new for old, new in changes.moves.items() if project.has(old) and not project.has(new)}
    return changes._replace(edits=edits, moves=moves)


def place_now(project: Project, changes: ChangeSet, edit: Edit) -> Path:
    """Where an edit's file is, whether or not it has moved yet."""
    moved = destination(edit.path, changes.moves)
    return project.locate(moved) if moved != edit.path and not edit.place.exists() else edit.place


def finish_journal(project: Project, saved: Journal) -> None:
    """Do the rest, if this is still the tree that it was planned for."""
    changes = saved.changes
    both = (
        f"both {old} and {new} are here" for old, new in changes.moves.items() if project.has(old) and project.has(new)
    )
    if reason := _misfit(project, saved) or next(both, ""):
        message = f"the interrupted {changes.verb} no longer fits: {reason}"
        raise RefusalError(message, f"go back to where it began, or drop it with: {ABORT}")
    check_writable(project, changes)
    _sweep(project, changes)
    # The index must not get someone's later edit from us.
    unstaged = set(_edited_since(project, changes)) - changes.moves.keys() | staging.marked(project)
    carry_on(project, saved, what_is_left(project, changes), unstaged)


def abort_journal(project: Project) -> None:
    """Take back what was done, and drop the journal. On another branch, no file is ours to take back."""
    try:
        saved = journal.load(project)
    except journal.DamagedError:
        project.journal.unlink()
        project.note("the journal could not be read, so no file was put back; check `git status`")
        return
    if saved is None:
        raise RefusalError("no renumber is pending", f"put a finished one back with: {to_run('renumber --undo')}")
    if reason := _misfit(project, saved):
        drop_journal(project, saved)
        project.note(f"no file was put back, since {reason}")
    else:
        check_writable(project, saved.changes)
        _sweep(project, saved.changes)
        roll_back(project, saved)
    for path in saved.changes.moves.values():
        if project.has(path):
            project.note(f"{path} is left over from it; remove it if you do not want it")


def drop_journal(project: Project, saved: Journal) -> None:
    """Forget it, with any temporary file that the kill left."""
    _sweep(project, saved.changes)
    project.journal.unlink()


def _misfit(project: Project, saved: Journal) -> str:
    """Why this is no longer the tree that the change was planned for. Empty if it is.

    A new branch at the same commit has the same files, and the same branch may have had more commits. But after a
    rebase or a reset, a line that reads the same may be someone else's.
    """
    then, now = saved.checkout, journal.checkout_of(project)
    if then and then.commit != now.commit:
        if not then.branch or then.branch != now.branch:
            return (
                f"it began on {then.branch.removeprefix('refs/heads/') or then.commit[:10]}, which is not checked out"
            )
        for path in _edited_since(project, saved.changes):
            return f"another commit is checked out, and {path} has changed"
    for old, new in saved.changes.moves.items():
        if not (project.has(old) or project.has(new)):
            return f"neither {old} nor {new} is here"
    return ""


def _edited_since(project: Project, changes: ChangeSet) -> list[str]:
    return [
        edit.path
        for edit in changes.edits
        if (project.read_optional(place_now(project, changes, edit)) or b"") not in (edit.before, edit.after)
    ]


def has_begun(project: Project, changes: ChangeSet) -> bool:
    """Whether any of it is on disk. If not, it was killed at once, or thrown away with git."""
    edited = (project.read_optional(edit.place) not in (edit.before, None) for edit in changes.edits)
    return any(map(project.has, changes.moves.values())) or any(edited)


def _sweep(project: Project, changes: ChangeSet) -> None:
    for place in (project.journal, *(place_now(project, changes, edit) for edit in changes.edits)):
        files.sweep(place.parent)

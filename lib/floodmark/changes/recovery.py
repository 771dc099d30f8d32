"""What to do with the journal that a killed run left. Call these under the lock."""

from collections.abc import Iterator

from floodmark.changes import applying, journal, staging
from floodmark.changes.changeset import ChangeSet
from floodmark.changes.journal import ABORT, Journal
from floodmark.errors import RefusalError
from floodmark.project import Project
from floodmark.support import files
from floodmark.support.commands import to_run


def finish(project: Project, saved: Journal) -> None:
    """Do the rest, if this is still the tree that it was planned for."""
    changes = saved.changes
    both = (
        f"both {old} and {new} are here" for old, new in changes.moves.items() if project.has(old) and project.has(new)
    )
    if reason := _misfit(project, saved) or next(both, ""):
        message = f"the interrupted {changes.verb} no longer fits: {reason}"
        raise RefusalError(message, f"go back to where it began, or drop it with: {ABORT}")
    applying.check_writable(project, changes)
    _sweep(project, changes)
    # The index must not get someone's later edit from us.
    unstaged = set(_edited_since(project, changes)) - changes.moves.keys() | staging.marked(project)
    applying.carry_on(project, saved, applying.what_is_left(project, changes), unstaged)


def abort(project: Project) -> Journal | None:
    """Take back what was done, and drop the journal. On another branch, no file is ours to take back."""
    try:
        saved = journal.load(project)
    except journal.DamagedError:
        project.journal.unlink()
        project.note("the journal could not be read, so no file was put back; check `git status`")
        return None
    if saved is None:
        raise RefusalError("no renumber is pending", f"put a finished one back with: {to_run('renumber --undo')}")
    if reason := _misfit(project, saved):
        drop(project, saved)
        project.note(f"no file was put back, since {reason}")
    else:
        applying.check_writable(project, saved.changes)
        _sweep(project, saved.changes)
        applying.roll_back(project, saved)
    for path in saved.changes.moves.values():
        if project.has(path):
            project.note(f"{path} is left over from it; remove it if you do not want it")
    return saved


def drop(project: Project, saved: Journal) -> None:
    """Forget it, with any temporary file that the kill left."""
    _sweep(project, saved.changes)
    project.journal.unlink()


def has_begun(project: Project, changes: ChangeSet) -> bool:
    """Whether any of it is on disk. If not, it was killed at once, or thrown away with git."""
    if any(map(project.has, changes.moves.values())):
        return True
    return any(project.read_optional(edit.place) not in (edit.before, None) for edit in changes.edits)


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


def _edited_since(project: Project, changes: ChangeSet) -> Iterator[str]:
    for edit in changes.edits:
        if (project.read_optional(applying.place_now(project, changes, edit)) or b"") not in (edit.before, edit.after):
            yield edit.path


def _sweep(project: Project, changes: ChangeSet) -> None:
    for place in (project.journal, *(applying.place_now(project, changes, edit) for edit in changes.edits)):
        files.sweep(place.parent)

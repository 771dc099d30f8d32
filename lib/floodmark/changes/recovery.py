"""What to do with the journal that a killed run left. Call these under the lock."""

import os

from floodmark.changes import applying, journal
from floodmark.changes.changeset import ChangeSet
from floodmark.changes.journal import ABORT, Journal
from floodmark.errors import RefusalError
from floodmark.project import Project
from floodmark.support import files


def finish(project: Project, saved: Journal) -> None:
    """Do the rest, if this is still the tree that it was planned for."""
    if reason := _elsewhere(project, saved) or _misfit(project, saved):
        message = f"the interrupted {saved.changes.verb} no longer fits: {reason}"
        raise RefusalError(message, f"go back to where it began, or drop it with: {ABORT}")
    applying.check_writable(project, saved.changes)
    _sweep(project, saved.changes)
    applying.apply(project, saved, resuming=True)


def abort(project: Project) -> Journal | None:
    """Take back what was done, and drop the journal. On another branch, no file is ours to take back."""
    try:
        saved = journal.load(project)
    except journal.DamagedError:
        project.journal.unlink()
        project.note("the journal could not be read, so no file was put back; check `git status`")
        return None
    if saved is None:
        raise RefusalError("no renumber is pending", "put a finished one back with: floodmark renumber --undo")
    if reason := _elsewhere(project, saved) or _committed_since(project, saved) or _gone(project, saved.changes):
        drop(project, saved)
        project.note(f"no file was put back, since {reason}")
    else:
        applying.check_writable(project, saved.changes)
        _sweep(project, saved.changes)
        applying.roll_back(project, saved)
    for path in saved.changes.moves.values():
        if os.path.lexists(project.locate(path)):
            project.note(f"{path} is left over from it; remove it if you do not want it")
    return saved


def drop(project: Project, saved: Journal) -> None:
    """Forget it, with any temporary file that the kill left."""
    _sweep(project, saved.changes)
    project.journal.unlink()


def has_begun(project: Project, changes: ChangeSet) -> bool:
    """Whether any of it is on disk. If not, it was killed at once, or thrown away with git."""
    made = (*changes.moves.values(), *changes.created)
    if any(os.path.lexists(project.locate(path)) for path in made):
        return True
    return any(project.read_optional(edit.place) not in (edit.before, None) for edit in changes.edits)


def _elsewhere(project: Project, saved: Journal) -> str:
    """A new branch at the same commit has the same files, and the same branch may have had more commits."""
    then, now = saved.checkout, journal.checkout_of(project)
    if then is None or then.commit == now.commit or (then.branch and then.branch == now.branch):
        return ""
    return f"it began on {then.branch.removeprefix('refs/heads/') or then.commit[:10]}, which is not checked out"


def _misfit(project: Project, saved: Journal) -> str:
    for old, new in saved.changes.moves.items():
        if os.path.lexists(project.locate(old)) and os.path.lexists(project.locate(new)):
            return f"both {old} and {new} are here"
    return _gone(project, saved.changes) or _committed_since(project, saved)


def _gone(project: Project, changes: ChangeSet) -> str:
    for old, new in changes.moves.items():
        if not any(os.path.lexists(project.locate(path)) for path in (old, new)):
            return f"neither {old} nor {new} is here"
    return ""


def _committed_since(project: Project, saved: Journal) -> str:
    """Lines typed since are kept. But after a rebase or a reset, a line that reads the same may be someone else's."""
    if saved.checkout is None or saved.checkout.commit == journal.checkout_of(project).commit:
        return ""
    for edit in saved.changes.edits:
        if project.read_optional(applying.place_now(project, saved.changes, edit)) not in (edit.before, edit.after):
            return f"another commit is checked out, and {edit.path} has changed"
    return ""


def _sweep(project: Project, changes: ChangeSet) -> None:
    places = [applying.place_now(project, changes, edit) for edit in changes.edits]
    for place in (project.journal, *places, *map(project.locate, changes.created)):
        files.sweep(place.parent)

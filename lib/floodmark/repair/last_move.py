"""The record of a checkout's last renumber, from which it can be settled further or put back."""

from typing import NamedTuple

from floodmark.changes import journal
from floodmark.changes.changeset import ChangeSet
from floodmark.changes.journal import Checkout, Journal, StoredEdit
from floodmark.errors import RefusalError, UsageError
from floodmark.project import Project
from floodmark.repair.decisions import Decisions, Entry, Line, Renumbered
from floodmark.support import git, stored
from floodmark.support.commands import to_run


class LastMove(NamedTuple):
    """It begins with the fields of `Decisions`."""

    records: list[Renumbered]
    entries: list[Entry]
    lines: list[Line]
    edits: list[StoredEdit]
    """From before the move to after it, by the paths before it."""
    checkout: Checkout
    staged_before: dict[str, git.Entry]
    """What the index had for the files that were staged. Empty if none was."""

    @property
    def decided(self) -> Decisions:
        return Decisions(self.records, self.entries, self.lines)


def of(project: Project, decided: Decisions, prepared: Journal) -> LastMove:
    edits = journal.stored_edits(project, prepared.changes.edits)
    return LastMove(*decided, edits, journal.checkout_of(project), prepared.staging.before or {})


def as_state(project: Project, last: LastMove | None) -> dict[str, bytes | None]:
    """For a change set, so that the record changes in the same step as the files. None removes it."""
    name = project.state_file("renumbered", project.checkout_key).relative_to(project.state).as_posix()
    return {name: stored.dumps({"version": 1, **last._asdict()}) if last else None}


def load(project: Project) -> tuple[LastMove, ChangeSet]:
    """With the change that it made. It refuses unless this tree is still as the move left it, as far as names go."""
    path = project.state_file("renumbered", project.checkout_key)
    way_out = "delete it, and use git to put the last move back"
    last = stored.load(path, LastMove, way_out)
    if last is None:
        raise RefusalError(
            "there is no last renumber in this checkout", f"name a record: {to_run('renumber PATH_OR_ID')}"
        )
    try:
        moves = last.decided.moves()
        journal.check_paths(*last.staged_before, *(line.path for line in last.lines))
        for entry in last.entries:
            journal.check_paths(entry.moves[entry.path], *entry.moves, *entry.moves.values())
        made = ChangeSet("move", journal.loaded_edits(project, last.edits), moves)
    except stored.DAMAGE as error:
        raise UsageError(f"{path} is damaged: {error}", way_out) from error
    hint = "check out the branch on which it was made"
    if not moves and journal.checkout_of(project).branch != last.checkout.branch:
        raise RefusalError("the last catch-up was on another branch", hint)
    for old, new in moves.items():
        if project.has(old) or not project.has(new):
            raise RefusalError(f"the last renumber moved {old} to {new}, which is not how this tree has it", hint)
    return last, made

"""What `renumber` answers with, how its actions reach the disk, and the record that it keeps of the last one."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from floodmark.citations.inference import Action
from floodmark.edits import ChangeSet, Edit, journal
from floodmark.edits.apply import begin_changes, prepare_changes
from floodmark.edits.journal import Checkout, Journal, StoredEdit
from floodmark.indexes import with_indexes
from floodmark.moves.decisions import Ambiguity, Decisions, Line, PlannedMove, Renumbered
from floodmark.project import Project
from floodmark.records import seen
from floodmark.support import git, stored
from floodmark.support.errors import RefusalError, UsageError
from floodmark.support.words import to_run


class LastMove(NamedTuple):
    """It begins with the fields of `Decisions`."""

    records: list[Renumbered]
    entries: list[PlannedMove]
    lines: list[Line]
    edits: list[StoredEdit]
    """From before the move to after it, by the paths before it."""
    checkout: Checkout
    staged_before: dict[str, git.TreeEntry]
    """What the index had for the files that were staged. Empty if none was."""

    @property
    def decided(self) -> Decisions:
        return Decisions(self.records, self.entries, self.lines)


def last_move_of(project: Project, decided: Decisions, prepared: Journal) -> LastMove:
    edits = journal.stored_edits(project, prepared.changes.edits)
    return LastMove(*decided, edits, journal.checkout_of(project), prepared.staging.before or {})


def load_last_move(project: Project) -> tuple[LastMove, ChangeSet]:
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


class Staying(NamedTuple):
    """A file or a folder that is named or numbered after the record, and did not move with it."""

    path: str
    reason: str


class Plan(NamedTuple):
    action: str = "move"
    """move, settle, catch-up, undo or abort."""
    records: list[Renumbered] = []
    ambiguous: list[Ambiguity] = []
    """The lines that were left alone."""
    inferred: list[Ambiguity] = []
    """The lines that followed on inference."""
    staying: list[Staying] = []
    moves: dict[str, str] = {}
    """Old path to new. The record is first, then what stands beside it."""
    edits: list[Edit] = []
    old_id: str = ""
    new_id: str = ""
    number: int = 0
    """The last three are those of the first of `records`."""


def summary(action: str, decided: Decisions) -> dict[str, Any]:
    """What is told of an action. The journal keeps it, for the run that finishes the action after a kill."""
    moved_on_inference = [entry for entry in decided.entries if entry.action is Action.INFERRED]
    subtasks = [Ambiguity(entry.moves[entry.path], 1, "it moved too", entry.reason) for entry in moved_on_inference]
    return {
        "action": action,
        "records": decided.records,
        "ambiguous": decided.lines_that(Action.LISTED),
        "inferred": [*subtasks, *decided.lines_that(Action.INFERRED)],
        "staying": [(entry.path, entry.reason) for entry in decided.entries if entry.action is Action.LISTED],
    }


def prepare(project: Project, action: str, decided: Decisions, edits: Sequence[Edit], moves: dict[str, str]) -> Journal:
    changes = ChangeSet("renumber", edits, moves, stage=True, result=summary(action, decided))
    return prepare_changes(project, with_indexes(project, changes))


def conclude(project: Project, prepared: Journal, last: LastMove | None, *, dry_run: bool) -> Plan:
    """`last` is what to keep as the checkout's last move."""
    plan = plan_of(project, prepared)
    if not dry_run:
        name = project.state_file("renumbered", project.checkout_key).relative_to(project.state).as_posix()
        changes = prepared.changes._replace(state={name: stored.versioned(last) if last else None})
        begin_changes(project, prepared._replace(changes=changes))
        seen.follow(project, {record.old_id: record.new_id for record in plan.records})
    return plan


def plan_of(project: Project, saved: Journal) -> Plan:
    try:
        told = stored.typed(json.loads(json.dumps(saved.changes.result)), Plan)
    except stored.DAMAGE as error:
        raise journal.damaged(project, error) from error
    edits = [edit for edit in saved.changes.edits if edit.is_a_change]
    told = told._replace(moves=dict(saved.changes.moves), edits=edits)
    return told._replace(**told.records[0]._asdict()) if told.records else told

"""What `renumber` answers with, and the one way in which all of its actions reach the disk."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from floodmark.changes import applying, journal
from floodmark.changes.changeset import ChangeSet, Edit
from floodmark.changes.journal import Journal
from floodmark.citations.inference import Fate
from floodmark.lifecycle import seen
from floodmark.project import Project
from floodmark.repair import last_move
from floodmark.repair.decisions import Ambiguity, Decisions, Renumbered
from floodmark.repair.last_move import LastMove
from floodmark.support import stored


class Staying(NamedTuple):
    """A file or a folder that is named or numbered after the record, and did not move with it."""

    path: str
    reason: str


class Plan(NamedTuple):
    """The first three fields are those of the first of `records`. They are empty if there is none."""

    old_id: str
    new_id: str
    number: int
    moves: dict[str, str]
    """Old path to new. The record is first, then what stands beside it."""
    edits: list[Edit]
    ambiguous: list[Ambiguity]
    """The lines that were left alone."""
    inferred: list[Ambiguity]
    """The lines that followed on inference."""
    staying: list[Staying]
    records: list[Renumbered]
    action: str
    """move, settle, catch-up, undo or abort."""


class Summary(NamedTuple):
    """What is told of an action. The journal keeps it, for the run that finishes the action after a kill."""

    ambiguous: list[Ambiguity] = []
    inferred: list[Ambiguity] = []
    staying: list[Staying] = []
    records: list[Renumbered] = []
    action: str = "move"


def summary(action: str, decided: Decisions) -> dict[str, Any]:
    moved_on_inference = [entry for entry in decided.entries if entry.fate is Fate.INFERRED]
    subtasks = [Ambiguity(entry.moves[entry.path], 1, "it moved too", entry.reason) for entry in moved_on_inference]
    return {
        "action": action,
        "records": decided.records,
        "ambiguous": decided.lines_that(Fate.LISTED),
        "inferred": [*subtasks, *decided.lines_that(Fate.INFERRED)],
        "staying": [(entry.path, entry.reason) for entry in decided.entries if entry.fate is Fate.LISTED],
    }


def prepare(project: Project, action: str, decided: Decisions, edits: Sequence[Edit], moves: dict[str, str]) -> Journal:
    changes = ChangeSet("renumber", edits, moves, stage=True, result=summary(action, decided))
    return applying.prepare(project, changes)


def conclude(project: Project, prepared: Journal, last: LastMove | None, *, dry_run: bool) -> Plan:
    """`last` is what to keep as the checkout's last move."""
    plan = plan_of(project, prepared)
    if not dry_run:
        changes = prepared.changes._replace(state=last_move.as_state(project, last))
        applying.begin(project, prepared._replace(changes=changes))
        seen.follow(project, {record.old_id: record.new_id for record in plan.records})
    return plan


def plan_of(project: Project, saved: Journal) -> Plan:
    try:
        told = stored.typed(json.loads(json.dumps(saved.changes.result)), Summary)
    except stored.DAMAGE as error:
        raise journal.damaged(project, error) from error
    first = told.records[0] if told.records else Renumbered("", "", 0)
    return Plan(*first, moves=dict(saved.changes.moves), edits=list(saved.changes.edits), **told._asdict())


def nothing(action: str) -> Plan:
    return Plan("", "", 0, {}, [], [], [], [], [], action)

"""What `renumber` answers with, and the one way in which all of its actions reach the disk."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from floodmark.changes import ChangeSet, applying, journal
from floodmark.changes.journal import Journal
from floodmark.citations.inference import Fate
from floodmark.lifecycle import seen
from floodmark.project import Project
from floodmark.records.store import Edit
from floodmark.repair.decisions import Ambiguity, Decisions, Renumbered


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
    staged: list[str]
    ambiguous: list[Ambiguity]
    """The lines that were left alone."""
    inferred: list[Ambiguity]
    """The lines that followed on inference."""
    staying: list[Staying]
    records: list[Renumbered]
    action: str
    """move, settle, catch-up, undo or abort."""


def summary(action: str, decided: Decisions) -> dict[str, Any]:
    """What is told of an action. The journal keeps it too, for the run that finishes the action after a kill."""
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


def conclude(project: Project, prepared: Journal, state: Mapping[str, bytes | None], *, dry_run: bool) -> Plan:
    plan = plan_of(project, prepared)
    if not dry_run:
        applying.begin(project, prepared._replace(changes=prepared.changes._replace(state=state)))
        seen.follow(project, {record.old_id: record.new_id for record in plan.records})
    return plan


def plan_of(project: Project, saved: Journal) -> Plan:
    changes, result = saved.changes, saved.changes.result
    try:
        records = [Renumbered(*row) for row in _records_in(result)]
        ambiguous, inferred = ([Ambiguity(*row) for row in result.get(key, ())] for key in ("ambiguous", "inferred"))
        staying = [Staying(*row) for row in result.get("staying", ())]
        for record in records:
            journal.checked(record.old_id, str)
            journal.checked(record.new_id, str)
    except TypeError as error:
        raise journal.damaged(project, error) from error
    return Plan(
        *(records[0] if records else Renumbered("", "", 0)),
        moves=dict(changes.moves),
        edits=list(changes.edits),
        staged=[*saved.staging.from_disk, *saved.staging.carried],
        ambiguous=ambiguous,
        inferred=inferred,
        staying=staying,
        records=records,
        action=str(result.get("action", "move")),
    )


def nothing(action: str) -> Plan:
    return Plan("", "", 0, {}, [], [], [], [], [], [], action)


def _records_in(result: Mapping[str, Any]) -> Any:
    if "old_id" in result:  # a version 1 journal
        return [(result["old_id"], result.get("new_id"), result.get("number"))]
    return result.get("records", ())

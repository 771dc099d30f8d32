"""The record of a checkout's last renumber, from which it can be settled further or put back."""

import json
from typing import Any, NamedTuple

from floodmark.changes import journal
from floodmark.changes.journal import Checkout, Journal, checked
from floodmark.citations.inference import Fate
from floodmark.errors import RefusalError, UsageError
from floodmark.project import Project
from floodmark.records.store import Edit
from floodmark.repair.decisions import Decisions, Entry, Line, Renumbered, Spot
from floodmark.support import files, git

VERSION = 1


class LastMove(NamedTuple):
    decided: Decisions
    edits: list[Edit]
    """From before the move to after it, by the paths before it."""
    checkout: Checkout
    staged_before: dict[str, git.Entry]
    """What the index had for the files that were staged. Empty if none was."""


def of(decided: Decisions, prepared: Journal) -> LastMove:
    checkout = prepared.checkout or Checkout("", "")
    return LastMove(decided, list(prepared.changes.edits), checkout, prepared.staging.before or {})


def as_state(project: Project, last: LastMove | None) -> dict[str, bytes | None]:
    """For a change set, so that the record changes in the same step as the files. None removes it."""
    name = project.state_file("renumbered", project.checkout_key).relative_to(project.state).as_posix()
    if last is None:
        return {name: None}
    stored = {
        "version": VERSION,
        **last.decided._asdict(),
        "edits": [journal.stored_edit(project, edit) for edit in last.edits],
        "checkout": last.checkout,
        "staged_before": last.staged_before,
    }
    return {name: json.dumps(stored, default=lambda fate: fate.value).encode() + b"\n"}


def load(project: Project) -> LastMove:
    path = project.state_file("renumbered", project.checkout_key)
    stored = files.load_versioned(path)
    if stored is None:
        raise RefusalError("there is no last renumber in this checkout", "name a record: floodmark renumber PATH_OR_ID")
    try:
        decided = Decisions(
            [Renumbered(*_typed(row, str, str, int)) for row in stored["records"]],
            [_entry(row) for row in stored["entries"]],
            [_line(row) for row in stored["lines"]],
        )
        edits = [journal.loaded_edit(project, row) for row in stored["edits"]]
        checkout = Checkout(*_typed(stored["checkout"], str, str))
        return LastMove(decided, edits, checkout, journal.loaded_entries(stored["staged_before"]))
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise UsageError(f"{path} is damaged: {error}", "delete it, and use git to put the last move back") from error


def _entry(row: list[Any]) -> Entry:
    path, kind, moves, fate, reason = _typed(row, str, str, dict, str, str)
    if path not in moves:
        raise ValueError(f"{path!r} has no move")
    return Entry(path, kind, journal.loaded_moves(moves), Fate(fate), reason)


def _line(row: list[Any]) -> Line:
    path, number, text, spots = _typed(row, str, int, str, list)
    return Line(journal.loaded_path(path), number, text, [_spot(spot) for spot in spots])


def _spot(row: list[Any]) -> Spot:
    start, end, becomes, fate, reason, entry = _typed(row, int, int, str, str, str, str)
    return Spot(start, end, becomes, Fate(fate), reason, entry)


def _typed(row: list[Any], *kinds: type) -> list[Any]:
    return [checked(value, kind) for value, kind in zip(row, kinds, strict=True)]


def check_in_place(project: Project, last: LastMove) -> None:
    """Refuse unless this tree is still as the move left it, as far as names go."""
    moves, hint = last.decided.moves(), "check out the branch on which it was made"
    if not moves and journal.checkout_of(project).branch != last.checkout.branch:
        raise RefusalError("the last catch-up was on another branch", hint)
    for old, new in moves.items():
        if not project.locate(new).exists() or project.locate(old).exists():
            raise RefusalError(f"the last renumber moved {old} to {new}, which is not how this tree has it", hint)

"""Making a renumber all or nothing. The plan is saved first, and every step can be repeated."""

import os
from base64 import b64decode, b64encode
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from floodmark.errors import FloodmarkError, UsageError, describe
from floodmark.project import Project
from floodmark.records.store import Edit
from floodmark.support import files, git


class Ambiguity(NamedTuple):
    path: str
    line: int
    text: str
    reason: str


class Plan(NamedTuple):
    old_id: str
    new_id: str
    number: int
    moves: dict[str, str]
    """Old path to new. The record is first, then what stands beside it."""
    edits: list[Edit]
    staged: list[str]
    ambiguous: list[Ambiguity]


def carry_out(project: Project, plan: Plan) -> None:
    """Call it under the lock. If a step fails, what was done is undone."""
    edits = [
        (e.path, os.path.relpath(e.place, project.root), *(b64encode(d).decode() for d in e[2:])) for e in plan.edits
    ]
    files.save_versioned(project.journal, {**plan._asdict(), "edits": edits})
    _apply(project, plan, resuming=False)


def pending(project: Project) -> Plan | None:
    saved = files.load_versioned(project.journal)
    if saved is None:
        return None
    try:
        edits = [
            Edit(path, Path(os.path.normpath(project.root / place)), b64decode(before), b64decode(after))
            for path, place, before, after in saved["edits"]
        ]
        ambiguous = [Ambiguity(*row) for row in saved["ambiguous"]]
        return Plan(**{**{key: saved[key] for key in Plan._fields}, "edits": edits, "ambiguous": ambiguous})
    except (KeyError, TypeError, ValueError) as error:
        raise UsageError(f"{project.journal} is damaged: {error}", "check `git status`, then delete it") from error


def finish(project: Project, plan: Plan) -> None:
    """Complete a plan that a killed run left. Call it under the lock."""
    for folder in {project.journal.parent, *(edit.place.parent for edit in plan.edits)}:
        files.sweep(folder)
    _apply(project, plan, resuming=True)


def _apply(project: Project, plan: Plan, resuming: bool) -> None:
    staged = set(plan.staged)
    try:
        for edit in plan.edits:
            if not resuming:
                files.rewrite(edit.place, edit.before, edit.after)
            elif (
                not _bring(project, _place(project, plan, edit), edit.before, edit.after)
                and edit.path not in plan.moves
            ):
                staged.discard(edit.path)  # the index must not get the user's edit from us
        for old, new in plan.moves.items():
            if not resuming or project.locate(old).exists():
                files.move(project.locate(old), project.locate(new))
        if project.repo and staged:
            git.stage(project.repo, [project.git_prefix + path for path in sorted(staged)])
    except (OSError, FloodmarkError) as error:
        _roll_back(project, plan, error)
        raise UsageError(f"{describe(error)}; the renumber was rolled back", "mend that, then run it again") from error
    project.journal.unlink()


def _roll_back(project: Project, plan: Plan, cause: OSError | FloodmarkError) -> None:
    try:
        for old, new in plan.moves.items():
            if not project.locate(old).exists():
                with suppress(FileNotFoundError):
                    files.move(project.locate(new), project.locate(old))
        for edit in plan.edits:
            _bring(project, edit.place, edit.after, edit.before)
    except (OSError, FloodmarkError) as error:
        message = f"{describe(cause)}; the renumber could not be rolled back either ({describe(error)})"
        raise UsageError(message, "mend that, then finish it with: floodmark renumber") from error
    project.journal.unlink()


def _place(project: Project, plan: Plan, edit: Edit) -> Path:
    return project.locate(plan.moves[edit.path]) if edit.path in plan.moves and not edit.place.exists() else edit.place


def _bring(project: Project, place: Path, start: bytes, goal: bytes) -> bool:
    """Take a file from one state to the other. False if someone has edited it since: their lines are kept."""
    now = files.read_optional(place)
    if now in (start, goal):
        files.rewrite(place, now, goal)
        return True
    if now is not None:
        files.rewrite(place, now, _line_by_line(now, start, goal))
    project.note(
        f"{project.display(place)} was changed during the renumber; that change is kept, so check its citations"
    )
    return False


def _line_by_line(now: bytes, start: bytes, goal: bytes) -> bytes:
    """Change the lines that still read as planned, where the plan treated all such lines alike."""
    old, new = start.split(b"\n"), goal.split(b"\n")
    pairs = set(zip(old, new, strict=True)) if len(old) == len(new) else set()
    fates = Counter(line for line, _ in pairs)
    becomes = {line: result for line, result in pairs if fates[line] == 1}
    return b"\n".join(becomes.get(line, line) for line in now.split(b"\n"))

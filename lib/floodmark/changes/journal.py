"""The journal: a change set, saved before its first step and removed after its last."""

import json
import os
from base64 import b64decode, b64encode
from pathlib import Path
from typing import Any, NamedTuple

from floodmark.changes.changeset import ChangeSet
from floodmark.changes.staging import Staging
from floodmark.errors import UsageError
from floodmark.project import Project
from floodmark.records.store import Edit
from floodmark.support import files, git

VERSION = 2
ABORT = "floodmark renumber --abort"


class DamagedError(UsageError):
    """The journal cannot be read, so it can only be thrown away."""


class Checkout(NamedTuple):
    """What is checked out. `branch` is empty on a detached HEAD, and both are without git."""

    commit: str
    branch: str


class Journal(NamedTuple):
    changes: ChangeSet
    staging: Staging
    checkout: Checkout | None
    """Where it began. A version 1 journal does not say."""


def checkout_of(project: Project) -> Checkout:
    if project.repo is None:
        return Checkout("", "")
    return Checkout(git.commit_of(project.repo, "HEAD") or "", git.current_branch(project.repo) or "")


def save(project: Project, journal: Journal) -> None:
    changes = journal.changes
    stored = {
        "version": VERSION,
        "verb": changes.verb,
        "checkout": journal.checkout,
        "moves": dict(changes.moves),
        "edits": [stored_edit(project, edit) for edit in changes.edits],
        "created": {path: _as_text(data) for path, data in changes.created.items()},
        "state": {name: None if data is None else _as_text(data) for name, data in changes.state.items()},
        "staging": journal.staging._asdict(),
        "result": dict(changes.result),
    }
    files.write(project.journal, json.dumps(stored).encode() + b"\n", private=True)


def load(project: Project) -> Journal | None:
    data = files.read_optional(project.journal, files.MAX_STORED_BYTES)
    if data is None:
        return None
    try:
        stored = json.loads(data)
        if stored["version"] == 1:
            return _from_version_1(project, stored)
        if stored["version"] == VERSION:
            return _from_version_2(project, stored)
        newer = stored["version"] > VERSION
    except (KeyError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise damaged(project, error) from error
    if not newer:
        raise damaged(project, ValueError("it has no known version"))
    raise UsageError(f"{project.journal} has format version {stored['version']}, not {VERSION}", "upgrade floodmark")


def damaged(project: Project, error: Exception) -> DamagedError:
    return DamagedError(f"{project.journal} is damaged: {error}", f"check `git status`, then drop it with: {ABORT}")


def _from_version_2(project: Project, stored: dict[str, Any]) -> Journal:
    changes = ChangeSet(
        checked(stored["verb"], str),
        [loaded_edit(project, row) for row in stored["edits"]],
        loaded_moves(stored["moves"]),
        {loaded_path(path): b64decode(text) for path, text in stored["created"].items()},
        state={loaded_path(name): None if text is None else b64decode(text) for name, text in stored["state"].items()},
        result=checked(stored["result"], dict),
    )
    index = stored["staging"]
    staging = Staging(
        _paths(index["from_disk"]),
        loaded_entries(index["carried"]),
        loaded_moves(index["announced"]),
        loaded_entries(index["before"]),
    )
    return Journal(changes, staging, Checkout(*(checked(part, str) for part in stored["checkout"])))


def _from_version_1(project: Project, stored: dict[str, Any]) -> Journal:
    """It was always a renumber's, with that verb's result among its own keys."""
    edits = [loaded_edit(project, row) for row in stored["edits"]]
    result = {key: stored[key] for key in ("old_id", "new_id", "number", "ambiguous")}
    changes = ChangeSet("renumber", edits, loaded_moves(stored["moves"]), result=result)
    return Journal(changes, Staging(_paths(stored["staged"]), {}, {}, None), None)


def stored_edit(project: Project, edit: Edit) -> list[str]:
    """The place is relative, so that it survives moving the repository."""
    return [edit.path, os.path.relpath(edit.place, project.root), _as_text(edit.before), _as_text(edit.after)]


def loaded_edit(project: Project, row: list[str]) -> Edit:
    path, place, before, after = row
    on_disk = Path(os.path.normpath(project.root / _nameable(place)))
    return Edit(_nameable(path), on_disk, b64decode(before), b64decode(after))


def loaded_moves(stored: dict[str, str]) -> dict[str, str]:
    return {loaded_path(old): loaded_path(new) for old, new in stored.items()}


def loaded_entries(stored: dict[str, list[str]]) -> dict[str, git.Entry]:
    return {loaded_path(path): git.Entry(*map(_nameable, entry)) for path, entry in stored.items()}


def checked(value: object, kind: type) -> Any:
    if type(value) is not kind:
        raise TypeError(f"{value!r:.40} is not of type {kind.__name__}")
    return value


def _paths(stored: object) -> list[str]:
    return [loaded_path(path) for path in checked(stored, list)]


def loaded_path(stored: object) -> str:
    path = _nameable(stored)
    if not {"", ".", ".."}.isdisjoint(path.split("/")):
        raise ValueError(f"{path!r} is not a path in the project")
    return path


def _nameable(stored: object) -> str:
    """Text that the file system and git can be given."""
    if b"\0" in os.fsencode(checked(stored, str)):
        raise ValueError(f"{stored!r} holds a NUL")
    return str(stored)


def _as_text(data: bytes) -> str:
    return b64encode(data).decode()

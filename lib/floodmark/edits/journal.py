"""The journal: a change set, saved before its first step and removed after its last."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from floodmark.edits import ChangeSet, Edit, new_files
from floodmark.edits.staging import Staging
from floodmark.project import Project
from floodmark.support import files, git, stored
from floodmark.support.errors import UsageError
from floodmark.support.words import to_run

VERSION = 2
ABORT = to_run("renumber --abort")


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


class StoredEdit(NamedTuple):
    """The place is relative, so that it survives moving the repository."""

    path: str
    place: str
    before: bytes
    after: bytes


class _Stored(NamedTuple):
    verb: str
    checkout: Checkout | None
    moves: dict[str, str]
    edits: list[StoredEdit]
    created: dict[str, bytes]
    state: dict[str, bytes | None]
    staging: Staging
    result: dict  # type: ignore[type-arg]


def checkout_of(project: Project) -> Checkout:
    return Checkout(git.commit_of(project.repo, "HEAD") or "", git.current_branch(project.repo) or "")


def save(project: Project, journal: Journal) -> None:
    changes = journal.changes
    edits = stored_edits(project, [edit for edit in changes.edits if edit.before or not edit.after])
    created = {edit.path: edit.after for edit in changes.edits if edit.after and not edit.before}
    fields = _Stored(
        changes.verb,
        journal.checkout,
        dict(changes.moves),
        edits,
        created,
        dict(changes.state),
        journal.staging,
        dict(changes.result),
    )
    files.write(
        project.journal,
        stored.dumps({"version": VERSION, **fields._asdict(), "staging": journal.staging._asdict()}),
        private=True,
    )


def load(project: Project) -> Journal | None:
    data = files.read_optional(project.journal, files.MAX_STORED_BYTES)
    if data is None:
        return None
    try:
        fields = json.loads(data)
        if fields["version"] > VERSION:
            message = f"{project.journal} has format version {fields['version']}, not {VERSION}"
            raise UsageError(message, "upgrade floodmark")
        read = stored.typed(fields if fields["version"] == VERSION else _from_version_1(fields), _Stored)
        index = read.staging
        check_paths(*read.moves, *read.moves.values(), *read.created, *read.state, *index.from_disk, *index.carried)
        check_paths(*index.announced, *index.announced.values(), *index.before or ())
        edits = loaded_edits(project, read.edits)
    except stored.DAMAGE as error:
        raise damaged(project, error) from error
    edits += new_files(project, read.created)
    return Journal(ChangeSet(read.verb, edits, read.moves, state=read.state, result=read.result), index, read.checkout)


def _from_version_1(old: dict[str, Any]) -> list[object]:
    """A version 1 journal in today's fields. It was always a renumber's, with the result among its keys."""
    if old["version"] != 1:
        raise ValueError("it has no known version")
    result = {"records": [[old["old_id"], old["new_id"], old["number"]]], "ambiguous": old["ambiguous"]}
    return ["renumber", None, old["moves"], old["edits"], {}, {}, [old["staged"], {}, {}, None], result]


def stored_edits(project: Project, edits: Iterable[Edit]) -> list[StoredEdit]:
    return [StoredEdit(path, os.path.relpath(place, project.root), old, new) for path, place, old, new, _ in edits]


def loaded_edits(project: Project, edits: list[StoredEdit]) -> list[Edit]:
    if any(b"\0" in os.fsencode(edit.path + edit.place) for edit in edits):
        raise ValueError("a path holds a NUL")
    return [Edit(path, Path(os.path.normpath(project.root / place)), old, new) for path, place, old, new in edits]


def check_paths(*paths: str) -> None:
    for path in paths:
        if b"\0" in os.fsencode(path) or not {"", ".", ".."}.isdisjoint(path.split("/")):
            raise ValueError(f"{path!r} is not a path in the project")


def damaged(project: Project, error: Exception) -> DamagedError:
    return DamagedError(f"{project.journal} is damaged: {error}", f"check `git status`, then drop it with: {ABORT}")

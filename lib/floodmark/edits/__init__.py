"""What a verb wants changed in a user's files, and making that change, all or nothing, under the lock."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.support import files, git, jsonedit
from floodmark.support.encoding import decode
from floodmark.support.errors import RefusalError, describe


class Edit(NamedTuple):
    """A change to one file, planned but not yet made. A new file has no bytes before it."""

    path: str
    place: Path
    before: bytes
    after: bytes
    may_delete: bool = False
    """If nothing is left in the file, it goes."""

    @property
    def is_a_change(self) -> bool:
        return self.before != self.after

    def with_json(self, route: jsonedit.Route, value: object) -> "Edit":
        """This edit, and one value of a JSON file set."""
        return self.then(lambda old: Document(old.path, jsonedit.put(old.text, route, value)))

    def then(self, change: Callable[[Document], Document]) -> "Edit":
        """This edit, and one more change to the text. Any reason not to make it is a refusal that names the file."""
        decoded = decode(self.after)
        try:
            if decoded.fault:
                raise RefusalError(decoded.fault)
            text = change(Document(self.path, decoded.text)).text
            if "\0" in text:
                raise RefusalError("a record's text cannot hold a NUL character")
            return self if text == decoded.text else self._replace(after=decoded.encode(text))
        except RefusalError as error:
            raise RefusalError(f"{self.path}: {error.message}", error.hint) from error


class ChangeSet(NamedTuple):
    verb: str
    """What messages call it."""
    edits: Sequence[Edit] = ()
    """Each names its file by the path that it has before any move."""
    moves: Mapping[str, str] = {}
    """The old path of a file or a folder, to its new one."""
    stage: bool = False
    """Put the changes to tracked files in git's index too, so that the next commit holds them."""
    stage_as: Mapping[str, git.TreeEntry] = {}
    """For a moved file, by its new path: what to stage in place of what is on disk."""
    state: Mapping[str, bytes | None] = {}
    """Files in the state folder to write, or with None to remove, once the rest is done."""
    result: Mapping[str, Any] = {}
    """What the verb was going to report, as JSON, for the run that finishes it after a kill."""

    def inverse(self, project: Project) -> "ChangeSet":
        """What puts the files back, once this is done."""
        edits = []
        for edit in self.edits:
            path = destination(edit.path, self.moves)
            place = edit.place if path == edit.path else project.locate(path)
            edits.append(Edit(path, place, edit.after, edit.before, may_delete=True))
        return ChangeSet(self.verb, edits, {new: old for old, new in self.moves.items()})


def plan_edit(project: Project, path: str, change: Callable[[Document], Document] | None = None) -> Edit:
    """What `change` would make of a file, which has to be there."""
    place = project.writable(project.locate(path))
    try:
        data = project.read(place)
    except OSError as error:
        raise RefusalError(describe(error)) from error
    edit = Edit(path, place, data, data)
    return edit.then(change) if change else edit


def plan_file(project: Project, place: Path, before: bytes | None, after: bytes = b"") -> Edit:
    """The edit that gives a file these bytes, or else leaves it as it is. `before` is None for a new one."""
    return Edit(project.display(place), project.writable(place), before or b"", after or before or b"")


def destination(path: str, moves: Mapping[str, str]) -> str:
    """Where a file is after these moves, of itself or of a folder above it."""
    head = path
    while head:
        if head in moves:
            return moves[head] + path[len(head) :]
        head = head.rpartition("/")[0]
    return path


def new_files(project: Project, files: Mapping[str, bytes]) -> list[Edit]:
    return [Edit(path, project.locate(path), b"", data) for path, data in files.items()]


def apply_changes(project: Project, changes: ChangeSet, *, dry_run: bool = False) -> list[Edit]:
    """Make the changes, and return the edits that alter a file.

    If a step fails, what was done is undone. After a kill, `floodmark renumber` does the rest.
    """
    edits = [edit for edit in changes.edits if edit.is_a_change]
    changes = changes._replace(edits=edits)
    if dry_run:
        return edits
    if len(edits) > 1 or changes.moves or changes.stage:
        from floodmark.edits.apply import begin_changes, prepare_changes

        begin_changes(project, prepare_changes(project, changes))
    else:  # one write is atomic, and needs no journal
        change_files(project, changes)
    return edits


def apply_edit(project: Project, edit: Edit) -> None:
    apply_changes(project, ChangeSet("write", [edit]))


def change_files(project: Project, changes: ChangeSet) -> None:
    for edit in changes.edits:
        if edit.place.parent not in project.swept:
            project.swept.add(edit.place.parent)
            files.sweep(edit.place.parent)
        files.rewrite(edit.place, edit.before, edit.after, may_delete=edit.may_delete)
        if edit.may_delete and not edit.after:
            _remove_if_emptied(project, edit.place.parent)
    for old, new in changes.moves.items():
        project.locate(new).parent.mkdir(parents=True, exist_ok=True)
        files.move(project.locate(old), project.locate(new))
        _remove_if_emptied(project, project.locate(old).parent)


def _remove_if_emptied(project: Project, folder: Path) -> None:
    """As git does. Its name may hold a number."""
    with suppress(OSError):
        os.removedirs(project.writable(folder))

"""One piece of floodmark in a file that may be someone else's: putting it in, and taking it out again."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from floodmark.edits import ChangeSet, Edit, apply_changes, apply_edit
from floodmark.project import Project
from floodmark.support import files, stored
from floodmark.support.encoding import decode
from floodmark.support.errors import RefusalError


class Step(NamedTuple):
    path: str
    outcome: Literal["written", "unchanged", "refused", "removed", "unfinished"]
    advice: str = ""


class ManagedBlock(NamedTuple):
    """Each function gives a file's new text, where no text stands for no file.

    Either may raise RefusalError, whose hint is what to add by hand.
    """

    path: Path
    add: Callable[[str], str]
    strip: Callable[[str], str] | None = None
    """None for what becomes the user's own, and is never taken out."""
    advice: str = ""
    """What is left for the user to do, once it is written."""
    is_program: bool = False
    may_delete: bool = True


class _Original(NamedTuple):
    """Stripping cannot tell that, say, an empty `"hooks": {}` was there before us. Such a file is kept as it was."""

    original: bytes
    stripped: bytes


def read_hook_file(project: Project, place: Path) -> bytes | None:
    """A hook outside the work tree is this clone's own, wherever it leads. Any other file may be someone else's."""
    repo = project.repo
    if place.is_relative_to(repo.common_dir) or not place.is_relative_to(repo.top):
        return files.read_optional(place)
    return project.read_optional(place)


def install_block(project: Project, block: ManagedBlock, dry_run: bool) -> Step:
    try:
        project.check_is_checked_out(block.path)
        edit = planned_edit(project, block.path, block.add)
        if (
            block.strip
            and not dry_run
            and block.path.exists()
            and edit.after != edit.before == _changed(edit.before, block.strip)
        ):
            kept = _Original(edit.before, _changed(edit.after, block.strip))
            if kept.stripped != kept.original or not kept.original:
                stored.save(_original_of(project, block), kept, private=True)
    except RefusalError as refusal:
        return _refused(project, block, refusal)
    apply_changes(project, ChangeSet("init", [edit]), dry_run=dry_run)
    if block.is_program and not dry_run and not os.access(block.path, os.X_OK):
        block.path.chmod(block.path.stat().st_mode | 0o111)
    return Step(edit.path, "written", block.advice) if edit.is_a_change else Step(edit.path, "unchanged")


def remove_block(project: Project, block: ManagedBlock, dry_run: bool) -> Step | None:
    """None if nothing of ours is there."""
    try:
        edit = planned_edit(project, block.path, block.strip or str)
    except RefusalError as refusal:
        return _refused(project, block, refusal)
    if not edit.is_a_change:
        return None
    kept = stored.load(_original_of(project, block), _Original, "delete it, and run this again")
    if kept and kept.stripped == edit.after:
        edit = edit._replace(after=kept.original)
    else:
        edit = edit._replace(may_delete=block.may_delete)
    if not dry_run:
        apply_edit(project, edit)
        _original_of(project, block).unlink(missing_ok=True)
    return Step(edit.path, "removed")


def planned_edit(project: Project, place: Path, change: Callable[[str], str]) -> Edit:
    before = read_hook_file(project, place) or b""
    return Edit(project.display(place), place, before, _changed(before, change))


def _changed(data: bytes, change: Callable[[str], str]) -> bytes:
    decoded = decode(data)
    text = change(decoded.text)
    if text == decoded.text:
        return data
    return decoded.encode(text) if text else b""


def _refused(project: Project, block: ManagedBlock, refusal: RefusalError) -> Step:
    return Step(project.display(block.path), "refused", f"{refusal.message}\n{refusal.hint}".rstrip())


def _original_of(project: Project, block: ManagedBlock) -> Path:
    return project.state_file("originals", os.path.realpath(block.path))

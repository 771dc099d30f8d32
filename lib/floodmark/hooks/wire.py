"""One piece of floodmark in a file that may be someone else's: putting it in, and taking it out again."""

import base64
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from floodmark.errors import RefusalError, UsageError
from floodmark.project import Project
from floodmark.support import files


class Step(NamedTuple):
    path: str
    outcome: Literal["written", "unchanged", "refused", "removed"]
    advice: str = ""


class Wire(NamedTuple):
    """None stands for no file. Either function may raise RefusalError, whose hint is what to add by hand."""

    path: Path
    add: Callable[[bytes | None], bytes]
    strip: Callable[[bytes], bytes | None]
    advice: str = ""
    """What is left for the user to do, once it is written."""
    is_program: bool = False


def read(project: Project, place: Path) -> bytes | None:
    """A hook outside the work tree is this clone's own, wherever it leads. Any other file may be someone else's."""
    repo = project.repo
    if repo and (place.is_relative_to(repo.common_dir) or not place.is_relative_to(repo.top)):
        return files.read_optional(place)
    return project.read_optional(place)


def connect(project: Project, wire: Wire) -> Step:
    shown = project.display(wire.path)
    try:
        project.check_is_checked_out(wire.path)
        before = read(project, wire.path)
        after = wire.add(before)
    except RefusalError as refusal:
        return _refused(shown, refusal)
    if before is not None and before != after:
        _keep_original(project, wire, before, after)
    files.rewrite(wire.path, before, after)
    if wire.is_program and not os.access(wire.path, os.X_OK):
        wire.path.chmod(wire.path.stat().st_mode | 0o111)
    if before == after:
        return Step(shown, "unchanged")
    return Step(shown, "written", wire.advice)


def disconnect(project: Project, wire: Wire) -> Step | None:
    """None if nothing of ours is there."""
    shown = project.display(wire.path)
    try:
        before = read(project, wire.path)
        if before is None:
            return None
        after = wire.strip(before)
    except RefusalError as refusal:
        return _refused(shown, refusal)
    if after == before:
        return None
    after = _original(project, wire, after)
    if after is None and not wire.path.is_symlink():
        _delete(project, wire.path)
    else:
        files.rewrite(wire.path, before, after or b"")
    _receipt(project, wire).unlink(missing_ok=True)
    return Step(shown, "removed")


def _refused(shown: str, refusal: RefusalError) -> Step:
    return Step(shown, "refused", f"{refusal.message}\n{refusal.hint}".rstrip())


def _delete(project: Project, path: Path) -> None:
    """With the folders in the work tree that held nothing else."""
    path.unlink()
    if project.repo and path.is_relative_to(project.repo.common_dir):
        return
    with suppress(OSError):
        for folder in path.parents:
            if project.root not in folder.parents:
                break
            folder.rmdir()


def _receipt(project: Project, wire: Wire) -> Path:
    return project.state_file("originals", os.path.realpath(wire.path))


def _keep_original(project: Project, wire: Wire, before: bytes, after: bytes) -> None:
    """Stripping cannot tell that, say, an empty `"hooks": {}` was there before us. Such a file is kept as it was."""
    stripped = wire.strip(after)
    if stripped != before and wire.strip(before) == before:
        receipt = {"original": _encoded(before), "stripped": _encoded(stripped)}
        files.save_versioned(project.writable(_receipt(project, wire)), receipt, private=True)


def _original(project: Project, wire: Wire, stripped: bytes | None) -> bytes | None:
    """The file as it was kept, unless someone has changed it since."""
    place = _receipt(project, wire)
    receipt = files.load_versioned(place)
    if receipt is None or receipt.get("stripped") != _encoded(stripped):
        return stripped
    try:
        return base64.b64decode(receipt["original"], validate=True)
    except (KeyError, TypeError, ValueError) as error:
        raise UsageError(f"{place} is damaged", "delete it, and run this again") from error


def _encoded(data: bytes | None) -> str:
    return base64.b64encode(data or b"").decode()

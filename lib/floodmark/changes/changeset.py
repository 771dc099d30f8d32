"""What a verb wants changed."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from floodmark.records.store import Edit
from floodmark.support import git


class ChangeSet(NamedTuple):
    verb: str
    """What messages call it."""
    edits: Sequence[Edit] = ()
    """Each names its file by the path that it has before any move."""
    moves: Mapping[str, str] = {}
    """The old path of a file or a folder, to its new one."""
    created: Mapping[str, bytes] = {}
    stage: bool = False
    """Put the changes to tracked files in git's index too, so that the next commit holds them."""
    stage_as: Mapping[str, git.Entry] = {}
    """For a moved file, by its new path: what to stage in place of what is on disk."""
    state: Mapping[str, bytes | None] = {}
    """Files in the state folder to write, or with None to remove, once the rest is done."""
    result: Mapping[str, Any] = {}
    """What the verb was going to report, as JSON, for the run that finishes it after a kill."""


def destination(path: str, moves: Mapping[str, str]) -> str:
    """Where a file is after these moves, of itself or of a folder above it."""
    head = path
    while head:
        if head in moves:
            return moves[head] + path[len(head) :]
        head = head.rpartition("/")[0]
    return path

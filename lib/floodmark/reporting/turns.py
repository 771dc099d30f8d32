"""Which of several overlapping runs has the newest answer.

A run takes a turn before it looks at anything, and examines without the lock. A later turn has seen every change that
an earlier one was asked to show, so a run leaves alone the files that a later turn has written.
"""

from pathlib import Path

from floodmark.project import Project
from floodmark.support import cache


def take(project: Project) -> int:
    """Call it under the lock."""
    turns = cache.load(_path(project))
    turn: int = turns.get("taken", 0) + 1
    cache.save(_path(project), turns | {"taken": turn})
    return turn


def claim(project: Project, turn: int, paths: list[str]) -> list[str]:
    """The paths that no later turn has written, which now count as written by this one. Call it under the lock."""
    turns = cache.load(_path(project))
    mine = [path for path in paths if turns.get(path, 0) < turn]
    cache.save(_path(project), turns | dict.fromkeys(mine, turn) | {"taken": max(turn, turns.get("taken", 0))})
    return mine


def _path(project: Project) -> Path:
    """Among the caches, since it matters only while runs overlap."""
    return project.state_file("cache", f"report turns {project.checkout_key}")

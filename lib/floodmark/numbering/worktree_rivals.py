"""Rivals that no ref shows: the files in this clone's other worktrees."""

from pathlib import Path
from typing import NamedTuple

from floodmark.markup.ids import Key
from floodmark.numbering.collisions import Rivalry
from floodmark.numbering.survey import Survey
from floodmark.records import names
from floodmark.records.names import Name
from floodmark.records.store import Record


class InWorktree(NamedTuple):
    root: Path
    path: str
    name: Name


def find(survey: Survey, rivalry: Rivalry | None, records: list[Record]) -> dict[str, list[InWorktree]]:
    """The rivals of each of these records that has any, by its path."""
    files = _not_here(survey, {record.name.key for record in records if record.name.number})
    if rivalry and files:
        files = _unaccounted_for(rivalry, files)
    by_key: dict[Key, list[InWorktree]] = {}
    for file in files:
        by_key.setdefault(file.name.key, []).append(file)
    return {
        record.path: _rivals(record.name, by_key[record.name.key]) for record in records if record.name.key in by_key
    }


def _not_here(survey: Survey, keys: set[Key]) -> list[InWorktree]:
    if not keys:
        return []
    here = {name.filename for name in survey.tree.values()}
    files = []
    for root, held in survey.siblings.items():
        files += [InWorktree(root, path, name) for path, name in held.items() if name.key in keys]
    return [file for file in files if file.name.filename not in here]


def _unaccounted_for(rivalry: Rivalry, files: list[InWorktree]) -> list[InWorktree]:
    """Less those that were done away with, and those that are rivals on a branch already."""
    known = rivalry.retired([file.path for file in files])
    known |= {rival.name.filename for contest in rivalry.contests for rival in contest.rivals}
    return [file for file in files if file.name.filename not in known]


def _rivals(name: Name, files: list[InWorktree]) -> list[InWorktree]:
    beside = names.companions([name, *(file.name for file in files)])
    if name in beside:
        return []
    return [file for file in files if file.name not in beside]

"""Rivals that no ref shows: the files in this clone's other worktrees."""

from pathlib import Path
from typing import NamedTuple

from floodmark.numbering.collisions import Rivalry
from floodmark.numbering.survey import Survey
from floodmark.records import names
from floodmark.records.names import Name
from floodmark.records.store import Record
from floodmark.support.tally import grouped


class InWorktree(NamedTuple):
    root: Path
    path: str
    name: Name


def find(survey: Survey, rivalry: Rivalry | None, records: list[Record]) -> dict[str, list[InWorktree]]:
    """The rivals of each of these records that has any, by its path."""
    keys = {record.name.key for record in records if record.name.number}
    files = []
    for root, held in survey.siblings.items() if keys else ():
        files += [InWorktree(root, path, name) for path, name in held.items() if name.key in keys]
    if not files:
        return {}
    known = {name.filename for name in survey.tree.values()}
    if rivalry:  # leave out those that were done away with, and those that are rivals on a branch already
        known |= rivalry.retired([file.path for file in files if file.name.filename not in known])
        known |= {rival.name.filename for contest in rivalry.contests for rival in contest.rivals}
    by_key = grouped((file for file in files if file.name.filename not in known), lambda file: file.name.key)
    found = {}
    for record in records:
        others = by_key.get(record.name.key, [])
        beside = names.companions([record.name, *(file.name for file in others)])
        if record.name not in beside:
            found[record.path] = [file for file in others if file.name not in beside]
    return found

"""Findings in the words that status and the reports share."""

from collections.abc import Sequence
from typing import NamedTuple

from floodmark.checks.entries import Entry
from floodmark.checks.findings import Holder
from floodmark.status.pending import Overview


class Place(NamedTuple):
    """One file of an entry. `said` is empty if the entry's own message covers it."""

    path: str
    label: str
    said: str


def count(entries: Sequence[Entry]) -> int:
    return sum(len(entry.findings) for entry in entries)


def noun(overview: Overview, severity: str) -> str:
    """doctor counts collisions among its errors and warnings. Beside one, the rest are therefore the `other` ones."""
    if any(entry.severity == severity for entry in overview.collisions):
        return f"other {severity}"
    return severity


def fate(holder: Holder) -> str:
    """What becomes of a record in a collision. One on a branch that will never be merged keeps nothing."""
    if holder.moves:
        return "moves"
    return holder.idle or "keeps it"


def places(entry: Entry) -> list[Place]:
    found = []
    for finding in entry.findings:
        said = "" if finding.message == entry.message else finding.message
        for position, path in enumerate(finding.paths):
            label = f"{path}:{finding.line}" if finding.line and position == 0 else path
            found.append(Place(path, label, said))
        if said and not finding.paths:
            found.append(Place("", "", said))
    return found

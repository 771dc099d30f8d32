"""Our own claims: the numbers handed out here, kept so that they stay spent whatever becomes of their files.

There is one file a folder. Several series may share it, and a series that has moved has one in each of its folders.
"""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from floodmark.errors import UsageError
from floodmark.project import Project
from floodmark.records.names import HIGHEST
from floodmark.records.series import Series
from floodmark.support import files


class Claim(NamedTuple):
    number: int
    id: str
    at: str
    reserved_by: str = ""
    """Who reserved the id. Empty when a file was made at once."""
    was: str = ""
    """The id that the record had before it was renumbered to this one."""


def load(project: Project, series: Series, other_keys: Iterable[str] = ()) -> list[Claim]:
    """The series' claims, under its own folder and these others."""
    found: dict[tuple[int, str], Claim] = {}
    for key in (series.key, *other_keys):
        for claim in _read(project.state_file("claims", key)):
            # Where the files disagree, it is because one knows that a reservation has ended.
            is_news = (claim.number, claim.id) not in found or not claim.reserved_by
            if is_news and series.may_own(claim.id):
                found[claim.number, claim.id] = claim
    return list(found.values())


def save(project: Project, series: Series, claims: Collection[Claim], other_keys: Iterable[str] = ()) -> None:
    """Call it under the lock, with the claims loaded under that same lock.

    Each folder's file gets them all, for the checkouts and the releases that read only that one.
    """
    for key in (*other_keys, series.key):
        path = project.state_file("claims", key)
        foreign = [claim for claim in _read(path) if not series.may_own(claim.id)]
        files.save_versioned(path, {"series": key, "claims": [_row(claim) for claim in (*foreign, *claims)]})


def of_other_folders(project: Project, series: Series) -> Iterator[tuple[str, list[Claim]]]:
    """Each other folder that has claims, with them. A damaged file is left for its own series to refuse."""
    own = project.state_file("claims", series.key)
    for path in sorted(own.parent.glob("*.json")):
        try:
            key = None if path == own else (files.load_versioned(path) or {}).get("series")
            if isinstance(key, str) and path == project.state_file("claims", key):
                yield key, _read(path)
        except (OSError, UsageError, UnicodeError):
            continue


def describe_claim(claim: Claim) -> str:
    how = f"reserved by {claim.reserved_by}" if claim.reserved_by else "handed out here"
    return f"{claim.id}, {how} at {claim.at}"


def _row(claim: Claim) -> dict[str, object]:
    optional = Claim._field_defaults
    return {field: value for field, value in claim._asdict().items() if value or field not in optional}


def _read(path: Path) -> list[Claim]:
    stored = files.load_versioned(path)
    if stored is None:
        return []
    rows = stored.get("claims")
    if not isinstance(rows, list):
        raise _damaged(path, "it has no list of claims")
    return [_claim(row, path) for row in rows]


def _claim(row: object, path: Path) -> Claim:
    if not isinstance(row, dict) or not {"number", "id", "at"} <= row.keys() <= set(Claim._fields):
        raise _damaged(path, "a claim must have a number, an id and a time, and no unknown key")
    claim = Claim(**row)
    if type(claim.number) is not int or not 0 <= claim.number <= HIGHEST:
        raise _damaged(path, f"a claim's number is not a whole number from 0 to {HIGHEST}")
    if not all(isinstance(text, str) for text in claim[1:]):
        raise _damaged(path, f"the claim of {claim.number} has a value that is not text")
    return claim


def _damaged(path: Path, fault: str) -> UsageError:
    return UsageError(f"{path} is damaged: {fault}", "mend the file; it was left as it is")

"""Our own claims: the numbers handed out here, kept so that they stay spent whatever becomes of their files.

There is one file a folder. Several series may share it, and a series that has moved has one in each of its folders.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from floodmark.project import Project
from floodmark.records.names import HIGHEST
from floodmark.records.series.definition import Series
from floodmark.support import files, stored
from floodmark.support.errors import UsageError

_ALWAYS = ("number", "id", "at")


class Claim(NamedTuple):
    number: int
    id: str
    at: str
    reserved_by: str = ""
    """Who reserved the id. Empty when a file was made at once."""
    was: str = ""
    """The id that the record had before it was renumbered to this one."""


class _File(NamedTuple):
    claims: list[Claim]
    series: str = ""


def load(project: Project, series: Series, other_keys: Iterable[str] = ()) -> list[Claim]:
    """The series' claims, under its own folder and these others."""
    found: dict[tuple[int, str], Claim] = {}
    for key in (series.key, *other_keys):
        for claim in _read(project.state_file("claims", key)).claims:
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
        foreign = [claim for claim in _read(path).claims if not series.may_own(claim.id)]
        rows = [
            {key: value for key, value in claim._asdict().items() if value or key in _ALWAYS}
            for claim in (*foreign, *claims)
        ]
        files.write(path, stored.dumps({"version": 1, "series": key, "claims": rows}))


def of_other_folders(project: Project, series: Series) -> Iterator[tuple[str, list[Claim]]]:
    """Each other folder that has claims, with them. A damaged file is left for its own series to refuse."""
    for path in sorted(project.state.glob("claims/*.json")):
        with suppress(OSError, UsageError, UnicodeError):
            claims, key = _read(path)
            if key != series.key and path == project.state_file("claims", key):
                yield key, claims


def _read(path: Path) -> _File:
    hint = "fix the file; it was left as it is"
    file = stored.load(path, _File, hint) or _File([])
    if not all(0 <= claim.number <= HIGHEST for claim in file.claims):
        raise UsageError(f"{path} is damaged: a claim's number is not from 0 to {HIGHEST}", hint)
    return file


def describe_claim(claim: Claim) -> str:
    how = f"reserved by {claim.reserved_by}" if claim.reserved_by else "handed out here"
    return f"{claim.id}, {how} at {claim.at}"

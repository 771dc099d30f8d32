"""Our own claims: the numbers handed out here, kept so that they stay spent whatever becomes of their files."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from floodmark.errors import UsageError
from floodmark.project import Project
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


def _path(project: Project, series: Series) -> Path:
    return project.state_file("claims", series.key)


def load(project: Project, series: Series) -> list[Claim]:
    path = _path(project, series)
    stored = files.load_versioned(path) or {"claims": []}
    try:
        found = [Claim(**row) for row in stored["claims"]]
    except (KeyError, TypeError) as error:
        raise UsageError(f"{path} is damaged: {error}") from error
    if not all(type(claim.number) is int and isinstance(claim.id, str) for claim in found):
        raise UsageError(f"{path} is damaged: a claim has no number or no id")
    return found


def save(project: Project, series: Series, claims: Iterable[Claim]) -> None:
    """Call it under the lock, with the claims loaded under that same lock."""
    rows = [{key: value for key, value in claim._asdict().items() if value != ""} for claim in claims]
    files.save_versioned(_path(project, series), {"series": series.key, "claims": rows})


def describe_claim(claim: Claim) -> str:
    how = f"reserved by {claim.reserved_by}" if claim.reserved_by else "handed out here"
    return f"{claim.id}, {how} at {claim.at}"

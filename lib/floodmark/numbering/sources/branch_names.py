"""spec-kit names a branch `003-slug`, often before any file exists."""

from floodmark.numbering.sources.evidence import Evidence
from floodmark.numbering.sources.source import Holder, Reading, reading_of
from floodmark.numbering.tips import short_ref
from floodmark.support import regex

# spec-kit may also name a branch by date and time, and people name theirs by date.
_NUMBERED = regex.lazy(r"(?![0-9]{8}-|[0-9]{4}-[0-9]{2}-[0-9]{2})([0-9]{3,9})-.+")


def read(evidence: Evidence) -> Reading | None:
    if not evidence.series.branches_hold_numbers:
        return None
    held = filter(None, map(claim_of, evidence.tips.refs))
    own = claim_of(evidence.tips.current)
    return reading_of(held)._replace(vouches_for=lambda number: own is not None and number == own[0])


def claim_of(ref: str | None) -> tuple[int, Holder] | None:
    if ref is None or not ref.startswith(("refs/heads/", "refs/remotes/")):
        return None
    match = _NUMBERED.fullmatch(ref.rpartition("/")[2])
    return (int(match[1]), Holder(match[0], f"the branch {short_ref(ref)}")) if match else None

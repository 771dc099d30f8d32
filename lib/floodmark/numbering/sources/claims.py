"""The numbers that this repository has handed out or reserved."""

from functools import partial

from floodmark.numbering import claims_file
from floodmark.numbering.claims_file import Claim
from floodmark.numbering.sources.evidence import Evidence
from floodmark.numbering.sources.source import Holder, Reading, reading_of, records_at


def read(evidence: Evidence) -> Reading:
    keys = [*(other.key for other in evidence.other_folders), *_left_untracked(evidence)]
    evidence.other_keys = list(dict.fromkeys(keys))
    evidence.claims = claims_file.load(evidence.project, evidence.series, evidence.other_keys)
    held = ((claim.number, Holder(claim.id, claims_file.describe_claim(claim))) for claim in evidence.claims)
    return reading_of(held)._replace(vouches_for=partial(_has_something_behind_it, evidence))


def _left_untracked(evidence: Evidence) -> list[str]:
    """git cannot tell where untracked records were moved from. But that folder is gone, and its claims name them."""
    project = evidence.project
    untracked = {name.stem for path, name in evidence.tree.items() if path not in evidence.history}
    if not untracked:
        return []
    top = project.repo.top if project.repo else project.root
    own = claims_file.load(project, evidence.series)
    found = []
    for key, claims in claims_file.of_other_folders(project, evidence.series):
        if not (top / key).exists() and _were_made_under(claims, own, untracked):
            found.append(key)
    return found


def _were_made_under(claims: list[Claim], own: list[Claim], ids: set[str]) -> bool:
    """A record that was claimed here at another time only has the same name, as each package's first may."""
    claimed_at = {claim.id: claim.at for claim in own}
    return any(claim.id in ids and claimed_at.get(claim.id, claim.at) == claim.at for claim in claims)


def _has_something_behind_it(evidence: Evidence, number: int) -> bool:
    """A record on some branch, or a reservation. Otherwise the number may have been mistyped, and undone."""
    if written := records_at(number, evidence.history):
        return any(evidence.is_on_a_tip(path) for path, _ in written)
    return any(claim.reserved_by for claim in evidence.claims if claim.number == number)

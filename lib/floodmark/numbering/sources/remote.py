"""The numbers that other clones have claimed: on the shared remote, and on those that are only read."""

from collections.abc import Mapping

from floodmark.errors import FloodmarkError, UsageError
from floodmark.numbering.remotes import chain, claim_refs
from floodmark.numbering.remotes.chain import Chain, RemoteClaim
from floodmark.numbering.sources.evidence import Evidence
from floodmark.numbering.sources.source import NO_GIT, Holder, Reading, reading_of

REFUSAL = "no number was claimed on the remote: {reason}"
WAY_OUT = "mend that, or pass --offline to go without"


def read_shared(evidence: Evidence) -> Reading | None:
    remote = evidence.options.remote
    return _read(evidence, [remote]) if remote else None


def read_fetched(evidence: Evidence) -> Reading | None:
    """Their branches and pull requests are among the refs, but it is here that a failure to fetch them shows."""
    named = dict.fromkeys([*evidence.options.fetch, *evidence.fetched])
    remotes = [remote for remote in named if remote != evidence.options.remote]
    return _read(evidence, remotes) if remotes else None


def _read(evidence: Evidence, remotes: list[str]) -> Reading:
    """A remote that was not asked has not failed, whatever is wrong with its copy here."""
    asked = [remote for remote in remotes if remote in evidence.fetched]
    trouble = "; ".join(filter(None, map(evidence.fetched.get, asked)))
    try:
        chains = {remote: _chains_on(evidence, remote) for remote in remotes}
    except FloodmarkError as error:
        return Reading(reachable=False, reason=trouble or error.message, failed=bool(asked))
    evidence.chains |= chains
    reading = _reading(evidence, chains)
    if trouble:
        return reading._replace(reachable=False, reason=trouble, failed=True)
    if unasked := ", ".join(remote for remote in remotes if remote not in asked):
        reason = f"{unasked} was not asked; these are its claims as last fetched"
        return reading._replace(reachable=False, reason=reason)
    return reading


def _chains_on(evidence: Evidence, remote: str) -> list[Chain]:
    repo = evidence.project.repo
    if repo is None:
        raise UsageError(NO_GIT)
    refs = claim_refs.of(repo, evidence.series, [evidence.series.key, *evidence.other_keys])
    return [chain.read(repo, remote, ref) for ref in refs]


def _reading(evidence: Evidence, chains: Mapping[str, list[Chain]]) -> Reading:
    held: dict[tuple[int, str], Holder] = {}
    counted_up_to = set()
    for remote, its_chains in chains.items():
        for claim in (claim for one in its_chains for claim in one.claims):
            if evidence.series.may_own(claim.id):
                held[claim.number, claim.id] = _holder(remote, claim)
                if not claim.explicit:
                    counted_up_to.add(claim.number)
    # A typed number may be a slip, and of our own claims we know more than the remote does.
    trusted = counted_up_to.difference(claim.number for claim in evidence.claims)
    reading = reading_of((number, holder) for (number, _), holder in held.items())
    return reading._replace(vouches_for=trusted.__contains__)


def _holder(remote: str, claim: RemoteClaim) -> Holder:
    return Holder(claim.id, f"{claim.id}, claimed on {remote} by {claim.by} at {claim.at}")

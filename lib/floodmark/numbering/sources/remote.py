"""The numbers that other clones have claimed: on the shared remote, and on those that are only read."""

from floodmark.errors import FloodmarkError, UsageError
from floodmark.numbering.remotes import chain, claim_refs
from floodmark.numbering.survey import NO_GIT, Claimant, Source, Survey


def with_remotes(survey: Survey) -> Survey:
    """The survey with the remotes' claims as this clone last fetched them. It uses no network.

    Their branches and pull requests are among the refs, but it is here that a failure to fetch them shows.
    """
    shared = survey.options.remote
    others = [remote for remote in dict.fromkeys([*survey.options.fetch, *survey.fetched]) if remote != shared]
    if shared:
        survey = _read(survey, "remote", [shared])
    return _read(survey, "fetched remotes", others) if others else survey


def _read(survey: Survey, name: str, remotes: list[str]) -> Survey:
    """A remote that was not asked has not failed, whatever is wrong with its copy here."""
    repo, asked = survey.project.repo, [remote for remote in remotes if remote in survey.fetched]
    trouble = "; ".join(filter(None, map(survey.fetched.get, asked)))
    try:
        if repo is None:
            raise UsageError(NO_GIT)
        refs = claim_refs.of(repo, survey.series, [survey.series.key, *survey.other_keys])
        chains = {remote: [chain.read(repo, remote, ref) for ref in refs] for remote in remotes}
    except FloodmarkError as error:
        return survey.with_source(Source(name, reachable=False, reason=trouble or error.message, failed=bool(asked)))

    held, counted_up_to = {}, set()
    for remote, its_chains in chains.items():
        for claim in (claim for one in its_chains for claim in one.claims if survey.series.may_own(claim.id)):
            held[claim.number, claim.id] = f"{claim.id}, claimed on {remote} by {claim.by} at {claim.at}"
            if not claim.explicit:
                counted_up_to.add(claim.number)
    # A typed number may be a slip, and of our own claims we know more than the remote does.
    trusted = counted_up_to.difference(claim.number for claim in survey.claims)
    source = Source.of(name, ((number, Claimant(record_id, words)) for (number, record_id), words in held.items()))
    unasked = ", ".join(remote for remote in remotes if remote not in asked)
    reason = trouble or (f"{unasked} was not asked; these are its claims as last fetched" if unasked else None)
    source = source._replace(
        vouches_for=trusted.__contains__, reachable=not reason, reason=reason, failed=bool(trouble)
    )
    return survey.with_source(source, chains={**survey.chains, **chains})

"""Claims shared between clones: a chain of commits on a ref of a remote, advanced by compare-and-swap."""

import json
import os
import re
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from floodmark.numbering.survey import NO_GIT, OWN_REFS, Claimant, Source, Survey
from floodmark.project import Project
from floodmark.records.names import HIGHEST, is_within
from floodmark.records.series.definition import Series
from floodmark.support import git, regex, stored
from floodmark.support.errors import FloodmarkError, GitError, UsageError

USUAL_CLAIM_REFS = f"{OWN_REFS}claims/"
# git or a host gives a push to these a meaning of its own.
_TAKEN = ("tags", "remotes", "notes", "replace", "stash", "pull", "merge-requests", "for", "changes", "meta/config")

_URL = regex.lazy(r"[a-z][a-z0-9+.-]*://(?:[^/]*@)?(?P<host>[^/]*?)(?::[0-9]*)?(?P<path>/.*)", re.IGNORECASE)
_SCP_LIKE = regex.lazy(r"(?:[^/]*@)?(?P<host>[^/:]{2,}):(?P<path>.*)")

_SUBJECT = "floodmark claim"
_EMPTY_TREES = (
    "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",  # SHA-256
)
_IDENTITY = {f"GIT_{role}_{part}": "floodmark" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
_PUSH = ("push", "--porcelain", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no")


def claim_refs(repo: git.Repo, series: Series, keys: Iterable[str]) -> list[str]:
    """The configured ref, or else one for each folder that the series has been in."""
    if ref := series.options.claim_ref:
        hint = f"use one like {USUAL_CLAIM_REFS}adr"
        if not ref.startswith("refs/") or git.call(repo, "check-ref-format", ref).returncode:
            raise UsageError(f"claim_ref '{ref}' is not a full ref name", hint)
        if taken := [kind for kind in _TAKEN if is_within(ref.lower(), f"refs/{kind}")]:
            raise UsageError(f"claim_ref '{ref}' is in refs/{taken[0]}, which is no place for claims", hint)
        return [ref]
    return sorted({USUAL_CLAIM_REFS + (re.sub(r"[^A-Za-z0-9_]+", "-", key).strip("-") or "root") for key in keys})


def copy_of(remote: str, ref: str) -> str:
    return f"{OWN_REFS}remotes/{remote}/{ref.removeprefix('refs/')}"


def lost_from(copy: str) -> str:
    """Where a copy's earlier tips are kept, once the remote has another chain in their place."""
    return f"{OWN_REFS}lost/{copy.removeprefix(OWN_REFS)}/"


def push_target(repo: git.Repo, remote: str) -> str:
    """What to push claims to: the remote, or if it has several push URLs, the one that it is also read from."""
    urls = git.remotes(repo)[remote]
    same = [url for url in urls.push if place_of(repo, url) == place_of(repo, urls.fetch)]
    if not same:
        read, written = (":".join(filter(None, place_of(repo, url))) for url in (urls.fetch, urls.push[0]))
        raise UsageError(
            f"{remote} is read from {read} but pushed to {written}, where other clones would not see the claim",
            "claim through a remote that has one URL: git remote add claims URL, then --remote claims. "
            f"Or, in a fork, only read this one: --fetch {remote}",
        )
    return remote if len(urls.push) == 1 else same[0]


def place_of(repo: git.Repo, url: str) -> tuple[str, str]:
    """A host and a path, which stay the same whether it is reached by https or by ssh, and by whom."""
    match = _URL.fullmatch(url) or _SCP_LIKE.fullmatch(url)
    if match and match["host"]:
        return match["host"].lower(), match["path"].strip("/").removesuffix(".git").lower()
    path = os.path.realpath(repo.top / (match["path"] if match else url))
    return "", path.removesuffix(".git").rstrip("/\\")


class RemoteClaim(NamedTuple):
    number: int
    id: str
    by: str
    at: str
    explicit: bool
    """Someone typed the number; it was not simply the next."""


class Chain(NamedTuple):
    """One ref as it was read. A claim is pushed onto this very tip, whatever has been fetched since."""

    ref: str
    tip: str | None
    claims: list[RemoteClaim]


def read_chain(repo: git.Repo, own_refs: Mapping[str, str], remote: str, ref: str) -> Chain:
    """The chain as last fetched, with any claims that the remote has lost."""
    if tip := own_refs.get(copy := copy_of(remote, ref)):
        lost = [commit for name, commit in own_refs.items() if name.startswith(lost_from(copy))]
        return Chain(ref, tip, _claims(repo, [tip, *lost], f"{ref} on {remote}"))
    if ref.startswith("refs/heads/") and (local := git.commit_of(repo, ref)):
        _claims(repo, [local], f"the branch {ref}")  # someone's work, which a claim would keep from being pushed
    return Chain(ref, None, [])


def push_onto_chains(
    project: Project, remote: str, chains: Sequence[Chain], claim: RemoteClaim
) -> subprocess.CompletedProcess[bytes]:
    """Push the claim onto every chain. It fails unless each still ends where it did when it was read."""
    repo, target = project.repo, push_target(project.repo, remote)
    commits = {chain.ref: _commit(repo, claim, chain.tip) for chain in chains}
    refspecs = [f"{commit}:{ref}" for ref, commit in commits.items()]
    line = git.Line(repo, remote, project.config.remote_timeout)
    # Without --atomic a lost race is just as safe, but may spend a number on one of the chains.
    atomic = ["--atomic"] if len(chains) > 1 else []
    result = line.call(*_PUSH, *atomic, target, *refspecs)
    if b"does not support --atomic" in result.stderr:
        result = line.call(*_PUSH, target, *refspecs)
    if result.returncode == 0:
        with suppress(GitError):  # the number is won even if this fails, as it may beside a fetch
            git.update_refs(repo, [f"update {copy_of(remote, ref)} {commit}" for ref, commit in commits.items()])
    return result


def _commit(repo: git.Repo, claim: RemoteClaim, parent: str | None) -> str:
    # Without the nonce, two clones could make the very same commit, and both pushes would succeed.
    fields = {"version": 1, **claim._asdict(), "nonce": os.urandom(16).hex()}
    message = f"{_SUBJECT} {claim.id}\n\n{json.dumps(fields)}\n"
    empty_tree = git.run(repo, "mktree").decode().strip()
    parents = ["-p", parent] if parent else []
    made = git.run(
        repo, "commit-tree", "--no-gpg-sign", empty_tree, *parents, stdin=os.fsencode(message), env=_IDENTITY
    )
    return made.decode().strip()


def _claims(repo: git.Repo, tips: list[str], where: str) -> list[RemoteClaim]:
    try:
        return list(map(_parse, git.messages(repo, *tips)))
    except stored.DAMAGE as error:
        problem = f"{where} holds a commit that is not a version 1 claim"
        raise GitError(f"{problem}; set claim_ref to an unused ref, or upgrade floodmark") from error


def _parse(message: git.Message) -> RemoteClaim:
    fields = json.loads(message.text.partition("\n\n")[2])
    number = stored.typed(fields["number"], int)
    if not (
        message.text.startswith(_SUBJECT)
        and message.tree in _EMPTY_TREES
        and fields["version"] == 1
        and 0 <= number <= HIGHEST
    ):
        raise ValueError(message.text)
    return RemoteClaim(number, str(fields["id"]), str(fields["by"]), str(fields["at"]), fields.get("explicit") is True)


def with_remotes(survey: Survey) -> Survey:
    """The survey with the remotes' claims as this clone last fetched them. It uses no network.

    Their branches and pull requests are among the refs, but it is here that a failure to fetch them shows.
    """
    shared = survey.options.remote
    earlier = [
        match[1] for name in survey.tips.own if (match := re.match(f"{OWN_REFS}remotes/(.+)/floodmark/claims/", name))
    ]
    others = [
        remote for remote in dict.fromkeys([*survey.options.fetch, *survey.fetched, *earlier]) if remote != shared
    ]
    if shared:
        survey = _read(survey, "remote", [shared])
    if "origin" in others and "origin" not in survey.options.fetch:  # read by default, so it has no say over the rest
        survey = _read(survey, "origin", [others.pop(others.index("origin"))])
    return _read(survey, "fetched remotes", others) if others else survey


def _read(survey: Survey, name: str, remotes: list[str]) -> Survey:
    """Add these remotes' claims as one source. One that was not asked never counts as failed."""
    repo = survey.project.repo
    asked = {remote: answer for remote, answer in survey.fetched.items() if remote in remotes}
    trouble = "; ".join(answer.trouble for answer in asked.values() if answer.trouble)
    needed = [answer for answer in asked.values() if answer.is_named]
    try:
        if not repo:
            raise UsageError(NO_GIT)
        refs = claim_refs(repo, survey.series, [survey.series.key, *survey.other_keys])
        chains = {remote: [read_chain(repo, survey.tips.own, remote, ref) for ref in refs] for remote in remotes}
    except FloodmarkError as error:
        return survey.with_source(Source(name, reachable=False, reason=trouble or error.message, failed=bool(needed)))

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
        vouches_for=trusted.__contains__,
        reachable=not reason,
        reason=reason,
        failed=any(answer.trouble for answer in needed),
    )
    return survey.with_source(source, chains={**survey.chains, **chains})

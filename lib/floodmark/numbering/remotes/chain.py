"""Claims shared between clones: a chain of commits on a ref of a remote, advanced by compare-and-swap."""

import json
import os
import subprocess
from collections.abc import Sequence
from typing import NamedTuple

from floodmark.errors import GitError
from floodmark.numbering.remotes import claim_refs
from floodmark.project import Project
from floodmark.records.names import HIGHEST
from floodmark.support import git

_SUBJECT = "floodmark claim"
_EMPTY_TREES = (
    "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",  # SHA-256
)
_IDENTITY = {f"GIT_{role}_{part}": "floodmark" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
_PUSH = ("push", "--porcelain", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no")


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


def read(repo: git.Repo, remote: str, ref: str) -> Chain:
    """The chain as last fetched."""
    tip = git.commit_of(repo, claim_refs.copy_of(remote, ref))
    if tip is not None:
        return Chain(ref, tip, _claims(repo, tip, f"{ref} on {remote}"))
    if ref.startswith("refs/heads/") and (local := git.commit_of(repo, ref)):
        _claims(repo, local, f"the branch {ref}")  # someone's work, which a claim would keep from being pushed
    return Chain(ref, None, [])


def push(
    project: Project, repo: git.Repo, remote: str, target: str, chains: Sequence[Chain], claim: RemoteClaim
) -> subprocess.CompletedProcess[bytes]:
    """Push the claim onto every chain. It fails unless each still ends where it did when it was read."""
    commits = {chain.ref: _commit(repo, claim, chain.tip) for chain in chains}
    refspecs = [f"{commit}:{ref}" for ref, commit in commits.items()]
    timeout = project.config.remote_timeout
    # Without --atomic a lost race is just as safe, but may spend a number on one of the chains.
    atomic = ["--atomic"] if len(chains) > 1 else []
    result = git.call(repo, *_PUSH, *atomic, target, *refspecs, timeout=timeout)
    if b"does not support --atomic" in result.stderr:
        result = git.call(repo, *_PUSH, target, *refspecs, timeout=timeout)
    if result.returncode == 0:
        # The number is won even if this fails, as it may beside a fetch.
        updates = [f"update {claim_refs.copy_of(remote, ref)} {commit}" for ref, commit in commits.items()]
        git.call(repo, "update-ref", "--stdin", stdin=git.as_lines(updates))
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


def _claims(repo: git.Repo, tip: str, where: str) -> list[RemoteClaim]:
    found = []
    for message in git.messages(repo, tip):
        claim = _parse(message)
        if claim is None:
            problem = f"{where} holds a commit that is not a version 1 claim"
            raise GitError(f"{problem}; set claim_ref to an unused ref, or upgrade floodmark")
        found.append(claim)
    return found


def _parse(message: git.Message) -> RemoteClaim | None:
    if not message.text.startswith(_SUBJECT) or message.tree not in _EMPTY_TREES:
        return None
    try:
        fields = json.loads(message.text.partition("\n\n")[2])
        version, number, texts = fields["version"], fields["number"], [fields[key] for key in ("id", "by", "at")]
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
    if version != 1 or type(number) is not int or not 0 <= number <= HIGHEST:
        return None
    record_id, by, at = map(str, texts)
    return RemoteClaim(number, record_id, by, at, fields.get("explicit") is True)

"""Claims shared between clones: a chain of commits on one ref of a remote, advanced by compare-and-swap."""

import json
import os
import random
import re
import time

from floodmark.errors import GitError, UsageError
from floodmark.numbering.tips import OWN_REFS
from floodmark.project import Project
from floodmark.records.series import Series
from floodmark.support import clock, git

_SUBJECT = "floodmark claim"
# A push that fails while the ref has not moved may only have met a rival's lock. More of them is a refusal.
_FAILURES_WITHOUT_A_RIVAL = 3
_IDENTITY = {f"GIT_{role}_{part}": "floodmark" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}


class Remote:
    def __init__(self, project: Project, series: Series, name: str) -> None:
        if project.repo is None or name.startswith("-") or not git.setting(project.repo, f"remote.{name}.url"):
            raise UsageError(f"there is no git remote named '{name}'", f"add it with: git remote add {name} URL")
        self.name = name
        self._project, self._repo = project, project.repo
        slug = re.sub(r"[^A-Za-z0-9_]+", "-", series.key).strip("-") or "root"
        self.ref = series.options.claim_ref or f"{OWN_REFS}claims/{slug}"
        if not self.ref.startswith("refs/") or git.call(self._repo, "check-ref-format", self.ref).returncode:
            raise UsageError(f"claim_ref '{self.ref}' is not a full ref name", "use one like refs/floodmark/claims/adr")
        self._copy = f"{OWN_REFS}remotes/{name}/{self.ref.removeprefix('refs/')}"
        self._failures = 0
        self._races = 0

    def fetch(self) -> None:
        """Bring the remote's branches and claims here. No local branch, tag or FETCH_HEAD changes."""
        options = ("--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-auto-gc", "--refmap=")
        # A pattern may match nothing, whereas the plain name fails until the first claim has been pushed.
        refspecs = (f"+{self.ref}*:{self._copy}*", f"+refs/heads/*:refs/remotes/{self.name}/*")
        arguments = ("fetch", *options, "--no-recurse-submodules", self.name, *refspecs)
        git.run(self._repo, *arguments, timeout=self._project.config.remote_timeout)

    def claims(self) -> dict[int, str]:
        """Each number in the chain as last fetched, and who took it."""
        tip = self._tip()
        found = {}
        for message in git.messages(self._repo, tip) if tip else ():
            try:
                claim = json.loads(message.partition("\n\n")[2])
                if not message.startswith(_SUBJECT) or claim["version"] != 1:
                    raise ValueError(message)
                found[int(claim["number"])] = f"{claim['id']}, claimed on {self.name} by {claim['by']} at {claim['at']}"
            except (ValueError, KeyError, TypeError) as error:
                problem = f"{self.ref} on {self.name} holds a commit that is not a version 1 claim"
                raise GitError(f"{problem}; set claim_ref to an unused ref, or upgrade floodmark") from error
        return found

    def win(self, number: int, record_id: str) -> bool:
        """Push a claim on top of the chain as last fetched. After False the chain has been fetched again."""
        parent = self._tip()
        commit = self._commit(number, record_id, parent)
        options = ("--porcelain", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no")
        arguments = ("push", *options, self.name, f"{commit}:{self.ref}")
        pushed = git.call(self._repo, *arguments, timeout=self._project.config.remote_timeout)
        if pushed.returncode == 0:
            git.run(self._repo, "update-ref", self._copy, commit)
            return True
        self._races += 1
        time.sleep(random.uniform(0, min(0.05 * self._races, 0.5)))
        self.fetch()
        self._failures = self._failures + 1 if self._tip() == parent else 0
        if self._failures >= _FAILURES_WITHOUT_A_RIVAL:
            raise git.failure(pushed)
        return False

    def _tip(self) -> str | None:
        return git.commit_of(self._repo, self._copy)

    def _commit(self, number: int, record_id: str, parent: str | None) -> str:
        # Without the nonce, two clones could make the very same commit, and both pushes would succeed.
        claim = {"version": 1, "number": number, "id": record_id, "by": self._project.user, "at": clock.utc_stamp()}
        message = f"{_SUBJECT} {record_id}\n\n{json.dumps({**claim, 'nonce': os.urandom(16).hex()})}\n"
        empty_tree = git.run(self._repo, "mktree").decode().strip()
        arguments = ("commit-tree", "--no-gpg-sign", empty_tree, *(("-p", parent) if parent else ()))
        return git.run(self._repo, *arguments, stdin=os.fsencode(message), env=_IDENTITY).decode().strip()

"""Where every ref and HEAD points, read once so that each question sees the same repository."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from floodmark.support import git

OWN_REFS = "refs/floodmark/"
KEPT_REFS = f"{OWN_REFS}kept/"
"""Remote-tracking branches that had to make way for others. They are no lines of work, but their numbers are spent."""


class Tips(NamedTuple):
    refs: Mapping[str, str] = {}
    symbolic: Mapping[str, str] = {}
    head: str | None = None
    current: str | None = None
    """The ref that is checked out, if it has a commit."""
    worktrees: Sequence[git.Worktree] = ()
    shallow: Sequence[str] = ()
    kept: Sequence[str] = ()

    @property
    def commits(self) -> set[str]:
        heads = (self.head, *(tree.head for tree in self.worktrees))
        return {*self.refs.values(), *filter(None, heads), *self.kept}


def read_tips(repo: git.Repo) -> Tips:
    refs, symbolic, current = git.refs(repo)
    return Tips(
        refs={name: oid for name, oid in refs.items() if not name.startswith(OWN_REFS)},
        symbolic=symbolic,
        head=refs[current] if current else git.commit_of(repo, "HEAD"),
        current=current,
        worktrees=git.worktrees(repo),
        shallow=git.shallow_commits(repo),
        kept=[oid for name, oid in refs.items() if name.startswith(KEPT_REFS)],
    )


def short_ref(name: str) -> str:
    return name.removeprefix("refs/heads/").removeprefix("refs/remotes/")

"""Where every ref and HEAD points, read once so that each question sees the same repository."""

from typing import NamedTuple

from floodmark.support import git

OWN_REFS = "refs/floodmark/"


class Tips(NamedTuple):
    refs: dict[str, str]
    symbolic: dict[str, str]
    head: str | None
    worktrees: list[git.Worktree]
    shallow: list[str]

    @property
    def commits(self) -> set[str]:
        heads = (self.head, *(tree.head for tree in self.worktrees))
        return {*self.refs.values(), *filter(None, heads)}


def read_tips(repo: git.Repo | None) -> Tips:
    if repo is None:
        return Tips({}, {}, None, [], [])
    refs, symbolic = git.refs(repo)
    theirs = {name: oid for name, oid in refs.items() if not name.startswith(OWN_REFS)}
    return Tips(theirs, symbolic, git.commit_of(repo, "HEAD"), git.worktrees(repo), git.shallow_commits(repo))


def short_ref(name: str) -> str:
    return name.removeprefix("refs/heads/").removeprefix("refs/remotes/")

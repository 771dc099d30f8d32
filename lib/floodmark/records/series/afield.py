"""The series of a project that has none in this checkout, but has in another one or on another branch."""

from collections.abc import Iterator

from floodmark.project import Project
from floodmark.records.series.gathering import Found, gather
from floodmark.records.snapshots import InGit, OnDisk
from floodmark.support import git

_MAIN_BRANCHES = ("refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master")
_RECENT_COMMITS, _RECENT_BRANCHES = 500, 10


def series_of(project: Project) -> Found:
    """Those of the first place that has any."""
    if project.repo:
        for found in _in_each_place(project, project.repo):
            if found.series or found.dated:
                return found
    return Found([], [], [])


def _in_each_place(project: Project, repo: git.Repo) -> Iterator[Found]:
    main = dict.fromkeys(filter(None, (git.commit_of(repo, branch) for branch in _MAIN_BRANCHES)))
    for commit in main:
        yield gather(project, InGit(project, repo, commit))
    for worktree in git.worktrees(repo):
        root = worktree.path / project.git_prefix
        if root != project.root and root.is_dir() and worktree.path != repo.common_dir:
            other = Project(root, None, None, None, lambda *_: project.host)
            yield gather(other, OnDisk(other), thorough=root == project.main_root)
    for commit in _recent_branches(repo):
        if commit not in main:
            yield gather(project, InGit(project, repo, commit))


def _recent_branches(repo: git.Repo) -> list[str]:
    refs = git.refs(repo).direct
    tips = {commit for name, commit in refs.items() if name.startswith(("refs/heads/", "refs/remotes/"))}
    if not tips:
        return []
    return [commit for commit in git.commits(repo, tips, most=_RECENT_COMMITS) if commit in tips][:_RECENT_BRANCHES]

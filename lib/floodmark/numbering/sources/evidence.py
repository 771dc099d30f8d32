"""What every source of claims is given."""

import posixpath
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from floodmark.errors import FloodmarkError
from floodmark.numbering.claims_file import Claim
from floodmark.numbering.remotes.chain import Chain
from floodmark.numbering.remotes.options import RemoteOptions
from floodmark.numbering.sources.past import homes
from floodmark.numbering.tips import Tips, read_tips
from floodmark.project import Project
from floodmark.records.names import Name
from floodmark.records.series import Series
from floodmark.support import git


class Evidence:
    """One series in one repository. A source leaves here what later ones, and the survey's callers, may use.

    Paths are from the root. If the package round the series has moved, those in its other folders begin with `../`.
    """

    def __init__(self, project: Project, series: Series, tree: Mapping[str, Name] | None) -> None:
        self.project = project
        self.series = series
        self.given_tree = tree
        """The records to take for this tree's, in place of those on disk."""
        self.options = RemoteOptions().with_config(project.config)
        self.fetched: dict[str, str] = {}
        """Each remote that was asked just now, and what went wrong, if anything."""
        self.tree: Mapping[str, Name] = {}
        self.siblings: dict[Path, dict[str, Name]] = {}
        self.history: dict[str, Name] = {}
        self.claims: list[Claim] = []
        self.other_keys: list[str] = []
        """The other folders, from git's top level, under which the series' claims are kept."""
        self.chains: dict[str, list[Chain]] = {}
        """For each remote, the chains as they were surveyed."""

    @cached_property
    def tips(self) -> Tips:
        return read_tips(self.project.repo)

    @cached_property
    def homes(self) -> list[homes.Home]:
        repo = self.project.repo
        return homes.find(self.project, repo, self.series, self.tips, self.tree_in_git) if repo else []

    @property
    def tree_in_git(self) -> Mapping[str, Name]:
        """This tree's records, with paths from git's top level."""
        if not self.project.git_prefix:
            return self.tree
        return {self.git_path(path): name for path, name in self.tree.items()}

    @property
    def other_folders(self) -> list[Series]:
        """The series in each folder that it was moved from or to. These give their paths from git's top level."""
        try:
            return [home.series for home in self.homes[1:]]
        except (OSError, FloodmarkError):
            return []  # the refs source reports it

    @property
    def pathspecs(self) -> list[str]:
        return [spec for series in (self.series, *self.other_folders) for spec in series.pathspecs]

    def members_at(self, commit: str) -> dict[str, Name]:
        """What holds the series' numbers in a commit, in whichever of its folders."""
        repo = self.project.repo
        if repo is None:
            return {}
        found = self.series.members_at(repo, commit, self.tree)
        for other in self.other_folders:
            found |= self.from_root(other.members_at(repo, commit))
        return found

    def is_on_a_tip(self, path: str) -> bool:
        """Whether some ref or HEAD has this file now, and not only in its history."""
        repo, place = self.project.repo, self.git_path(path)
        return repo is not None and any(git.inspect(repo, [f"{tip}:{place}" for tip in self.tips.commits]))

    def git_path(self, path: str) -> str:
        """A path from the root, as one from git's top level."""
        joined = self.project.git_prefix + path
        return posixpath.normpath(joined) if path.startswith("..") else joined

    def root_path(self, git_path: str) -> str:
        prefix = self.project.git_prefix
        if git_path.startswith(prefix):
            return git_path.removeprefix(prefix)
        return posixpath.relpath(f"/{git_path}", f"/{prefix}")

    def from_root(self, held: dict[str, Name]) -> dict[str, Name]:
        return {self.root_path(path): name for path, name in held.items()} if self.project.git_prefix else held

    def forget_refs(self) -> None:
        """After a fetch."""
        vars(self).pop("tips", None)
        vars(self).pop("homes", None)

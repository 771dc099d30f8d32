"""Which findings are not new: the base's for a branch, and also the last commit's for the commit being made."""

from floodmark.checks import branch_rules, citation_rules, left_behind
from floodmark.checks.examination import Examined, faults_in
from floodmark.checks.findings import Finding
from floodmark.numbering.branches import Branches
from floodmark.records import layouts
from floodmark.records.snapshots import InGit
from floodmark.support import git


class Baseline:
    def __init__(self, examined: list[Examined]) -> None:
        self._every = [part.inventory.series for part in examined]
        self._faulty = [part for part in examined if any(finding.paths for finding in part.findings)]
        self._snapshots: dict[str, InGit] = {}

    def of_the_base(self) -> list[Finding]:
        """The merge base's count too: a fault that the base has mended since is still not this branch's doing."""
        old: list[Finding] = []
        for part in self._faulty:
            if part.branches and part.branches.base:
                for commit in part.branches.settled:
                    old += self._faults_at(part, part.branches, commit)
        return old

    def of_the_last_commit(self) -> list[Finding]:
        """Its own faults, what other branches have against the records that it has, and what their moves left stale."""
        about_citations = {rule.name for rule in citation_rules.RULES}
        old = [finding for part in self._faulty for finding in part.findings if finding.rule in about_citations]
        for part in self._faulty:
            if part.branches and (head := part.survey.tips.head):
                old += self._faults_at(part, part.branches, head)
                old += _against_committed_records(part, part.branches, head)
        return old

    def _faults_at(self, part: Examined, branches: Branches, commit: str) -> list[Finding]:
        if commit not in self._snapshots:
            self._snapshots[commit] = InGit(part.survey.project, branches.repo, commit)
        snapshot, series = self._snapshots[commit], part.inventory.series
        # To move a series is not to bring its old faults.
        for one in (series, *left_behind.other_folders(part.survey)):
            if one.members(one.listing(snapshot)):
                return faults_in(part, one, snapshot, self._every)
        return faults_in(part, series, _former_package(part, branches.repo, commit) or snapshot, self._every)


def _former_package(part: Examined, repo: git.Repo, commit: str) -> InGit | None:
    """The project as a commit has it, if its whole folder has been moved since."""
    project, folder = part.survey.project, part.inventory.series.folder
    for other in part.survey.other_folders:
        if f"/{other.key}".endswith(f"/{folder}") and other.members_at(repo, commit):
            former = other.key.removesuffix(folder)
            files = git.tree_files(repo, commit, former)
            entries = {project.git_prefix + path.removeprefix(former): entry for path, entry in files.items()}
            return InGit(project, repo, commit, entries=entries)
    return None


def _against_committed_records(part: Examined, branches: Branches, head: str) -> list[Finding]:
    rules = {rule.name for rule in branch_rules.RULES}
    compared = [finding for finding in part.findings if finding.rule in rules and finding.paths]
    if not compared:
        return []
    committed = {name.filename for name in branches.files_at(head).values()}
    return [finding for finding in compared if layouts.identity(finding.paths[0]) in committed]

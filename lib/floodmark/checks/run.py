"""The one examination behind doctor, the hooks, the report and status."""

from typing import NamedTuple

from floodmark.checks import branch_rules, record_rules
from floodmark.checks.findings import Finding, accepts, command, without
from floodmark.errors import GitError, UsageError
from floodmark.numbering.branches import Branches
from floodmark.numbering.collisions import Rivalry
from floodmark.numbering.survey import Survey
from floodmark.project import Project
from floodmark.records import series, store
from floodmark.records.series import Series
from floodmark.records.snapshots import InGit, OnDisk, Snapshot
from floodmark.records.store import Inventory


class Examined(NamedTuple):
    inventory: Inventory
    survey: Survey
    branches: Branches | None
    findings: list[Finding]


class Verdict(NamedTuple):
    ok: bool
    records: int
    findings: list[Finding]
    accepted: int
    """How many findings the config accepts. They are not in `findings`."""
    preexisting: int
    """With `new_only`, how many faults the base has too. They are not in `findings`."""
    examined: list[Examined]

    def count(self, severity: str) -> int:
        return sum(finding.severity == severity for finding in self.findings)


def doctor(
    project: Project,
    *,
    base: str | None = None,
    strict: bool = False,
    all_refs: bool = False,
    new_only: bool = False,
    staged: bool = False,
) -> Verdict:
    """Apply every rule to every series. Nothing of the user's changes."""
    snapshot: Snapshot = OnDisk(project)
    if staged:
        if project.repo is None:
            raise UsageError(f"--staged needs a git repository, and {project.root} is not in one")
        snapshot = InGit(project, project.repo)
    chosen = series.present(project, snapshot) if staged else series.selected(project, snapshot)
    examined = [examine(project, one, snapshot, chosen, base=base, all_refs=all_refs) for one in chosen]
    found = [finding for part in examined for finding in part.findings]
    if project.journal.exists():
        message = "a renumber was interrupted, and its changes are pending"
        found.append(Finding("pending-renumber", "error", None, (), message, command(project, "renumber")))
    found, accepted = apply_config(project, list(dict.fromkeys(found)))
    new = without(found, _faults_of_the_base(project, examined)) if new_only and found else found
    new.sort(key=lambda finding: (finding.severity, finding.number or 0, finding.rule, finding.paths, finding.message))
    # What only this machine knows never decides the verdict, so that CI gives the same one.
    failing = [f for f in new if f.severity == "error" or (strict and f.rule != "claim-conflict")]
    records = sum(len(part.inventory.records) for part in examined)
    return Verdict(not failing, records, new, accepted, len(found) - len(new), examined)


def examine(
    project: Project,
    one: Series,
    snapshot: Snapshot,
    every: list[Series],
    *,
    base: str | None = None,
    all_refs: bool = False,
) -> Examined:
    inventory = store.load(project, one, snapshot)
    survey = Survey(project, one, inventory.held)
    branches = None
    found: list[Finding] = []
    try:
        if project.repo and not survey.sources["refs"].failed:
            branches = Branches(survey, project.repo, base)
            rivalry = Rivalry(branches, inventory)
            found += branch_rules.branch_collision(branches, rivalry, all_refs)
            found += branch_rules.stale_copy(branches, rivalry)
            found += branch_rules.claim_conflict(survey, rivalry.added, rivalry)
        else:
            found += branch_rules.claim_conflict(survey, inventory.records, None)
    except GitError as error:
        found.append(
            branch_rules.incomplete(f"other refs were not compared: {error.message}", "mend that, then run this again")
        )
        branches = None
    found += branch_rules.survey_incomplete(survey, branches)
    latest = branch_rules.claimant_order(survey, branches)
    subject = record_rules.Tree(project, inventory, _folders(every), lambda records: max(records, key=latest))
    return Examined(
        inventory, survey, branches, [finding for rule in record_rules.RULES for finding in rule(subject)] + found
    )


def apply_config(project: Project, findings: list[Finding]) -> tuple[list[Finding], int]:
    """The findings that stand, and how many were accepted."""
    config = project.config
    enabled = [finding for finding in findings if finding.rule not in config.disable]
    standing = [finding for finding in enabled if not any(accepts(accepted, finding) for accepted in config.accept)]
    return standing, len(enabled) - len(standing)


def _faults_of_the_base(project: Project, examined: list[Examined]) -> list[Finding]:
    """The merge base's count too: a fault that the base has mended since is still not this branch's doing."""
    old: list[Finding] = []
    folders = _folders([part.inventory.series for part in examined])
    snapshots: dict[str, InGit] = {}
    for part in examined:
        for commit in part.branches.settled if part.branches and any(f.paths for f in part.findings) else ():
            if project.repo and commit not in snapshots:
                snapshots[commit] = InGit(project, project.repo, commit)
            inventory = store.load(project, part.inventory.series, snapshots[commit])
            subject = record_rules.Tree(project, inventory, folders, lambda records: records[0])
            old += [finding for rule in record_rules.RULES for finding in rule(subject)]
    return old


def _folders(every: list[Series]) -> frozenset[str]:
    return frozenset(folder for one in every for folder in one.folders)

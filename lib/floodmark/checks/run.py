"""The one examination behind doctor, the hooks, the report and status."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from floodmark.checks import branch_rules, catalogue, precedence, project_rules, record_rules
from floodmark.checks.branch_rules import Comparison
from floodmark.checks.catalogue import apply_config as apply_config
from floodmark.checks.findings import Finding, without
from floodmark.checks.record_rules import Tree
from floodmark.checks.rule import Rule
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
    catalogue.check_names(project)
    snapshot, chosen = _what_to_examine(project, staged)
    examined = [examine(project, one, snapshot, chosen, base=base, all_refs=all_refs) for one in chosen]
    found = [finding for part in examined for finding in part.findings]
    for rule in project_rules.RULES:
        found += rule.check(rule, project)
    standing, accepted = apply_config(project, list(dict.fromkeys(found)))
    new = standing
    if new_only and standing:
        new = without(standing, _faults_of_the_base(project, examined))
    return Verdict(
        ok=not any(_fails(finding, strict) for finding in new),
        records=sum(len(part.inventory.records) for part in examined),
        findings=sorted(new, key=_order),
        accepted=accepted,
        preexisting=len(standing) - len(new),
        examined=examined,
    )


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
    branches, rivalry = None, None
    try:
        if project.repo and not survey.sources["refs"].failed:
            branches = Branches(survey, project.repo, base)
            rivalry = Rivalry(branches, inventory)
        compared = _apply(branch_rules.RULES, Comparison(inventory, survey, rivalry, all_refs))
    except GitError as error:
        branches = None
        compared = _apply(branch_rules.RULES, Comparison(inventory, survey, None, failure=error.message))
    # Lines are for an editor to jump to, so they are the disk's even when the index is judged.
    tree = Tree(project, inventory, every, partial(precedence.holders, survey, branches), OnDisk(project).text)
    return Examined(inventory, survey, branches, _apply(record_rules.RULES, tree) + compared)


def _what_to_examine(project: Project, staged: bool) -> tuple[Snapshot, list[Series]]:
    if not staged:
        disk = OnDisk(project)
        return disk, series.selected(project, disk)
    if project.repo is None:
        raise UsageError(f"--staged needs a git repository, and {project.root} is not in one")
    index = InGit(project, project.repo)
    return index, series.present(project, index)


def _apply(rules: Iterable[Rule], subject: Tree | Comparison) -> list[Finding]:
    found: list[Finding] = []
    for rule in rules:
        if rule.applies_to(subject.inventory.series.scheme):
            found += rule.check(rule, subject)
    return found


def _fails(finding: Finding, strict: bool) -> bool:
    return catalogue.RULES[finding.rule].decides and (strict or finding.severity == "error")


def _order(finding: Finding) -> tuple[str, int, str, tuple[str, ...], str]:
    return finding.severity, finding.number or 0, finding.rule, finding.paths, finding.message


def _faults_of_the_base(project: Project, examined: list[Examined]) -> list[Finding]:
    """The merge base's count too: a fault that the base has mended since is still not this branch's doing."""
    every = [part.inventory.series for part in examined]
    snapshots: dict[str, InGit] = {}
    old: list[Finding] = []
    for part in examined:
        if part.branches is None or not any(finding.paths for finding in part.findings):
            continue
        for commit in part.branches.settled:
            if commit not in snapshots:
                snapshots[commit] = InGit(project, part.branches.repo, commit)
            inventory = store.load(project, part.inventory.series, snapshots[commit])
            tree = Tree(project, inventory, every, partial(precedence.holders, part.survey, None), lambda path: "")
            old += _apply(record_rules.RULES, tree)
    return old

"""Applying the rules to one series, in one snapshot."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from floodmark.checks import branch_rules, citation_rules, dangling, index_rules, left_behind, record_rules
from floodmark.checks.branch_rules import Comparison
from floodmark.checks.findings import Finding
from floodmark.checks.precedence import InOneTree
from floodmark.checks.rule import Rule
from floodmark.checks.tree import Tree
from floodmark.errors import GitError
from floodmark.numbering.branches import Branches
from floodmark.numbering.collisions import Rivalry
from floodmark.numbering.survey import Survey
from floodmark.project import Project
from floodmark.records import store
from floodmark.records.series import Series
from floodmark.records.snapshots import OnDisk, Snapshot
from floodmark.records.store import Inventory

_TREE_RULES = (*record_rules.RULES, *index_rules.RULES)


class Examined(NamedTuple):
    inventory: Inventory
    survey: Survey
    branches: Branches | None
    findings: list[Finding]


def examine(
    project: Project,
    one: Series,
    snapshot: Snapshot,
    every: list[Series],
    *,
    base: str | None = None,
    all_refs: bool = False,
    fetched: Mapping[str, str] | None = None,
) -> Examined:
    """`fetched` has each remote that was asked just now, and what went wrong, if anything."""
    inventory = store.load(project, one, snapshot)
    survey = Survey(project, one, inventory.held)
    survey.fetched = dict(fetched or {})
    comparison = Comparison(inventory, survey, None, all_refs)
    if project.repo is None or survey.sources["refs"].failed:
        return _examined(comparison, every)
    try:
        rivalry = Rivalry(Branches(survey, project.repo, base), inventory)
        return _examined(comparison._replace(rivalry=rivalry), every)
    except GitError as error:
        return _examined(comparison._replace(failure=error.message), every)


def faults_in(part: Examined, one: Series, snapshot: Snapshot, every: list[Series]) -> list[Finding]:
    """What the record rules find in another snapshot, where the series is `one`. For matching, so with no lines."""
    project = part.survey.project
    inventory = store.load(project, one, snapshot)
    order = InOneTree(part.survey, None, inventory)
    found = _apply(_TREE_RULES, Tree(project, inventory, every, order.holders, lambda path: ""))
    found += left_behind.duplicates(part.survey, inventory)
    if citing := {finding.paths[0] for finding in part.findings if finding.rule == dangling.RULE.name}:
        found += dangling.RULE.check(dangling.RULE, dangling.Search(part.survey, inventory, snapshot.texts(citing)))
    return found


def with_dangling_citations(project: Project, examined: list[Examined]) -> list[Examined]:
    """A citation is reported once: as a broken link if it is one, and for the first series that it could mean."""
    texts = dangling.searched_texts(project)
    links = [finding for part in examined for finding in part.findings if finding.rule == "broken-link"]
    reported = {(link.paths[0], dangling.number_in(link.subject)) for link in links}
    completed = []
    for part in examined:
        found = dangling.RULE.check(dangling.RULE, dangling.Search(part.survey, part.inventory, texts))
        new = [finding for finding in found if (finding.paths[0], finding.number) not in reported]
        reported.update((finding.paths[0], finding.number) for finding in new)
        completed.append(part._replace(findings=part.findings + new))
    return completed


def _examined(comparison: Comparison, every: list[Series]) -> Examined:
    inventory, survey = comparison.inventory, comparison.survey
    branches = comparison.rivalry.branches if comparison.rivalry else None
    order = InOneTree(survey, branches, inventory)
    # Lines are for an editor to jump to, so they are the disk's even when the index is judged.
    tree = Tree(survey.project, inventory, every, order.holders, OnDisk(survey.project).text)
    findings = _apply(_TREE_RULES, tree) + left_behind.duplicates(survey, inventory)
    findings += _apply(branch_rules.RULES, comparison)
    return Examined(inventory, survey, branches, findings + _about_citations(comparison))


def _about_citations(comparison: Comparison) -> list[Finding]:
    """These rules read old texts, which a partial clone may lack. That must not cost us the collisions."""
    try:
        return _apply(citation_rules.RULES, comparison)
    except GitError as error:
        comparison.survey.project.note(f"citations were not checked: {error.message}")
        return []


def _apply(rules: Iterable[Rule], subject: Tree | Comparison) -> list[Finding]:
    found: list[Finding] = []
    for rule in rules:
        if rule.applies_to(subject.inventory.series.scheme):
            found += rule.check(rule, subject)
    return found

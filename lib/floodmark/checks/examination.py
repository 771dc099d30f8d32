"""Applying the rules to one series, in one snapshot."""

from collections.abc import Mapping
from typing import NamedTuple

from floodmark.checks import catalogue
from floodmark.checks.findings import Finding
from floodmark.checks.rule import Context
from floodmark.errors import GitError
from floodmark.numbering.branches import Branches
from floodmark.numbering.collisions import Rivalry
from floodmark.numbering.sources import local
from floodmark.numbering.survey import Survey
from floodmark.project import Project
from floodmark.records import store
from floodmark.records.series import Series
from floodmark.records.snapshots import Tree
from floodmark.records.store import Inventory


class Examined(NamedTuple):
    inventory: Inventory
    survey: Survey
    branches: Branches | None
    findings: list[Finding]


def examine(
    project: Project,
    one: Series,
    snapshot: Tree,
    every: list[Series],
    *,
    base: str | None = None,
    all_refs: bool = False,
    fetched: Mapping[str, str] | None = None,
    texts: Mapping[str, str] | None = None,
) -> Examined:
    """`fetched` has each remote that was asked just now, and what went wrong. `texts` are searched for citations."""
    inventory = store.load(project, one, snapshot)
    survey = local.survey(project, one, inventory.held, fetched)
    failure = ""
    if project.repo and not survey.sources["refs"].failed:
        try:
            rivalry = Rivalry(Branches(survey, project.repo, base), inventory)
            context = Context(inventory, survey, every, rivalry, texts=texts, all_refs=all_refs)
            return Examined(inventory, survey, rivalry.branches, catalogue.findings(context))
        except GitError as error:
            failure = error.message
    return Examined(
        inventory, survey, None, catalogue.findings(Context(inventory, survey, every, texts=texts, failure=failure))
    )

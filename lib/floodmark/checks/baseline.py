"""Which findings are not new: the base's for a branch, and also the last commit's for the commit being made."""

from floodmark.checks import branch_rules, catalogue, left_behind
from floodmark.checks.examination import Examined
from floodmark.checks.findings import Finding
from floodmark.checks.rule import Context
from floodmark.records import layouts
from floodmark.records.snapshots import InGit
from floodmark.records.store import Inventory
from floodmark.support import git


def of_the_base(examined: list[Examined]) -> list[Finding]:
    """The merge base's count too: a fault that the base has mended since is still not this branch's doing."""
    old = []
    for part in examined:
        if part.findings and part.branches and part.branches.base:
            for commit in part.branches.settled:
                old += _faults_at(examined, part, part.branches.repo, commit)
    return old


def of_the_last_commit(examined: list[Examined]) -> list[Finding]:
    """Its own faults, what other branches have against the records that it has, and what their moves left stale."""
    old = []
    between_branches = {rule.name for rule in branch_rules.RULES}
    for part in examined:
        old += [finding for finding in part.findings if finding.rule == "stale-citation"]
        if part.findings and part.branches and (head := part.survey.tips.head):
            old += _faults_at(examined, part, part.branches.repo, head)
            committed = {name.filename for name in part.survey.members_at(head).values()}
            compared = [finding for finding in part.findings if finding.rule in between_branches and finding.paths]
            old += [finding for finding in compared if layouts.identity(finding.paths[0]) in committed]
    return old


def _faults_at(examined: list[Examined], part: Examined, repo: git.Repo, commit: str) -> list[Finding]:
    """To move a series, or the whole project, is not to bring its old faults."""
    project, series = part.survey.project, part.inventory.series
    snapshot = InGit(project, repo, commit)
    homes = (series, *left_behind.other_folders(part.survey))
    home = next((one for one in homes if one.members(one.listing(snapshot))), None)
    for other in part.survey.other_folders if home is None else ():
        if f"/{other.key}".endswith(f"/{series.folder}") and other.members_at(repo, commit):
            snapshot = InGit(project, repo._replace(prefix=other.key.removesuffix(series.folder)), commit)
    citing = snapshot.texts({finding.paths[0] for finding in part.findings if finding.rule == "dangling-citation"})
    every = [one.inventory.series for one in examined]
    context = Context(Inventory(home or series, snapshot), part.survey, every, texts=citing, is_shown=False)
    return catalogue.findings(context, catalogue.OF_ONE_TREE)

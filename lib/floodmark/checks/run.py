"""The one verdict behind doctor, the hooks, the report and status."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from floodmark.checks import branch_rules, catalogue
from floodmark.checks.groups import with_stale_copies_first
from floodmark.checks.link_rules import searched_texts
from floodmark.checks.record_rules import other_folders
from floodmark.checks.rule import Context, Finding, new_and_old
from floodmark.numbering import local
from floodmark.numbering.branches import Branches
from floodmark.numbering.collisions import CollisionFinder
from floodmark.numbering.survey import RemoteOptions, Survey, Tips
from floodmark.project import Project
from floodmark.records import layouts, series, store
from floodmark.records.series.definition import Series
from floodmark.records.series.find_series import Found
from floodmark.records.store import Inventory
from floodmark.records.trees import InGit, OnDisk, Tree
from floodmark.support import git
from floodmark.support.errors import GitError, UsageError

_OF_ANY_FILE = ("broken-link", "dangling-citation", "cites-superseded")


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
    remotes: RemoteOptions | None = None,
    tips: Tips | None = None,
    **asked_for: Any,
) -> Examined:
    """`asked_for` is what `Context` takes, for the rules that do not always run."""
    inventory = store.load(project, one, snapshot)
    survey = local.survey(project, one, inventory.held, remotes, tips)
    failure = ""
    if project.repo and not survey.sources["refs"].failed:
        try:
            finder = CollisionFinder(Branches(survey, base), inventory)
            context = Context(inventory, survey, every, finder, **asked_for)
            return Examined(inventory, survey, finder.branches, catalogue.findings(context))
        except GitError as error:
            failure = error.message
    context = Context(inventory, survey, every, failure=failure, **asked_for)
    return Examined(inventory, survey, None, catalogue.findings(context))


def findings_on_base(examined: list[Examined]) -> list[Finding]:
    """The merge base's count too: a fault that the base has fixed since is still not this branch's doing."""
    old = []
    for part in examined:
        if part.findings and part.branches and part.branches.base:
            for commit in part.branches.settled:
                old += _faults_at(examined, part, commit)
    return old


def findings_of_last_commit(examined: list[Examined]) -> list[Finding]:
    """Its own faults, what other branches have against the records that it has, and what their moves left stale."""
    old = []
    between_branches = {rule.name for rule in branch_rules.RULES}
    for part in examined:
        old += [finding for finding in part.findings if finding.rule == "stale-citation"]
        if part.findings and part.branches and (head := part.survey.tips.head):
            old += _faults_at(examined, part, head)
            committed = {name.filename for name in part.survey.members_at(head).values()}
            compared = [finding for finding in part.findings if finding.rule in between_branches and finding.paths]
            old += [finding for finding in compared if layouts.identity(finding.paths[0]) in committed]
    return old


def _faults_at(examined: list[Examined], part: Examined, commit: str) -> list[Finding]:
    """To move a series, or the whole project, is not to bring its old faults."""
    project, series = part.survey.project, part.inventory.series
    snapshot = InGit(project, commit)
    homes = (series, *other_folders(part.survey))
    home = next((one for one in homes if one.has_records(snapshot)), None)
    for other in part.survey.other_folders if home is None else ():
        if f"/{other.key}".endswith(f"/{series.folder}") and other.members_at(project.repo, commit):
            there = project.repo._replace(prefix=other.key.removesuffix(series.folder))
            snapshot = InGit(project, commit, entries=git.tree_files(there, commit))
    citing = snapshot.texts({finding.paths[0] for finding in part.findings if finding.rule in _OF_ANY_FILE})
    every = [one.inventory.series for one in examined]
    context = Context(Inventory(home or series, snapshot), part.survey, every, texts=citing, is_shown=False)
    return catalogue.findings(context, catalogue.OF_ONE_TREE)


class Verdict(NamedTuple):
    ok: bool
    findings: list[Finding]
    examined: list[Examined]
    accepted: int = 0
    """How many findings the config accepts. They are not in `findings`."""
    on_base: Sequence[Finding] = ()
    """With `new_only`, the faults that the base has too. They are not in `findings`."""
    committed: Sequence[Finding] = ()
    """With `new_only` and `staged`, what earlier commits of this branch brought. They are not in `findings`."""
    set_aside: Mapping[str, str] = {}
    """The numbered files that are neither records nor unread, and why."""
    changed: Sequence[str] = ()
    """In a CI job, the files that the change adds or edits."""
    lacks_untracked: bool = False
    """Untracked files were not searched for further series."""

    @property
    def records(self) -> int:
        return sum(len(part.inventory.records) for part in self.examined)

    @property
    def preexisting(self) -> int:
        return len(self.on_base)

    def count(self, severity: str) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    def paths_here(self) -> set[str]:
        """The files of the series that this tree has, as opposed to those on other refs."""
        return {path for part in self.examined for path in (*part.inventory.held, *part.inventory.others)}


def doctor(
    project: Project,
    *,
    base: str | None = None,
    strict: bool = False,
    all_refs: bool = False,
    new_only: bool = False,
    staged: bool = False,
    citations: bool = False,
    drift: bool = False,
    require_base: bool = True,
    remotes: RemoteOptions | None = None,
) -> Verdict:
    """Apply every rule to every series. Nothing of the user's changes, and only `remotes` makes it fetch."""
    catalogue.check_names(project)
    project.keep_offline(bool(remotes and remotes.offline))
    snapshot, found = _what_to_examine(project, staged, citations)
    remotes = remotes and _asked(project, remotes, staged)
    unsearched: dict[str, str] = {}
    is_ci = bool(remotes and remotes.is_ci)
    change = _change_since(project, base if is_ci else None)
    texts = (
        searched_texts(project, unsearched, None if citations else change.before) if citations or change.before else {}
    )
    asked_for: dict[str, Any] = {
        "all_refs": all_refs,
        "texts": texts,
        "unsearched": unsearched,
        "drift_since": "" if drift else change.since,
    }
    examined = []
    for one in found.series:
        examined.append(examine(project, one, snapshot, found.series, base=base, remotes=remotes, **asked_for))
        asked_for["tips"] = examined[-1].survey.tips
    if remotes and not staged and any(map(_adds_a_record, examined)):
        from floodmark.numbering.fetch import note_unasked_upstream

        note_unasked_upstream(project, remotes)
    is_a_commit = staged and not _is_pre_commit_run()
    if require_base:
        _require_base(project, examined, base, is_commit_hook=is_a_commit and new_only)
    every = _all_findings(examined)
    if not citations:  # unasked, only the lines that the change adds are of interest
        every = [finding for finding in every if not _is_on_an_old_line(finding, found.series, texts, change)]
    standing, accepted = catalogue.apply_config(project, every)
    verdict = Verdict(
        ok=True,
        findings=sorted(with_stale_copies_first(standing), key=_order),
        accepted=accepted,
        examined=examined,
        set_aside=_set_aside(examined, found, snapshot),
        lacks_untracked=snapshot.lacks_untracked and project.only_folder is None,
    )
    if new_only:
        verdict = _only_the_new(verdict, is_a_commit)
    deciding = (finding for finding in verdict.findings if not (is_ci and finding.rule == "missing-path"))
    return verdict._replace(
        ok=not any(catalogue.fails(finding, strict) for finding in deciding), changed=list(change.before)
    )


class _Change(NamedTuple):
    since: str | None
    before: dict[str, str]
    """Each file that it adds or changes, with the text that it had."""


def _change_since(project: Project, base: str | None) -> _Change:
    with suppress(GitError):  # the base is missing, which is told
        if base and (since := "".join(git.merge_bases(project.repo, base, "HEAD")[:1])):
            paths = git.changed_between(project.repo, since, "HEAD")
            before = InGit(project, since).texts([*paths, *git.changed_between(project.repo, "HEAD", since)])
            gone = "".join(before[path] for path in before.keys() - paths)  # a new file may be one of these, renamed
            return _Change(since, {path: before[path] or gone for path in paths})
    return _Change(None, {})


def _is_on_an_old_line(finding: Finding, every: list[Series], texts: Mapping[str, str], change: _Change) -> bool:
    """A record's own links are always checked."""
    path = "".join(finding.paths[:1])
    if finding.rule not in _OF_ANY_FILE or path not in texts or not finding.line:
        return False
    is_always_checked = finding.rule == "broken-link" and any(one.covers(path) for one in every)
    return not is_always_checked and texts[path].split("\n")[finding.line - 1].strip() in change.before[path]


def _is_pre_commit_run() -> bool:
    """`pre-commit run`, as in CI, makes no commit, so it asks about the whole branch. git gives its hooks an index."""
    return "PRE_COMMIT" in os.environ and "GIT_INDEX_FILE" not in os.environ


def _what_to_examine(project: Project, staged: bool, citations: bool) -> tuple[Tree, Found]:
    if staged and citations:
        raise UsageError("--citations reads the files on disk, so it does not go with --staged")
    if staged:
        project.require_git("--staged")
    snapshot = InGit(project) if staged else OnDisk(project)
    found = series.for_reading(project, snapshot, may_be_none=staged)
    # A commit is told only of a folder in which a number is repeated.
    doubts = found._replace(
        doubtful=[one for one in found.doubtful if not staged or len(one.numbers) < len(one.entries)]
    )
    if doubts.doubtful:
        project.note("not checked: {}; {}".format(*series.question_about(doubts.doubtful_folders)))
    for one in found.series if not staged else ():
        if one.may_share:
            project.note("{}; {}".format(*series.question_about_sharing(one)))
            break
    return snapshot, found


def _set_aside(examined: list[Examined], found: Found, snapshot: Tree) -> dict[str, str]:
    """What one series sets aside may be another's record."""
    reasons: dict[str, str] = {}
    for doubtful, *_ in found.doubtful:
        numbered = (path for path in doubtful.listing(snapshot) if store.is_numbered(doubtful, path))
        reasons |= dict.fromkeys(numbered, "its folder may be a series, and was not checked")
    for part in examined:
        reasons |= part.inventory.set_aside()
    if reasons:
        for part in examined:
            for path in (*(record.path for record in part.inventory.records), *part.inventory.unread):
                reasons.pop(path, None)
    return dict(sorted(reasons.items()))


def _asked(project: Project, remotes: RemoteOptions, staged: bool) -> RemoteOptions:
    """A commit does not wait for the remotes that the config names."""
    is_configured = project.config.fetch or project.config.pull_requests
    if remotes.fetched is not None or not (remotes.fetch or remotes.pull_requests or (is_configured and not staged)):
        return remotes
    from floodmark.numbering.fetch import asked

    return asked(project, remotes, with_origin=False)


def _adds_a_record(part: Examined) -> bool:
    return part.branches is not None and any(map(part.branches.is_added, part.inventory.held.values()))


def _require_base(project: Project, examined: list[Examined], base: str | None, *, is_commit_hook: bool) -> None:
    """Refuse to go on without a base that was named. A commit that adds no record can do without it."""
    if base:
        project.require_git("--base")
    for part in examined if project.repo else ():
        if is_commit_hook and not _adds_a_record(part):
            continue
        if part.branches:
            part.branches.require_base()
        elif wanted := base or project.config.base:
            reason = next(finding.message for finding in part.findings if finding.rule == "survey-incomplete")
            raise UsageError(f"the base '{wanted}' was not read: {reason}", "fix that, then run this again")


def _all_findings(examined: list[Examined]) -> list[Finding]:
    """The findings of every series, with each citation only once: as a broken link, if it is one."""
    every = dict.fromkeys(finding for part in examined for finding in part.findings)  # each reports a shallow clone
    cited: set[object] = {
        (one.paths[0], name.number)
        for one in every
        if one.rule == "broken-link" and (name := layouts.name_of(one.subject))
    }
    found = []
    for finding in every:
        if finding.rule == "dangling-citation":
            if (finding.paths[0], finding.number) in cited:
                continue
            cited.add((finding.paths[0], finding.number))
        found.append(finding)
    return found


def _only_the_new(verdict: Verdict, is_a_commit: bool) -> Verdict:
    if not verdict.findings:
        return verdict
    new, on_base = new_and_old(verdict.findings, findings_on_base(verdict.examined))
    new, committed = new_and_old(new, findings_of_last_commit(verdict.examined) if new and is_a_commit else [])
    return verdict._replace(findings=new, on_base=on_base, committed=committed)


def _order(finding: Finding) -> tuple[str, int, str, tuple[str, ...], str]:
    return finding.severity, finding.number or 0, finding.rule, finding.paths, finding.message

"""The one verdict behind doctor, the hooks, the report and status."""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from floodmark.checks import baseline, catalogue, dangling, entries
from floodmark.checks.examination import Examined as Examined
from floodmark.checks.examination import examine as examine
from floodmark.checks.findings import Finding, without
from floodmark.errors import UsageError
from floodmark.numbering.remotes.options import RemoteOptions
from floodmark.project import Project
from floodmark.records import series
from floodmark.records.series import Series
from floodmark.records.snapshots import InGit, OnDisk, Tree
from floodmark.records.store import Record


class Verdict(NamedTuple):
    ok: bool
    records: int
    findings: list[Finding]
    accepted: int
    """How many findings the config accepts. They are not in `findings`."""
    preexisting: int
    """With `new_only`, how many faults the base has too. They are not in `findings`."""
    examined: list[Examined]
    on_base: Sequence[Finding] = ()
    """Those faults."""
    committed: Sequence[Finding] = ()
    """With `new_only` and `staged`, what earlier commits of this branch brought. They are not in `findings`."""

    def count(self, severity: str) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    @property
    def distinct(self) -> list[Finding]:
        """The findings with each collision once, as people count them."""
        return entries.distinct(self.findings)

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
    require_base: bool = True,
    remotes: RemoteOptions | None = None,
) -> Verdict:
    """Apply every rule to every series. Nothing of the user's changes, and only `remotes` makes it fetch."""
    catalogue.check_names(project)
    snapshot, chosen = _what_to_examine(project, staged, citations)
    fetched = _fetch(project, remotes, staged)
    texts = dangling.searched_texts(project) if citations else None
    examined = [
        examine(project, one, snapshot, chosen, base=base, all_refs=all_refs, fetched=fetched, texts=texts)
        for one in chosen
    ]
    if remotes and not staged and any(map(_adds_a_record, examined)):
        from floodmark.numbering.remotes import fetching

        fetching.note_unasked_upstream(project, remotes)
    is_a_commit = staged and not _is_pre_commit_run()
    if require_base:
        _require_base(project, examined, base, is_commit_hook=is_a_commit and new_only)
    verdict = _verdict_on(project, examined)
    if new_only:
        verdict = _only_the_new(verdict, is_a_commit)
    return verdict._replace(ok=not any(catalogue.fails(finding, strict) for finding in verdict.findings))


def later_claimants(verdict: Verdict) -> list[Record]:
    """The records of this tree that an error tells to move, by number and then in the order in which they came."""
    here = {record.path: record for part in verdict.examined for record in part.inventory.records}
    errors = entries.distinct(finding for finding in verdict.findings if finding.severity == "error")
    holders = [holder for finding in errors for holder in finding.holders]
    return [here[holder.path] for holder in holders if holder.moves and holder.path in here]


def _is_pre_commit_run() -> bool:
    """`pre-commit run`, as in CI, makes no commit, so it asks about the whole branch. git gives its hooks an index."""
    return "PRE_COMMIT" in os.environ and "GIT_INDEX_FILE" not in os.environ


def _what_to_examine(project: Project, staged: bool, citations: bool) -> tuple[Tree, list[Series]]:
    if not staged:
        disk = OnDisk(project)
        return disk, series.selected(project, disk)
    if citations:
        raise UsageError("--citations reads the files on disk, so it does not go with --staged")
    if project.repo is None:
        raise UsageError(f"--staged needs a git repository, and {project.root} is not in one")
    index = InGit(project, project.repo)
    return index, series.present(project, index)


def _fetch(project: Project, remotes: RemoteOptions | None, staged: bool) -> Mapping[str, str]:
    """Each remote that was asked, and any trouble. A commit does not wait for those that the config names."""
    if remotes is None:
        return {}
    is_asked_for = remotes.fetch or remotes.pull_requests
    is_configured = project.config.fetch or project.config.pull_requests
    if not is_asked_for and (staged or not is_configured):
        return {}
    from floodmark.numbering.remotes import fetching

    return fetching.fetch_others(project, remotes)


def _adds_a_record(part: Examined) -> bool:
    return part.branches is not None and any(map(part.branches.is_added, part.inventory.held.values()))


def _require_base(project: Project, examined: list[Examined], base: str | None, *, is_commit_hook: bool) -> None:
    """Refuse to go on without a base that was named. A commit that adds no record can do without it."""
    if project.repo is None:
        if base:
            raise UsageError(f"--base needs a git repository, and {project.root} is not in one")
        return
    for part in examined:
        if not is_commit_hook or _adds_a_record(part):
            _refuse_if_unread(part, base or project.config.base)


def _refuse_if_unread(part: Examined, wanted: str) -> None:
    if part.branches:
        part.branches.require_base()
    elif wanted:
        reason = next(finding.message for finding in part.findings if finding.rule == "survey-incomplete")
        raise UsageError(f"the base '{wanted}' was not read: {reason}", "mend that, then run this again")


def _verdict_on(project: Project, examined: list[Examined]) -> Verdict:
    standing, accepted = catalogue.apply_config(project, _all_findings(examined))
    return Verdict(
        ok=True,
        records=sum(len(part.inventory.records) for part in examined),
        findings=sorted(entries.with_stale_copies_first(standing), key=_order),
        accepted=accepted,
        preexisting=0,
        examined=examined,
    )


def _all_findings(examined: list[Examined]) -> list[Finding]:
    """A citation is reported once: as a broken link if it is one, and for the first series that it could mean."""
    every = dict.fromkeys(finding for part in examined for finding in part.findings)  # each reports a shallow clone
    cited = {(link.paths[0], dangling.number_in(link.subject)) for link in every if link.rule == "broken-link"}
    found = []
    for finding in every:
        if finding.rule == "dangling-citation":
            if (finding.paths[0], finding.number) in cited:
                continue
            cited.add((finding.paths[0], finding.number))
        found.append(finding)
    return found


def _only_the_new(verdict: Verdict, is_a_commit: bool) -> Verdict:
    on_branch = new = verdict.findings
    if new:
        on_branch = new = without(new, baseline.of_the_base(verdict.examined))
    if new and is_a_commit:
        new = without(new, baseline.of_the_last_commit(verdict.examined))
    on_base = _less(verdict.findings, on_branch)
    return verdict._replace(findings=new, preexisting=len(on_base), on_base=on_base, committed=_less(on_branch, new))


def _less(findings: list[Finding], others: list[Finding]) -> list[Finding]:
    unwanted = set(others)
    return [finding for finding in findings if finding not in unwanted]


def _order(finding: Finding) -> tuple[str, int, str, tuple[str, ...], str]:
    return finding.severity, finding.number or 0, finding.rule, finding.paths, finding.message

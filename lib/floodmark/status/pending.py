"""One project's pending work, computed at read time. Age changes how it is shown, and nothing else."""

from collections.abc import Iterable
from datetime import date
from functools import cache
from typing import NamedTuple

from floodmark.checks import entries
from floodmark.checks.entries import Entry
from floodmark.checks.examination import Examined
from floodmark.checks.findings import Finding
from floodmark.checks.fixes import Blank, Fix, command
from floodmark.checks.run import Verdict, doctor
from floodmark.hermit import asks
from floodmark.lifecycle import seen
from floodmark.numbering.next_number import Outstanding, outstanding
from floodmark.numbering.sources import remote
from floodmark.project import Project
from floodmark.records import lookup, store
from floodmark.records.series import NoSeriesError, Series
from floodmark.status.items import DRAFT, Item, Sorter


class Held(NamedTuple):
    """A number that this tree lacks, and that someone holds now."""

    id: str
    series: Series
    claim: Outstanding


class Jump(NamedTuple):
    """An outlier: a number far above the rest, at which allocate stops."""

    id: str
    series: Series
    number: int
    where: str
    accept: Fix
    """The command that goes on from it."""


class Overview(NamedTuple):
    """Everything that status and the dashboard count, so that they count alike."""

    name: str
    today: date
    verdict: Verdict
    collisions: list[Entry]
    outliers: list[Jump]
    other_errors: list[Entry]
    other_warnings: list[Entry]
    waiting: list[Item]
    woken: list[Item]
    accepted: list[Item]
    """Accepted, and not done yet."""
    elsewhere: list[Held]
    rest: list[Item]

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.verdict.findings if finding.severity == "error"]

    @property
    def is_pending(self) -> bool:
        return bool(self.collisions or self.outliers or self.other_errors or self.waiting or self.woken)

    @property
    def is_incomplete(self) -> bool:
        return any(finding.rule == "survey-incomplete" for finding in self.verdict.findings)


def examine(project: Project, base: str | None = None, *, require_base: bool = False) -> Verdict:
    """The widest look that needs no network. With no series, nothing is examined and the verdict is not ok."""
    try:
        verdict = doctor(project, base=base, all_refs=True, require_base=require_base)
    except NoSeriesError:
        return Verdict(ok=False, records=0, findings=[], accepted=0, preexisting=0, examined=[])
    return verdict._replace(
        examined=[part._replace(survey=remote.with_remotes(part.survey)) for part in verdict.examined]
    )


def gather(project: Project, verdict: Verdict | None = None) -> Overview:
    """This marks nothing as seen."""
    verdict = verdict or examine(project)
    records = [record for part in verdict.examined for record in reversed(part.inventory.records)]
    sorter = Sorter(project, records)
    groups: dict[str, list[Item]] = {"waiting": sorter.asks(), "woken": [], "accepted": [], "rest": []}
    elsewhere, outliers = [], []
    for part in verdict.examined:
        elsewhere += _held_elsewhere(part)
        outliers += _outliers(project, part, is_only_series=len(verdict.examined) == 1)
    for record in records:
        group, item = sorter.place(record)
        groups[group].append(item)
    collisions, errors, warnings = _by_kind(verdict)
    return Overview(
        name=project.main_root.name,
        today=sorter.now.date(),
        verdict=verdict,
        collisions=collisions,
        outliers=outliers,
        other_errors=errors,
        other_warnings=warnings,
        waiting=sorted(groups["waiting"], key=_urgency),
        woken=sorted(groups["woken"], key=_urgency),
        accepted=groups["accepted"],
        elsewhere=elsewhere,
        rest=groups["rest"],
    )


def _by_kind(verdict: Verdict) -> tuple[list[Entry], list[Entry], list[Entry]]:
    """The collisions, the other errors and the other warnings."""
    kinds: dict[str, list[Entry]] = {"collision": [], "error": [], "warning": []}
    for entry in entries.in_groups(verdict.findings):
        kinds["collision" if entry.is_collision else entry.severity].append(entry)
    return kinds["collision"], kinds["error"], kinds["warning"]


def mark_seen(project: Project, typed: Iterable[str]) -> list[str]:
    """Mark records or asks as seen: all of them, or none if one is unknown."""
    ask_ids = {str(ask.get("id")).lower(): str(ask.get("id")) for ask in asks.pending(project)}
    inventories = cache(lambda: store.load_all(project))  # a project with asks alone has none to load
    ids = [ask_ids.get(text.lower()) or lookup.one_record(project, text, inventories()).id for text in typed]
    with project.lock():
        seen.mark(project, ids)
    return ids


def _urgency(item: Item) -> tuple[bool, bool, bool, int]:
    return not item.pinned, item.why == DRAFT, not item.unseen, -(item.age_days or 0)


def _held_elsewhere(part: Examined) -> list[Held]:
    survey = part.survey
    naming = survey.series.naming(survey.tree or survey.history)
    here = survey.sources["tree"].numbers | survey.ignored
    claims = [claim for claim in outstanding(survey, part.branches) if claim.number not in here]
    return [Held(naming.short_id(claim.number), survey.series, claim) for claim in claims]


def _outliers(project: Project, part: Examined, *, is_only_series: bool) -> list[Jump]:
    survey = part.survey
    outliers = survey.outliers()
    if not outliers:
        return []
    naming = survey.series.naming(survey.tree or survey.history)
    scope = () if is_only_series else ("--series", survey.series.name)
    accept = command(project, "allocate", Blank("SLUG"), "--accept-jump", *scope)
    return [Jump(naming.short_id(one.number), survey.series, one.number, one.where, accept) for one in outliers]

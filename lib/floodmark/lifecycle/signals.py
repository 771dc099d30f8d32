"""signal: judging accepted proposals by what the sessions since have cost."""

from datetime import datetime
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from floodmark.errors import RefusalError
from floodmark.hermit import notes
from floodmark.hermit.notes import Note
from floodmark.lifecycle import predicates
from floodmark.lifecycle.decisions import act
from floodmark.lifecycle.patching import find_proposal
from floodmark.project import Project
from floodmark.records import store
from floodmark.records.frontmatter import Header
from floodmark.records.metadata import fields_of
from floodmark.records.snapshots import OnDisk
from floodmark.records.store import Record
from floodmark.support import clock


class Judgement(NamedTuple):
    id: str
    verdict: str
    """MET, UNMET, INSUFFICIENT_DATA, or INVALID if the record does not say what to judge."""
    reason: str
    resolved: bool = False


def evaluate(
    project: Project, record_id: str | None = None, *, resolve: bool = False, dry_run: bool = False
) -> list[Judgement]:
    if record_id:
        records = [find_proposal(project, record_id)]
        if (status := records[0].metadata.status) != "accepted":
            raise RefusalError(f"{records[0].id} is {status or 'unreadable'}, and only accepted proposals are judged")
    else:
        proposals = [found for found in store.load_all(project) if found.series.is_proposal]
        if not proposals:
            raise RefusalError("this project has no proposals, and only proposals have success signals")
        records = [record for found in proposals for record in found.records if record.metadata.status == "accepted"]
    reports = notes.work_reports(project)
    judged = []
    for record in records:
        head = fields_of(OnDisk(project).text(record.path))
        if head.text("success_signal") or record_id:
            judgement = _judge(project, record, head, reports)
            if resolve and judgement.verdict == "MET" and not dry_run:
                act(project, "resolve", record.path, note=f"success signal met: {judgement.reason}")
                judgement = judgement._replace(resolved=True)
            judged.append(judgement)
    return judged


def _judge(project: Project, record: Record, head: Header, reports: list[Note]) -> Judgement:
    accepted = clock.parse(head.text("accepted_date"), project.zone)
    if not head.text("success_signal") or accepted is None:
        return Judgement(record.id, "INVALID", "it needs both a success_signal and an accepted_date")
    try:
        predicate = predicates.parse(head.text("success_signal"))
    except RefusalError as error:
        return Judgement(record.id, "INVALID", error.message)
    since = [
        (when, index, cost)
        for index, report in enumerate(reports)
        if (when := clock.parse(report.text("date"), project.zone))
        and _is_since(when, report.text("date"), accepted)
        and notes.report_id(report) != head.text("accepted_in_session")
        and (cost := _cost(report))
    ]
    costs = [cost for _, _, cost in sorted(since)[: predicate.sessions]]
    if len(costs) < predicate.sessions:
        return Judgement(record.id, "INSUFFICIENT_DATA", f"{len(costs)} of {predicate.sessions} sessions so far")
    average = sum(costs, Decimal()) / len(costs)
    verdict = "MET" if predicate.holds_for(average) else "UNMET"
    return Judgement(record.id, verdict, f"the average was {average:.4f}, against {predicate}")


def _is_since(when: datetime, written: str, accepted: datetime) -> bool:
    """A report with a date and no time counts from the day of acceptance."""
    return when >= accepted or (len(written.strip()) <= 10 and when.date() == accepted.astimezone(when.tzinfo).date())


def _cost(report: Note) -> Decimal | None:
    try:
        cost = Decimal(report.text("cost_usd").strip().removeprefix("$"))
    except InvalidOperation:
        return None
    return cost if cost.is_finite() and 0 < cost < 10**12 else None

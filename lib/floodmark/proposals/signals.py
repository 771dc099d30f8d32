"""signal: judging accepted proposals by what the sessions since have cost."""

from datetime import datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.proposals.decide import Request, decide
from floodmark.proposals.hermit import is_hermitd
from floodmark.proposals.memory import cost_of, report_id, work_reports
from floodmark.proposals.transitions import parse_predicate
from floodmark.records import series, store
from floodmark.records.lookup import find_proposal
from floodmark.records.store import Record
from floodmark.records.trees import OnDisk
from floodmark.support import clock
from floodmark.support.errors import RefusalError


class Judgement(NamedTuple):
    id: str
    verdict: str
    """MET, UNMET, INSUFFICIENT_DATA, or INVALID if the record does not say what to judge."""
    reason: str
    resolved: bool = False


def evaluate(
    project: Project, record_id: str | None = None, *, resolve: bool = False, dry_run: bool = False
) -> list[Judgement]:
    every = [find_proposal(project, record_id)] if record_id else store.all_records(store.load_all(project))
    if not (record_id or any(one.scheme.id_is_stem for one in series.find(project))):
        raise RefusalError("this project has no proposals, and only proposals have success signals")
    records = [one for one in every if one.is_a_proposal and one.status == "accepted"]
    if record_id and not records:
        raise RefusalError(
            f"{every[0].id} is {every[0].status or 'unreadable'}, and only accepted proposals are judged"
        )
    reports = work_reports(project)
    judged = []
    for record in records:
        document = Document(record.path, OnDisk(project).text(record.path))
        if not (document.value("success_signal") or record_id):
            continue
        judgement = _judge(project, record, document, reports)
        if resolve and judgement.verdict == "MET" and not dry_run:
            with project.lock():
                decide(project, record, Request("resolve", f"success signal met: {judgement.reason}"), dry_run=False)
            judgement = judgement._replace(resolved=True)
        judged.append(judgement)
    return judged


def _judge(project: Project, record: Record, document: Document, reports: list[Document]) -> Judgement:
    accepted = clock.parse(document.value("accepted_date"), project.zone)
    if not document.value("success_signal") or accepted is None:
        return Judgement(record.id, "INVALID", "it needs both a success_signal and an accepted_date")
    try:
        predicate = parse_predicate(document.value("success_signal"))
    except RefusalError as error:
        return Judgement(record.id, "INVALID", error.message)
    if is_hermitd(project):
        reason = "hermitd judges it by the costs of its tasks, which floodmark does not read"
        return Judgement(record.id, "INSUFFICIENT_DATA", reason)
    costs = _costs_since(project, reports, accepted, document.value("accepted_in_session"))[: predicate.sessions]
    if len(costs) < predicate.sessions:
        return Judgement(record.id, "INSUFFICIENT_DATA", f"{len(costs)} of {predicate.sessions} sessions so far")
    average = sum(costs, Decimal()) / len(costs)
    verdict = "MET" if predicate.holds_for(average) else "UNMET"
    return Judgement(record.id, verdict, f"the average was {average:.4f}, against {predicate}")


def _costs_since(project: Project, reports: list[Document], accepted: datetime, left_out: str) -> list[Decimal]:
    """Oldest first."""
    dated = []
    for report in reports:
        when = clock.parse(report.value("date"), project.zone)
        cost = cost_of(report)
        # A report with a date and no time counts from the day of acceptance.
        slack = timedelta(days=1, microseconds=-1) if len(report.value("date")) <= len("YYYY-MM-DD") else timedelta()
        if when and cost and report_id(report) != left_out and when + slack >= accepted:
            dated.append((when, cost))
    return [cost for _, cost in sorted(dated, key=lambda pair: pair[0])]

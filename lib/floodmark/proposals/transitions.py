"""What each decision writes in a proposal, and the success signal that an acceptance reads."""

import operator
import re
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from floodmark.markup import statuses
from floodmark.markup.document import Document
from floodmark.markup.frontmatter_editor import Settable
from floodmark.project import Project
from floodmark.proposals.patch import as_note
from floodmark.records.scheme import Transition
from floodmark.records.store import Record
from floodmark.support.errors import RefusalError, UsageError

_METRIC = "avg_session_cost_usd"
_FORM = f"write it as: {_METRIC} OP NUMBER over N sessions"
_OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SHAPE = re.compile(r"(\w+) ?([<>=!]+) ?(\S+) over (\S+) sessions?")

_CLEARED_BY_ANY_CHANGE = ("deferred_until", "dismissed_date", "resolved_date")
_DAYS_IN = {"d": 1, "w": 7}


class Predicate(NamedTuple):
    comparison: str
    threshold: Decimal
    sessions: int

    def __str__(self) -> str:
        return f"{_METRIC} {self.comparison} {self.threshold:f} over {self.sessions} sessions"

    def holds_for(self, average: Decimal) -> bool:
        return bool(_OPERATORS[self.comparison](average, self.threshold))


def parse_predicate(text: str) -> Predicate:
    match = _SHAPE.fullmatch(" ".join(text.split()))
    if match is None:
        raise RefusalError(f"'{text}' is not a predicate", _FORM)
    metric, comparison, threshold, sessions = match.groups()
    if metric != _METRIC:
        raise RefusalError(f"the only metric is {_METRIC}, not '{metric}'", _FORM)
    if comparison not in _OPERATORS:
        raise RefusalError(f"'{comparison}' is not one of the operators {' '.join(_OPERATORS)}", _FORM)
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", threshold[:99]) or len(threshold) > 99 or not Decimal(threshold):
        raise RefusalError(f"the threshold must be a positive number, not '{threshold}'", _FORM)
    if not re.fullmatch(r"[0-9]{1,9}", sessions) or not int(sessions):
        raise RefusalError(f"the count of sessions must be a positive whole number, not '{sessions}'", _FORM)
    return Predicate(comparison, Decimal(threshold), int(sessions))


def check(record: Record, transition: Transition, force: bool) -> None:
    status = record.status
    if status == transition.status or force:
        return
    if status in statuses.CLOSED:
        raise RefusalError(f"{record.id} is already {status}", "reopen it with --force")
    if transition.status == "proposed" and statuses.meaning(status) != "draft":
        message = f"{record.id} is {status or 'without a status'}, not a draft"
        raise RefusalError(message, "propose it again with --force")


def changes(record: Record, document: Document, transition: Transition, stamp: str) -> dict[str, Settable]:
    """On a repeat, only what a killed or older run left unset."""
    found: dict[str, Settable] = {}
    if record.status == transition.status:
        dates = [key for key in transition.dates if not document.value(key)]
    else:
        dates = list(transition.dates)
        found["status"] = transition.status
        found |= {key: None for key in _CLEARED_BY_ANY_CHANGE if document.value(key)}
    found |= dict.fromkeys(dates, stamp)
    if transition.is_response and not record.metadata.responded:
        found["responded"] = True
    return found


def entry(record: Record, text: str, transition: Transition, stamp: str, note: str) -> str:
    """The line for Operator Decision; nothing if there is none to write, or this very one is there already."""
    word = transition.status.capitalize()
    reason = note.strip() and re.sub(r"\A( Reason:) \n", r"\1\n", f" Reason: {as_note(note)}")
    # All of the reason: up to the next entry, the next heading or the end.
    whole = reason and re.escape(reason.rstrip()) + r"\s*(?:\n[A-Z][a-z]+ on [0-9]{4}-|\n##? |\Z)"
    is_noted = record.status == transition.status and re.search(rf"(?m)^{word} on \S+\.{whole}", text)
    return f"{word} on {stamp}.{reason}" if (reason or transition.always_noted) and not is_noted else ""


def success_signal(project: Project, record: Record, document: Document) -> str | None:
    """The predicate in the Success Signal section. A bad one only warns."""
    lines = [line.strip().strip("-*+` ") for line in document.section("success signal").split("\n")]
    written = [line for line in lines if line and line != "text"]
    if not written:
        return None
    likeliest = next((line for line in written if line.startswith("avg_")), written[0])
    try:
        return str(parse_predicate(likeliest))
    except RefusalError as error:
        project.note(f"the success signal of {record.id} is ignored: {error.message}")
        return None


def wake_date(project: Project, until: str) -> str:
    today = project.now().date()
    day = _day(until, today)
    most = project.config.max_sleep_days
    if not 0 < (day - today).days <= most:
        message = f"--until must be after today, and at most {most} days ahead"
        raise RefusalError(message, "max_sleep_days sets that limit")
    return day.isoformat()


def _day(until: str, today: date) -> date:
    if span := re.fullmatch(r"([0-9]{1,5})([dw])", until.strip().lower()):
        return today + timedelta(days=int(span[1]) * _DAYS_IN[span[2]])
    try:
        return date.fromisoformat(until.strip())
    except ValueError as error:
        message = f"--until takes a date such as {today + timedelta(7)}, or a span such as 7d, not '{until}'"
        raise UsageError(message) from error

"""One project's pending work, computed at read time. Age changes how it is shown, and nothing else."""

from collections.abc import Iterable
from datetime import date, datetime
from functools import cache
from typing import NamedTuple

from floodmark.checks.findings import Finding, command
from floodmark.checks.run import Examined, Verdict, doctor
from floodmark.errors import FloodmarkError, describe
from floodmark.hermit import asks
from floodmark.hermit.ask_queue import Ask
from floodmark.hermit.paths import ASKS
from floodmark.lifecycle import seen
from floodmark.lifecycle.listing import days_since, last_touched
from floodmark.numbering.next_number import Outstanding, outstanding
from floodmark.project import Project
from floodmark.records import lookup, store
from floodmark.records.series import NoSeriesError
from floodmark.records.store import Record
from floodmark.support import clock

_DRAFT = "still a draft"
_WAITING = {"proposed": "proposed, and not decided", "drafting": _DRAFT, "draft": _DRAFT}


class Item(NamedTuple):
    """A record or an ask."""

    id: str
    title: str
    status: str
    age_days: int | None
    why: str = ""
    command: str = ""
    path: str = ""
    unseen: bool = False
    stale: bool = False
    pinned: bool = False


class Held(NamedTuple):
    id: str
    series: str
    claim: Outstanding


class Overview(NamedTuple):
    name: str
    today: date
    verdict: Verdict
    waiting: list[Item]
    woken: list[Item]
    elsewhere: list[Held]
    rest: list[Item]

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.verdict.findings if finding.severity == "error"]

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.verdict.findings if finding.severity == "warning"]

    @property
    def is_pending(self) -> bool:
        return bool(self.errors or self.waiting or self.woken)


def gather(project: Project, verdict: Verdict | None = None) -> Overview:
    """This marks nothing as seen."""
    try:
        verdict = verdict or doctor(project)
    except NoSeriesError:
        verdict = Verdict(True, 0, [], 0, 0, [])
    now, marks = project.now(), seen.load(project)
    waiting, woken, rest, elsewhere = _asks(project, now, marks), [], [], []
    for part in verdict.examined:
        elsewhere += _held_elsewhere(part)
        for record in reversed(part.inventory.records):
            wakes = _wake_time(project, record)
            if wakes and wakes <= now:
                woken.append(_woken_item(project, record, now, wakes, marks))
            elif record.metadata.status in _WAITING:
                waiting.append(_waiting_item(project, record, now, marks))
            else:
                rest.append(_item(project, record, now, f"asleep until {wakes.date()}" if wakes else ""))
    return Overview(
        name=project.main_root.name,
        today=now.date(),
        verdict=verdict,
        waiting=sorted(waiting, key=_urgency),
        woken=sorted(woken, key=_urgency),
        elsewhere=elsewhere,
        rest=rest,
    )


def mark_seen(project: Project, typed: Iterable[str]) -> list[str]:
    """Mark records or asks as seen: all of them, or none if one is unknown."""
    ask_ids = {str(ask.get("id")).lower(): str(ask.get("id")) for ask in asks.pending(project)}
    inventories = cache(lambda: store.load_all(project))  # a project with asks alone has none to load
    ids = [ask_ids.get(text.lower()) or lookup.one_record(project, text, inventories()).id for text in typed]
    seen.mark(project, ids)
    return ids


def _urgency(item: Item) -> tuple[bool, bool, bool, int]:
    return not item.pinned, item.why == _DRAFT, not item.unseen, -(item.age_days or 0)


def _held_elsewhere(part: Examined) -> list[Held]:
    survey = part.survey
    naming = survey.series.naming(survey.tree or survey.history)
    here = survey.sources["tree"].numbers | survey.ignored
    claims = [claim for claim in outstanding(survey, part.branches) if claim.number not in here]
    return [Held(naming.short_id(claim.number), survey.series.name, claim) for claim in claims]


def _wake_time(project: Project, record: Record) -> datetime | None:
    if record.metadata.status != "deferred":
        return None
    return clock.parse(record.metadata.deferred_until, project.zone)


def _item(project: Project, record: Record, now: datetime, why: str) -> Item:
    age = days_since(clock.parse(record.metadata.created, project.zone), now)
    return Item(record.id, record.title, record.metadata.status or "unknown", age, why, path=record.path)


def _waiting_item(project: Project, record: Record, now: datetime, marks: dict[str, str]) -> Item:
    status = record.metadata.status
    item = _pending_item(project, record, now, _WAITING[status], last_touched(project, record) or now)
    is_seen = clock.parse(marks.get(record.id)) or record.metadata.responded
    action = "accept" if status == "proposed" else "propose"
    return item._replace(command=_command(project, record, action), unseen=not is_seen)


def _woken_item(project: Project, record: Record, now: datetime, woke: datetime, marks: dict[str, str]) -> Item:
    touched = max(last_touched(project, record) or woke, woke)
    item = _pending_item(project, record, now, f"deferred until {woke.date()}, which has come", touched)
    marked = clock.parse(marks.get(record.id))
    return item._replace(command=_command(project, record, "accept"), unseen=not (marked and marked >= woke))


def _pending_item(project: Project, record: Record, now: datetime, why: str, touched: datetime) -> Item:
    item = _item(project, record, now, why)
    if item.age_days is None:
        item = item._replace(age_days=days_since(touched, now))
    pinned = "pinned" in (tag.lower() for tag in record.metadata.tags)
    return item._replace(pinned=pinned, stale=not pinned and _is_stale(project, touched, now))


def _command(project: Project, record: Record, action: str) -> str:
    if action not in record.series.scheme.transitions:
        return ""
    return command(project, "act", action, record.id)


def _is_stale(project: Project, touched: datetime | None, now: datetime) -> bool:
    return (days_since(touched, now) or 0) >= project.config.stale_days


def _asks(project: Project, now: datetime, marks: dict[str, str]) -> list[Item]:
    try:
        pending = asks.pending(project)
    except (FloodmarkError, OSError) as error:
        return [Item(ASKS, describe(error), "unreadable", None, "the asks in it cannot be shown", unseen=True)]
    return [_ask_item(project, ask, now, marks) for ask in pending]


def _ask_item(project: Project, ask: Ask, now: datetime, marks: dict[str, str]) -> Item:
    ask_id = str(ask.get("id"))
    asked = clock.parse(ask.get("ts"))
    why = "a question with no answer yet"
    if options := asks.options_of(ask):
        why += f" ({' / '.join(options)})"
    return Item(
        id=ask_id,
        title=str(ask.get("question")),
        status="ask",
        age_days=days_since(asked, now),
        why=why,
        command=command(project, "ask", "answer", ask_id, "ANSWER"),
        unseen=ask_id not in marks,
        stale=_is_stale(project, asked, now),
    )

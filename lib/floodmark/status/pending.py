"""One project's pending work, computed at read time. Age changes how it is shown, and nothing else."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import NamedTuple

from floodmark.checks.findings import Finding, command
from floodmark.checks.run import Verdict, doctor
from floodmark.errors import FloodmarkError, describe
from floodmark.hermit import asks
from floodmark.lifecycle import seen
from floodmark.lifecycle.listing import days_since, last_touched
from floodmark.numbering.next_number import Outstanding, outstanding
from floodmark.project import Project
from floodmark.records import lookup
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
    overview = Overview(project.main_root.name, now.date(), verdict, _asks(project, now, marks), [], [], [])
    for part in verdict.examined:
        for record in reversed(part.inventory.records):
            _place(project, overview, record, now, marks)
        survey = part.survey
        naming = survey.series.naming(survey.tree or survey.history)
        here = survey.sources["tree"].numbers | survey.ignored
        held = outstanding(survey, part.branches)
        overview.elsewhere.extend(
            Held(naming.short_id(h.number), survey.series.name, h) for h in held if h.number not in here
        )
    for items in (overview.waiting, overview.woken):
        items.sort(key=lambda item: (not item.pinned, item.why == _DRAFT, not item.unseen, -(item.age_days or 0)))
    return overview


def mark_seen(project: Project, typed: Iterable[str]) -> list[str]:
    """Mark records or asks as seen: all of them, or none if one is unknown."""
    waiting = {str(ask.get("id")).lower(): str(ask.get("id")) for ask in asks.pending(project)}
    ids = [waiting.get(text.lower()) or lookup.one_record(project, text).id for text in typed]
    seen.mark(project, ids)
    return ids


def _place(project: Project, overview: Overview, record: Record, now: datetime, marks: dict[str, str]) -> None:
    metadata = record.metadata
    created = clock.parse(metadata.created, project.zone)
    item = Item(record.id, record.title, metadata.status or "unknown", days_since(created, now), path=record.path)
    wakes = clock.parse(metadata.deferred_until, project.zone) if metadata.status == "deferred" else None
    woke = wakes if wakes and wakes <= now else None
    if not (woke or metadata.status in _WAITING):
        overview.rest.append(item._replace(why=f"asleep until {wakes.date()}" if wakes else ""))
        return
    touched = max(filter(None, (last_touched(project, record), woke)), default=now)
    marked = clock.parse(marks.get(record.id))
    pinned = "pinned" in (tag.lower() for tag in metadata.tags)
    action = "propose" if metadata.status != "proposed" and not woke else "accept"
    item = item._replace(
        age_days=days_since(created or touched, now),
        why=f"deferred until {woke.date()}, which has come" if woke else _WAITING[metadata.status],
        command=command(project, "act", action, record.id) if record.series.is_proposal else "",
        unseen=not (marked and marked >= woke) if woke else not (marked or metadata.responded),
        stale=not pinned and _is_stale(project, touched, now),
        pinned=pinned,
    )
    (overview.woken if woke else overview.waiting).append(item)


def _is_stale(project: Project, touched: datetime | None, now: datetime) -> bool:
    return (days_since(touched, now) or 0) >= project.config.stale_days


def _asks(project: Project, now: datetime, marks: dict[str, str]) -> list[Item]:
    try:
        pending = asks.pending(project)
    except (FloodmarkError, OSError) as error:
        return [Item(asks.FILENAME, describe(error), "unreadable", None, "the asks in it cannot be shown", unseen=True)]
    items = []
    for ask in pending:
        ask_id, asked, options = str(ask.get("id")), clock.parse(ask.get("ts")), asks.options_of(ask)
        why = "a question with no answer yet" + (f" ({' / '.join(options)})" if options else "")
        answer = command(project, "ask", "answer", ask_id, "ANSWER")
        item = Item(ask_id, str(ask.get("question")), "ask", days_since(asked, now), why, answer)
        items.append(item._replace(unseen=ask_id not in marks, stale=_is_stale(project, asked, now)))
    return items

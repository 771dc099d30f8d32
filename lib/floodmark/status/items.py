"""One record or ask as the overview shows it: why it waits, how old it is, and what can be done about it."""

from collections import Counter
from datetime import datetime
from typing import NamedTuple

from floodmark.checks.fixes import Blank, Fix, command
from floodmark.errors import FloodmarkError, describe
from floodmark.hermit import asks
from floodmark.hermit.ask_queue import Ask
from floodmark.hermit.paths import ASKS
from floodmark.lifecycle import seen
from floodmark.lifecycle.listing import days_since, last_touched
from floodmark.markup import statuses
from floodmark.project import Project
from floodmark.records.store import Record
from floodmark.records.walking import ARCHIVES
from floodmark.support import clock

NO_STATUS = "no status"
DRAFT = "still a draft"
_DECISIONS = ("accept", "defer", "dismiss", "reject")


class Item(NamedTuple):
    id: str
    title: str
    status: str
    age_days: int | None
    """None for a record with no date. Its file's time would only say when it was checked out."""
    why: str = ""
    actions: tuple[Fix, ...] = ()
    """The words of each are its label."""
    record: Record | None = None
    """None for an ask."""
    unseen: bool = False
    stale: bool = False
    pinned: bool = False

    command: Fix = Fix()
    """The one command to offer where there is room for no more."""

    @property
    def path(self) -> str:
        return self.record.path if self.record else ""


class Sorter:
    """Makes the items of one project, as of one moment."""

    def __init__(self, project: Project, records: list[Record]) -> None:
        self._project = project
        self.now = project.now()
        self._seen = seen.load(project)
        self._times_used = Counter(record.id for record in records)

    def place(self, record: Record) -> tuple[str, Item]:
        """The record's group (waiting, woken, accepted or rest), and its item."""
        status = record.metadata.status
        if _is_archived(record):
            return "rest", self._item(record, "archived")
        if statuses.meaning(status) in statuses.WAITING:
            return "waiting", self._waiting(record)
        if status == "accepted" and "resolve" in record.series.scheme.transitions:
            return "accepted", self._item(record, "", "resolve")
        wakes = clock.parse(record.metadata.deferred_until, self._project.zone) if status == "deferred" else None
        if wakes is None:
            return "rest", self._item(record, "")
        if wakes <= self.now:
            return "woken", self._woken(record, wakes)
        return "rest", self._item(record, f"asleep until {wakes.date()}")

    def asks(self) -> list[Item]:
        try:
            pending = asks.pending(self._project)
        except (FloodmarkError, OSError) as error:
            return [
                Item(
                    ASKS,
                    self._project.portable(describe(error)),
                    "unreadable",
                    None,
                    "the asks in it cannot be shown",
                    unseen=True,
                )
            ]
        return [self._ask(ask) for ask in pending]

    def _item(self, record: Record, why: str, *wanted: str) -> Item:
        """Of the wanted actions, it offers those that the record's scheme has."""
        age = days_since(clock.parse(record.metadata.created, self._project.zone), self.now)
        known, name = record.series.scheme.transitions, self._sure_name(record)
        actions = [command(self._project, "act", action, name, words=action) for action in wanted if action in known]
        status = record.metadata.status or NO_STATUS
        first = actions[0] if actions else Fix()
        return Item(record.id, record.title, status, age, why, tuple(actions), record, command=first)

    def _sure_name(self, record: Record) -> str:
        """What resolves to this record alone. Two series may have one id, and a short id also names its twin."""
        if self._times_used[record.id] > 1 or not record.name.tail:
            return record.path
        return record.id

    def _waiting(self, record: Record) -> Item:
        why = DRAFT if statuses.meaning(record.metadata.status) == "draft" else "proposed, and not decided"
        wanted = ("propose", *_DECISIONS) if why == DRAFT else _DECISIONS
        is_seen = record.metadata.responded or clock.parse(self._seen.get(record.id))
        touched = last_touched(self._project, record)
        return self._marked(self._item(record, why, *wanted), record, touched, unseen=not is_seen)

    def _woken(self, record: Record, woke: datetime) -> Item:
        item = self._item(record, f"deferred until {woke.date()}, which has come", *_DECISIONS)
        marked = clock.parse(self._seen.get(record.id))
        touched = max(last_touched(self._project, record) or woke, woke)
        return self._marked(item, record, touched, unseen=not (marked and marked >= woke))

    def _marked(self, item: Item, record: Record, touched: datetime | None, *, unseen: bool) -> Item:
        pinned = "pinned" in (tag.lower() for tag in record.metadata.tags)
        return item._replace(unseen=unseen, pinned=pinned, stale=not pinned and self._is_stale(touched))

    def _is_stale(self, touched: datetime | None) -> bool:
        return (days_since(touched, self.now) or 0) >= self._project.config.stale_days

    def _ask(self, ask: Ask) -> Item:
        ask_id = str(ask.get("id"))
        asked = clock.parse(ask.get("ts"))
        why = "a question with no answer yet"
        any_answer = command(self._project, "ask", "answer", ask_id, Blank("ANSWER"), words="answer")
        actions = [any_answer]
        if options := asks.options_of(ask):
            why += f" ({' / '.join(options)})"
            actions = [command(self._project, "ask", "answer", ask_id, one, words="answer") for one in options]
        return Item(
            id=ask_id,
            title=str(ask.get("question")),
            status="ask",
            age_days=days_since(asked, self.now),
            why=why,
            actions=tuple(actions),
            command=any_answer,
            unseen=ask_id not in self._seen,
            stale=self._is_stale(asked),
        )


def _is_archived(record: Record) -> bool:
    """Whatever its status says, someone has put it away."""
    folders = record.path.removeprefix(record.series.folder).split("/")[:-1]
    return not set(folders).isdisjoint(ARCHIVES)

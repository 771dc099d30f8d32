"""status: one project's pending work, computed at read time. Age changes how it is shown, and nothing else."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from functools import cache, partial
from typing import NamedTuple

from floodmark.checks.fix_commands import renumber_fix
from floodmark.checks.fixes import Blank, Fix, command
from floodmark.checks.groups import FindingGroup, in_groups
from floodmark.checks.run import Examined, Verdict, doctor
from floodmark.commands.next_number import Outstanding, outstanding
from floodmark.numbering.ages import Ages
from floodmark.numbering.remote_claims import with_remotes
from floodmark.project import Project
from floodmark.proposals import asks
from floodmark.proposals.asks import Ask
from floodmark.proposals.hermit import ASKS
from floodmark.records import lookup, seen, store
from floodmark.records.lookup import Successions
from floodmark.records.names import filename_of
from floodmark.records.series import NoSeriesError
from floodmark.records.series.definition import Series
from floodmark.records.store import Inventory, Record
from floodmark.records.trees import ARCHIVES
from floodmark.support import clock
from floodmark.support.errors import FloodmarkError, describe
from floodmark.support.tally import grouped

NO_STATUS = "no status"
DRAFT = "still a draft"
_DECISIONS = ("accept", "defer", "dismiss", "reject")


class Item(NamedTuple):
    id: str
    title: str
    status: str
    age_days: int | None
    """None for a record with no date and no commit."""
    why: str = ""
    actions: Sequence[Fix] = ()
    """The words of each are its label."""
    record: Record | None = None
    """None for an ask."""
    series: str = ""
    """Its name, where there are several."""
    relations: str = ""
    command: Fix = Fix()
    """The one command to offer where there is room for no more."""
    unseen: bool = False
    stale: bool = False
    pinned: bool = False

    @property
    def path(self) -> str:
        return self.record.path if self.record else ""


class Sorter:
    """Makes the items of one project, as of one moment."""

    def __init__(self, project: Project, inventories: list[Inventory]) -> None:
        self._project = project
        self._ages = Ages(project)
        self.now = self._ages.now
        self._seen = seen.load(project)
        self._times_used = Counter(record.id for record in store.all_records(inventories))
        self._successions = Successions(inventories)
        self._has_several = len(inventories) > 1

    def place(self, record: Record) -> tuple[str, Item]:
        """The record's group (waiting, woken, accepted or rest), and its item."""
        status = record.meaning
        folders = record.path.removeprefix(record.series.folder).split("/")
        if not set(folders[:-1]).isdisjoint(ARCHIVES):  # whatever its status says, someone has put it away
            return "rest", self._item(record, "archived")
        if status == "draft":
            return "waiting", self._to_decide(self._item(record, DRAFT, "propose", *_DECISIONS), record)
        if status == "proposed":
            return "waiting", self._to_decide(self._item(record, "proposed, and not decided", *_DECISIONS), record)
        if record.status == "accepted" and "resolve" in record.series.scheme.transitions:
            return "accepted", self._item(record, "", "resolve")
        wakes = clock.parse(record.metadata.deferred_until, self._project.zone) if status == "deferred" else None
        if wakes and wakes <= self.now:
            item = self._item(record, f"deferred until {wakes.date()}, which has come", *_DECISIONS)
            return "woken", self._to_decide(item, record, wakes)
        return "rest", self._item(record, f"asleep until {wakes.date()}" if wakes else "")

    def _to_decide(self, item: Item, record: Record, woke: datetime | None = None) -> Item:
        """What was seen or edited before it woke does not count."""
        marked = clock.parse(self._seen.get(seen.key_of(record)) or self._seen.get(record.id))
        is_seen = marked and marked >= woke if woke else marked or record.metadata.responded
        touched = max(filter(None, (self._ages.last_edited(record), woke)), default=None)
        pinned = "pinned" in map(str.lower, record.metadata.tags)
        return item._replace(unseen=not is_seen, pinned=pinned, stale=not pinned and self._is_stale(touched))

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
        """A record's item, with those of the wanted actions that its scheme has."""
        # Two series may have one id, and a short id also names its twin.
        is_sure = self._times_used[record.id] == 1 and record.name.tail and not self._project.only_series
        known, name = record.series.scheme.transitions, record.id if is_sure else record.path
        actions = [command(self._project, "act", action, name, words=action) for action in wanted if action in known]
        related = [f"supersedes {old.id}" for old in self._successions.supersedes(record)]
        related += [f"superseded by {new.id}" for new in self._successions.superseded_by(record)]
        status, series = record.status or NO_STATUS, record.series.name * self._has_several
        return Item(
            record.id,
            record.title,
            status,
            self._ages.of(record),
            why,
            actions,
            record,
            series,
            ", ".join(related),
            next(iter(actions), Fix()),
        )

    def _is_stale(self, touched: datetime | None) -> bool:
        return (self._ages.days_since(touched) or 0) >= self._project.config.stale_days

    def _ask(self, ask: Ask) -> Item:
        ask_id = str(ask.get("id"))
        asked = clock.parse(ask.get("ts"))
        options = asks.options_of(ask)
        answer = partial(command, self._project, "ask", "answer", ask_id, words="answer")
        actions = [answer(*["--"] * one.startswith("-"), one) for one in options] or [answer(Blank("ANSWER"))]
        why = f"a question with no answer yet ({' / '.join(options)})".removesuffix(" ()")
        item = Item(ask_id, str(ask.get("question")), "ask", self._ages.days_since(asked), why, actions)
        return item._replace(
            command=answer(Blank("ANSWER")), unseen=ask_id not in self._seen, stale=self._is_stale(asked)
        )


class Held(NamedTuple):
    """A number that this tree lacks, and that someone holds now."""

    id: str
    """With its series' name, where there are several."""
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
    checkout: str
    """The folder and the branch in which its commands are to be run."""
    today: date
    verdict: Verdict
    collisions: list[FindingGroup]
    dormant: list[FindingGroup]
    """The collisions with no two live records. They come after live work."""
    outliers: list[Jump]
    other_errors: list[FindingGroup]
    other_warnings: list[FindingGroup]
    waiting: list[Item]
    woken: list[Item]
    accepted: list[Item]
    """Accepted, and not done yet."""
    elsewhere: list[Held]
    rest: list[Item]

    @property
    def is_pending(self) -> bool:
        return bool(self.collisions or self.outliers or self.other_errors or self.waiting or self.woken)

    @property
    def is_incomplete(self) -> bool:
        return any(finding.rule == "survey-incomplete" for finding in self.verdict.findings)


def examine_widely(project: Project, base: str | None = None, *, require_base: bool = False) -> Verdict:
    """The widest look that needs no network. With no series, nothing is examined and the verdict is not ok."""
    try:
        verdict = doctor(project, base=base, all_refs=True, require_base=require_base)
    except NoSeriesError:
        return Verdict(ok=False, findings=[], examined=[])
    return verdict._replace(examined=[part._replace(survey=with_remotes(part.survey)) for part in verdict.examined])


def overview_of(project: Project, verdict: Verdict | None = None) -> Overview:
    """This marks nothing as seen."""
    verdict = verdict or examine_widely(project)
    parts = verdict.examined
    sorter = Sorter(project, [part.inventory for part in parts])
    groups: dict[str, list[Item]] = {"waiting": sorter.asks(), "woken": [], "accepted": [], "rest": []}
    elsewhere, outliers = [], []
    for part in parts:
        survey, name = part.survey, part.survey.series.name * (len(parts) > 1)
        here = survey.numbers_here | survey.ignored
        short_id = survey.naming.short_id
        for claim in outstanding(survey, part.branches):
            if claim.number not in here:
                elsewhere.append(Held(f"{name} {short_id(claim.number)}".lstrip(), survey.series, claim))
        for number, where in survey.outliers():
            accept = command(project, "allocate", Blank("SLUG"), "--accept-jump", *["--series", name] * bool(name))
            outliers.append(Jump(f"{name} {short_id(number)}".lstrip(), survey.series, number, where, accept))
        for record in reversed(part.inventory.records):
            group, item = sorter.place(record)
            groups[group].append(item)
    kinds = grouped(in_groups(verdict.findings), _kind_of)
    branch = parts[0].branches if parts else None
    return Overview(
        name=project.main_root.name,
        checkout=f"{project.root.name}/, on {branch.here}" if branch else f"{project.root.name}/",
        today=sorter.now.date(),
        verdict=verdict,
        collisions=[_with_every_fix(project, parts, one) for one in kinds.get("collision", ())],
        dormant=[_with_every_fix(project, parts, one) for one in kinds.get("dormant", ())],
        outliers=outliers,
        other_errors=kinds.get("error", []),
        other_warnings=kinds.get("warning", []),
        waiting=sorted(groups["waiting"], key=_urgency),
        woken=sorted(groups["woken"], key=_urgency),
        accepted=groups["accepted"],
        elsewhere=elsewhere,
        rest=groups["rest"],
    )


def _kind_of(entry: FindingGroup) -> str:
    if not entry.is_collision:
        return entry.severity
    is_dormant = entry.severity == "warning" and sum(not one.idle for one in entry.holders) < min(2, len(entry.holders))
    return "dormant" if is_dormant else "collision"


def _with_every_fix(project: Project, parts: list[Examined], collision: FindingGroup) -> FindingGroup:
    """And with its series. A finding's own fix moves only one record."""
    part = next((one for one in parts if one.survey.series.members(collision.findings[0].paths)), parts[0])
    movers = [holder for holder in collision.holders if holder.moves and not holder.idle]
    fixes = [
        renumber_fix(part.branches, [one]) if part.branches else command(project, "renumber", one.path)
        for one in movers
    ]
    series = part.survey.series.name * (len(parts) > 1)
    return collision._replace(series=series, fixes=fixes if len(fixes) > 1 else [collision.fix])


def mark_seen(project: Project, typed: Iterable[str]) -> list[str]:
    """Mark records or asks as seen: all of them, or none if one is unknown."""
    ask_ids = {str(ask.get("id")).lower(): str(ask.get("id")) for ask in asks.pending(project)}
    inventories = cache(lambda: store.load_all(project))  # a project with asks alone has none to load
    ids = [ask_ids.get(text.lower()) or seen.key_of(lookup.one_record(project, text, inventories())) for text in typed]
    with project.lock():
        seen.mark(project, ids)
    return list(map(filename_of, ids))


def _urgency(item: Item) -> tuple[bool, bool, bool, int]:
    return not item.pinned, item.why == DRAFT, not item.unseen, -(item.age_days or 0)

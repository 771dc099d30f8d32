"""What a rule is given, and what it yields. A new rule is a function, and a row in the `RULES` of its module."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from floodmark.checks.fixes import Fix
from floodmark.config import Acceptance
from floodmark.markup.document import Document
from floodmark.numbering.collisions import CollisionFinder
from floodmark.numbering.survey import Survey
from floodmark.records import layouts
from floodmark.records.lookup import Successions
from floodmark.records.series.definition import Series
from floodmark.records.store import Inventory, Record
from floodmark.records.trees import OnDisk
from floodmark.support.errors import RefusalError
from floodmark.support.tally import grouped

if TYPE_CHECKING:
    from floodmark.citations.texts import CitedNumbers

Severity = Literal["error", "warning"]

Repair = Callable[[Document], Document]


class Holder(NamedTuple):
    """One of the records in a collision."""

    path: str
    refs: tuple[str, ...]
    """The branches that have it, by short name, the current one first. For a record on the base, only the base."""
    is_here: bool
    moves: bool
    """It is to be renumbered."""
    idle: str = ""
    """Why its refs will probably never be merged. Empty if they may be."""


class Finding(NamedTuple):
    rule: str
    severity: Severity
    number: int | None
    paths: tuple[str, ...]
    message: str
    remedy: Fix
    refs: tuple[str, ...] = ()
    subject: str = ""
    """What tells this fault from another of the same rule in the same files: the id, the field, the link."""
    holders: tuple[Holder, ...] = ()
    """For a collision, its records. The one that keeps the number is first."""
    line: int | None = None
    """Where the fault is in the first of `paths`, counted from 1."""
    repair: Callable[[Document], Document] | None = None
    """What `doctor --fix` would do to the first of `paths`."""

    @property
    def fix(self) -> str:
        return str(self.remedy)

    @property
    def fixable(self) -> bool:
        return self.repair is not None

    def is_within(self, old: "Finding") -> bool:
        """Whether this is the old fault, or what is left of it, however its files have been moved or renamed."""
        if (self.rule, self.number, self.subject) != (old.rule, old.number, old.subject):
            return False
        mine, theirs = ({_kept_name(path) for path in finding.paths} for finding in (self, old))
        return len(self.paths) <= len(old.paths) and mine <= theirs


def _kept_name(path: str) -> object:
    name = layouts.name_of(path)
    return name.key if name else layouts.identity(path)


def accepts(acceptance: Acceptance, finding: Finding) -> bool:
    """With paths, a third record at an accepted number is a new finding."""
    return (
        acceptance.rule == finding.rule
        and acceptance.number in (-1, finding.number)
        and acceptance.about in ("", finding.subject)
        and (not acceptance.paths or set() < set(finding.paths) <= set(acceptance.paths))
    )


class Context:
    """One series in one tree, and what surrounds it."""

    def __init__(
        self,
        inventory: Inventory,
        survey: Survey,
        every_series: list[Series],
        finder: CollisionFinder | None = None,
        *,
        texts: Mapping[str, str] = {},
        unsearched: Mapping[str, str] = {},
        all_refs: bool = False,
        drift_since: str | None = None,
        failure: str = "",
        is_shown: bool = True,
    ) -> None:
        self.project, self.inventory, self.survey, self.every_series = survey.project, inventory, survey, every_series
        self.collision_finder = finder
        """None without git, or when git failed. `failure` then says why."""
        self.branches = finder.branches if finder else None
        self.texts = texts
        """The files to search for citations, if that was asked for."""
        self.unsearched = unsearched
        """Those that could not be, and why."""
        self.drift_since = drift_since
        """Since which commit to look for paths that have gone. Empty for all of history, and None for not at all."""
        self.all_refs, self.failure = all_refs, failure
        self._is_shown = is_shown

    @cached_property
    def readable(self) -> list[Record]:
        return [record for record in self.inventory.records if record.metadata.fault != "unreadable"]

    @cached_property
    def successions(self) -> Successions:
        return Successions([self.inventory])

    @cached_property
    def citations(self) -> "dict[str, CitedNumbers]":
        """What each of `texts` surely cites."""
        if not self.texts:
            return {}
        from floodmark.citations.texts import sure_citations

        return sure_citations(self.survey, self.inventory, self.texts)

    def document(self, path: str) -> Document:
        """In which to find a finding's line. That is for an editor, so it is the disk's even when the index is judged.

        It is empty when the findings are only to be matched with others.
        """
        return Document(path, self._disk.text(path) if self._is_shown else "")

    def if_it_works(self, path: str, repair: Repair) -> Repair | None:
        """The repair, if a command could make it. Nothing speaks against it in a file that is yet to be written."""
        from floodmark.edits import plan_edit

        try:
            if self.document(path).text:
                plan_edit(self.project, path, repair)
        except RefusalError:
            return None
        return repair

    @cached_property
    def _disk(self) -> OnDisk:
        return OnDisk(self.project)


class Rule(NamedTuple):
    name: str
    severity: Severity
    """The usual one. A check may change it for one finding."""
    summary: str
    check: Callable[["Rule", Context], Iterable[Finding]]
    """It is given this row, to make its findings with."""
    decides: bool = True
    """False if it rests on what only this machine knows. It then fails no run, so that CI gives the same verdict."""

    def finding(
        self, number: int | None, paths: Iterable[str], message: str, fix: Fix | str, subject: str = "", **more: Any
    ) -> Finding:
        remedy = Fix(fix) if isinstance(fix, str) else fix
        return Finding(self.name, self.severity, number, tuple(paths), message, remedy, subject=subject, **more)

    def about(self, record: Record, message: str, fix: Fix | str, subject: str = "", **more: Any) -> Finding:
        return self.finding(record.number, [record.path], message, fix, subject, **more)


def new_and_old(findings: list[Finding], earlier: list[Finding]) -> tuple[list[Finding], list[Finding]]:
    """The findings that are new, and those that are one of the earlier ones."""
    known = grouped(earlier, lambda finding: (finding.number, finding.subject))
    by_age = grouped(findings, lambda one: any(map(one.is_within, known.get((one.number, one.subject), ()))))
    return by_age.get(False, []), by_age.get(True, [])

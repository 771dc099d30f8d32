"""What a rule is, and what it is given. A new one is a function, and a row in the `RULES` of its module."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from floodmark.changes.changeset import plan_edit
from floodmark.checks.findings import Finding, Severity
from floodmark.checks.fixes import Fix
from floodmark.errors import RefusalError
from floodmark.markup.document import Document
from floodmark.numbering.collisions import Rivalry
from floodmark.numbering.survey import Survey
from floodmark.records.series import Series
from floodmark.records.snapshots import OnDisk
from floodmark.records.store import Inventory, Record

Repair = Callable[[Document], Document]


class Context:
    """One series in one tree, and what surrounds it."""

    def __init__(
        self,
        inventory: Inventory,
        survey: Survey,
        every_series: list[Series],
        rivalry: Rivalry | None = None,
        *,
        texts: Mapping[str, str] | None = None,
        all_refs: bool = False,
        failure: str = "",
        is_shown: bool = True,
    ) -> None:
        self.project, self.inventory, self.survey, self.every_series = survey.project, inventory, survey, every_series
        self.rivalry = rivalry
        """None without git, or when git failed. `failure` then says why."""
        self.branches = rivalry.branches if rivalry else None
        self.texts = texts or {}
        """The files to search for citations, if that was asked for."""
        self.all_refs, self.failure = all_refs, failure
        self._is_shown = is_shown

    @cached_property
    def readable(self) -> list[Record]:
        return [record for record in self.inventory.records if record.metadata.fault != "unreadable"]

    def document(self, path: str) -> Document:
        """In which to find a finding's line. That is for an editor, so it is the disk's even when the index is judged.

        It is empty when the findings are only to be matched with others.
        """
        return Document(path, self._disk.text(path) if self._is_shown else "")

    def if_it_works(self, path: str, repair: Repair) -> Repair | None:
        """The repair, if a command could make it. Nothing speaks against it in a file that is yet to be written."""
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
        return self.finding(record.name.number, [record.path], message, fix, subject, **more)

"""What the rules about one tree look at."""

from collections.abc import Callable
from typing import NamedTuple

from floodmark.checks.findings import Holder
from floodmark.errors import RefusalError
from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.records import store
from floodmark.records.series import Series
from floodmark.records.store import Inventory, Record


class Tree(NamedTuple):
    project: Project
    inventory: Inventory
    every_series: list[Series]
    """A record may link into another series."""
    holders: Callable[[list[Record]], tuple[Holder, ...]]
    """The claimants of one number, from the one that keeps it to the last that came."""
    text: Callable[[str], str]
    """A file's text on disk, in which to find a finding's line. Empty when the findings are not for showing."""

    def readable(self) -> list[Record]:
        return [record for record in self.inventory.records if record.metadata.fault != "unreadable"]

    def line_of_field(self, record: Record, key: str) -> int | None:
        return Document(record.path, self.text(record.path)).line_of_field(key)

    def can_edit(self, path: str, change: Callable[[Document], Document]) -> bool:
        """Whether a command could make this change. Nothing speaks against it in a file that is yet to be written."""
        if not self.text(path):
            return True
        try:
            store.plan_edit(self.project, path, change)
        except RefusalError:
            return False
        return True

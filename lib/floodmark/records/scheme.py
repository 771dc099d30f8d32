"""What a scheme has to say, and what it is given to make a new record from."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from floodmark.markup import ids
from floodmark.project import Project
from floodmark.records.names import Name

if TYPE_CHECKING:
    from floodmark.checks.rule import Rule
    from floodmark.edits import Edit
    from floodmark.records.create import Draft, Models
    from floodmark.records.store import Record

SCHEMES = {"numbered": __name__, "proposal": "floodmark.proposals.scheme"}
"""A new one is a module with a `SCHEME`, and a row here. Each is imported only by a series that has it."""


class Transition(NamedTuple):
    """What an action does to a record."""

    status: str
    dates: tuple[str, ...] = ()
    is_response: bool = False
    always_noted: bool = False


class Scheme:
    """A numbered series, such as ADRs or RFCs: its names, fields and statuses are whatever its records use."""

    name = "numbered"
    prefix = ""
    """In lower case. Empty when each series has its own, and names and padding are learned from its records."""
    id_is_stem = False
    """A record must have frontmatter, whose id is its whole name. That name ends in the time at which it was made."""
    statuses: tuple[str, ...] = ()
    """In the order of a record's life. Empty when a series may use any word."""
    categories: tuple[str, ...] = ()
    transitions: Mapping[str, Transition] = {
        "propose": Transition("proposed"),
        "accept": Transition("accepted"),
        "reject": Transition("rejected"),
        "deprecate": Transition("deprecated"),
        "supersede": Transition("superseded"),
    }

    def compose(self, name: Name, draft: "Draft", now: datetime, models: "Models") -> str:
        from floodmark.records.create import RecordComposer  # only allocate pays for this

        return RecordComposer(name, draft, now, models).text()

    def has_right_id(self, name: Name, written: str) -> bool:
        return not written or ids.key_of(written) in (name.key, (name.number, ""))

    def rules(self) -> "Iterable[Rule]":
        """Those of its own. One with the name of a general rule takes that one's place."""
        return ()

    def created(self, project: Project, record_id: str, data: bytes) -> None:
        """Called under the lock, once a new record is on disk."""

    def renaming(self, project: Project, moves: "Iterable[tuple[Record, Name, bool]]") -> "list[Edit]":
        """What else has to change. Each move is a record, its new name, and whether a rival keeps its old number."""
        return []


SCHEME = Scheme()


@cache
def named(name: str) -> Scheme:
    scheme: Scheme = import_module(SCHEMES[name]).SCHEME
    return scheme

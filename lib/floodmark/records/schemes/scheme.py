"""What a scheme has to say, and what it is given to make a new record from."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import NamedTuple

from floodmark.records.names import Name


class Draft(NamedTuple):
    """What the writer gave."""

    slug: str
    title: str
    status: str
    """Empty for the series' own first status."""
    body: str = ""
    source: str = ""
    category: str = ""
    tags: tuple[str, ...] = ()
    is_complete: bool = False
    """It came with a title and a body."""


class Models(NamedTuple):
    """What a new record is modelled on."""

    template: str
    neighbours: list[tuple[Name, str]]
    """The latest records and their texts."""
    suffix: str
    """It says which markup they are in."""


class Transition(NamedTuple):
    """What an action does to a record."""

    status: str
    dates: tuple[str, ...] = ()
    is_response: bool = False
    always_noted: bool = False


class Scheme(NamedTuple):
    name: str
    compose: Callable[[Name, Draft, datetime, Models], str]
    prefix: str = ""
    """In lower case. Empty when each series has its own, and names and padding are learned from its records."""
    id_is_stem: bool = False
    """A record must have frontmatter, whose id is its whole name. That name ends in the time at which it was made."""
    rules: frozenset[str] = frozenset()
    """The rules that apply to this scheme alone."""
    statuses: tuple[str, ...] = ()
    """In the order of a record's life. Empty when a series may use any word."""
    transitions: Mapping[str, Transition] = {}
    categories: tuple[str, ...] = ()
    has_ledger: bool = False
    """What happens to its records is logged, and they can have asks and success signals."""

"""What the reports are made from."""

from collections.abc import Callable
from typing import NamedTuple

from floodmark.checks.fixes import Fix
from floodmark.numbering.next_number import NextNumber
from floodmark.status.number_map import NumberMap
from floodmark.status.pending import Overview


class Page(NamedTuple):
    overview: Overview
    numbers: list[NextNumber]
    maps: list[NumberMap]
    link: Callable[[str], str]
    """A path from the root as a URL from reports/. Empty if this tree has no such file."""
    start: list[Fix]
    """For a project with no record yet: each way to start."""

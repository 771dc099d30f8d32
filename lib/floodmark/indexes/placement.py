"""Where a record's row belongs: in which of an index's listings, and at which place in it."""

import posixpath
import re
from collections.abc import Callable
from itertools import pairwise, takewhile

from floodmark.indexes.listings import IndexRow, Listing
from floodmark.markup.tables import Row
from floodmark.records.store import Record

_Key = tuple[int, str]
_ORDERS: tuple[Callable[[Record], _Key], ...] = (
    lambda record: record.key,
    lambda record: (0, record.title.lower()),
)
_NUMBERED_ITEM = re.compile(r"(\s*+)([0-9]++)(?=[.)])")


def without_excerpts(listings: list[Listing]) -> list[Listing]:
    """Beside a listing of nearly everything, one that repeats its records is a choice, such as "Start here"."""
    paths = [{record.path for record in listing.records} for listing in listings]
    largest = max(paths, key=len)
    if 5 * len(largest) < 4 * len(set().union(*paths)):
        return listings
    pairs = zip(listings, paths, strict=True)
    return [listing for listing, own in pairs if own is largest or 2 * len(own & largest) < max(len(own), 1)]


def listing_for(listings: list[Listing], record: Record) -> Listing | None:
    """None if they are grouped by something that a record does not say, such as its topic."""
    if len(listings) == 1 and not listings[0].statuses:
        return listings[0]
    status = record.meaning
    fitting = [
        one
        for one in listings
        if not one.statuses or status in one.statuses.union(other.meaning for other in one.records)
    ]
    fitting = [one for one in fitting if status in one.statuses] or fitting
    fitting = [one for one in fitting if _folder(record) in map(_folder, one.records)] or fitting
    return fitting[0] if len(fitting) == 1 else None


def insert(listing: Listing, entry: IndexRow, record: Record, *, at_the_end: bool = False) -> None:
    """In the listing's own order, if it has one."""
    block, row = listing.block, entry.row
    position = len(block.rows) if at_the_end else _position(listing, record)
    row.gap = [] if at_the_end else block.usual_gap()
    if position == 0 and block.rows:
        block.rows[0].gap = row.gap
    _count_on(block.rows[max(position - 2, 0) : position], row)
    block.rows.insert(position, row)
    listing.entries.append(entry)


def remove(listing: Listing, entry: IndexRow) -> None:
    listing.block.rows.remove(entry.row)
    listing.entries.remove(entry)


def _folder(record: Record) -> str:
    return posixpath.dirname(record.entry)


def _position(listing: Listing, record: Record) -> int:
    about = {entry.row: entry.record for entry in listing.entries}
    known = [(position, found) for position, row in enumerate(listing.block.rows) if (found := about.get(row))]
    for order in _ORDERS:
        keyed = [(order(found), position) for position, found in known]
        if keyed and _is_rising(keyed):
            earlier = [pair for pair in keyed if pair[0] <= order(record)]
            position = max(earlier)[1] + 1 if earlier else 0
            # Go past the rows of lower numbers that have no record, such as a withdrawn one's.
            lower = {entry.row for entry in listing.entries if not entry.record and entry.key < record.key}
            return position + len(list(takewhile(lower.__contains__, listing.block.rows[position:])))
        if keyed and _is_rising(keyed[::-1]):
            later = [pair for pair in keyed if pair[0] >= order(record)]
            return min(later)[1] + 1 if later else 0
    return len(listing.block.rows)


def _is_rising(keyed: list[tuple[_Key, int]]) -> bool:
    """A few rows out of place do not undo an order."""
    return 5 * sum(first[0] > second[0] for first, second in pairwise(keyed)) <= len(keyed) - 1


def _count_on(before: list[Row], row: Row) -> None:
    """An item of a numbered list follows the one before, unless they all have the same number."""
    counts = [int(item[2]) for other in before if (item := _NUMBERED_ITEM.match(other.text))]
    own = _NUMBERED_ITEM.match(row.text)
    if own and counts:
        step = int(len(set(counts)) == len(counts))
        row.text = f"{own[1]}{counts[-1] + step}{row.text[own.end() :]}"

"""Records in a folder that their series has left, where a branch from before the move puts them when it is merged."""

import posixpath
from collections.abc import Iterator

from floodmark.checks.findings import Finding
from floodmark.checks.fixes import Fix, shell
from floodmark.checks.rule import Context, Rule
from floodmark.numbering.survey import Survey
from floodmark.records import layouts, names, store
from floodmark.records.series import Series
from floodmark.records.store import Inventory, Record


def other_folders(survey: Survey) -> list[Series]:
    """The series in each other folder that it has had within this project, with paths from the root."""
    within = [other for other in survey.other_folders if other.key.startswith(survey.project.git_prefix)]
    return [other._replace(folder=survey.root_path(other.key)) for other in within]


def duplicates(rule: Rule, context: Context) -> Iterator[Finding]:
    survey, inventory = context.survey, context.inventory
    for stray in _strays(survey, inventory):
        record = next(iter(inventory.by_key.get(stray.name.key, ())), None)
        if record and record.name.stem != stray.name.stem and not names.companions([record.name, stray.name]):
            message = f"2 records share the number {record.name.short_id}, one in a folder that the series has left"
            fix = _bringing(survey, stray, inventory.series)
            yield rule.finding(stray.name.number, (stray.path, record.path), message, fix, stray.name.sub)


def _strays(survey: Survey, inventory: Inventory) -> Iterator[Record]:
    """Of two folders, the one with the first records is the series' own."""
    for other in other_folders(survey):
        records = store.load(survey.project, other, inventory.snapshot).records
        if records and inventory.records and inventory.records[0].name.number <= records[0].name.number:
            yield from (record for record in records if record.path not in inventory.held)


def _bringing(survey: Survey, stray: Record, home: Series) -> Fix:
    """Once the two are side by side, the usual rule says which of them moves."""
    entry = layouts.entry_of(stray.path, stray.name)
    verb = ("git", "mv") if stray.path in survey.history else ("mv",)
    there = posixpath.join(home.folder, posixpath.basename(entry))
    return shell(*verb, entry, there, words="bring it along, then run this again")

"""The records in this checkout, ignored and archived ones too."""

from floodmark.numbering.sources.evidence import Evidence
from floodmark.numbering.sources.source import Holder, Reading, numbers_of, records_at
from floodmark.records.snapshots import OnDisk


def read(evidence: Evidence) -> Reading:
    series = evidence.series
    tree = evidence.given_tree
    if tree is None:
        tree = series.members(series.listing(OnDisk(evidence.project)))
    evidence.tree = tree

    def holders(number: int) -> list[Holder]:
        return [Holder(name.stem, f"{path} in this tree") for path, name in records_at(number, tree)]

    return Reading(numbers_of(tree.values()), holders)

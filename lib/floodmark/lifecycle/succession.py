"""The records that a document's relations name."""

from typing import NamedTuple

from floodmark.markup.document import Document
from floodmark.markup.relations import Relation, relations
from floodmark.records import linking
from floodmark.records.store import Inventory, Record


class Succession(NamedTuple):
    supersedes: list[Record]
    superseded_by: list[Record]


class Reader:
    def __init__(self, inventories: list[Inventory]) -> None:
        self._by_path = linking.by_spelling(record for inventory in inventories for record in inventory.records)

    def said_in(self, document: Document, inventory: Inventory) -> Succession:
        """A number with no link is one of `inventory`."""
        found = Succession([], [])
        for relation in relations(document, inventory.labels):
            side = found.supersedes if relation.is_forward else found.superseded_by
            named = self._named(document, relation, inventory)
            side += [record for record in named if record.path != document.path and record not in side]
        return found

    def _named(self, document: Document, relation: Relation, inventory: Inventory) -> list[Record]:
        """Of two records with one number, only the one whose whole name is there."""
        if relation.id is None:
            record = self._by_path.get(linking.destination(document.path, relation.written))
            return [record] if record else []
        numbered = inventory.by_key.get(relation.id.key, [])
        return [one for one in numbered if len(numbered) == 1 or (one.name.tail and one.id in relation.written)]

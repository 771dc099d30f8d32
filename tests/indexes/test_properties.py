import random

from floodmark import open_project
from floodmark.indexes.update import IndexUpdate
from floodmark.markup.document import Document
from floodmark.records import store

PROSE = ["", "", "Keep this.", "## Accepted", "## Proposed", "## Index", "```", "  more words"]
ROWS = [
    "| # | Title | Status |\n|---|---|---|",
    "| 0001 | [Use clay](0001-clay.md) | Draft |",
    "| 0009 | [Use glaze](0009-glaze.md) | Accepted |",
    "| [3](./0003-kilns.md) |",
    "| 0003 | Use kilns |  |",
    "| 7 | [Gone](0007-gone.md) | x | y |",
    "|",
    "- [1. Use clay](0001-clay.md) (proposed)",
    "- ADR 2: [](0002-glaze.md)",
    "  * [Use kilns](0003-kilns.md) — hot",
    "1. [0002](0002-glaze.md)",
]


def test_any_jumble_of_rows_keeps_its_prose_and_gets_no_second_row_for_a_record(shelf):
    project = open_project(shelf.path)
    (inventory,) = store.load_all(project)

    def revised(text):
        revision = IndexUpdate(inventory, Document("docs/adr/README.md", text))
        if not revision.has_index:
            return text, []
        return revision.revised(is_named=True), revision.remarks.changes

    for seed in range(300):
        chance = random.Random(seed)
        text = "\n".join(chance.choices(PROSE + ROWS, k=chance.randint(1, 8)))
        once, changes = revised(text)
        assert once.count("Keep this.") == text.count("Keep this."), seed
        assert (once != text) == bool(changes), seed
        added = {change.record for change in changes if change.kind == "added"}
        assert not added & {change.record for change in revised(once)[1] if change.kind == "added"}, (seed, once)

"""What a number in the picture says when it is chosen, and the words that the reports explain."""

from collections.abc import Sequence
from typing import NamedTuple

from floodmark.records import layouts
from floodmark.render import problems
from floodmark.status.number_map import Cell
from floodmark.support.words import some

STATES = {
    "here": "in this tree",
    "colliding": "colliding",
    "elsewhere": "held elsewhere",
    "reserved": "reserved",
    "skipped": "skipped by an outlier",
    "outlier": "outlier",
    "spent": "spent",
}
WORDS = {
    "collision": "Different records have one number, here or on different branches. One of them has to move.",
    "held elsewhere": "This tree lacks the number, but another branch, a worktree or a reservation has it.",
    "spent": "Nobody holds the number now, but it was used or passed. It is never handed out again.",
    "outlier": "A number far above the rest, which is probably a slip. allocate stops until you settle it.",
    "woken": "It was deferred until a day, and that day has come.",
    "unseen": "Nobody has answered it, or marked it with floodmark status --seen.",
    "stale": "Its file has gone a long time without an edit. Nothing is closed for age.",
    "pinned": "It is tagged pinned, so it comes first and never goes stale.",
}
_MOST_FILES = 12


class Fact(NamedTuple):
    """A few words, and then the files that they are about, each as its path and its label."""

    words: str
    files: Sequence[tuple[str, str]] = ()


def of(cell: Cell) -> list[Fact]:
    facts = _holders(cell)
    if cell.went_to:
        facts.append(Fact("Now", [(record.path, record.id) for record in cell.went_to]))
    elif cell.state == "spent" and cell.names:
        facts.append(Fact("No branch has it now."))
    if cell.cited_by:
        files = [(path, path) for path in cell.cited_by[:_MOST_FILES]]
        left_out = len(cell.cited_by) - len(files)
        facts.append(Fact("Cited by", files))
        if left_out:
            facts.append(Fact(f"and by {left_out:,} more."))
    elif cell.state == "spent":
        facts.append(Fact("Nothing here cites it."))
    return facts


def _holders(cell: Cell) -> list[Fact]:
    """Who has the number, or had it."""
    if cell.rivals:
        facts = []
        for rival in cell.rivals:
            where = f", on {some(list(rival.refs))}" if rival.refs else ""
            facts.append(
                Fact(f"{problems.fate(rival).capitalize()}{where}:", [(rival.path, layouts.identity(rival.path))])
            )
        return facts
    if cell.records:
        return [Fact(one.metadata.status.capitalize(), [(one.path, one.title)]) for one in cell.records]
    if cell.state == "here":
        return [Fact("Every number here has its file. Search for one to see its record.")]
    if cell.state == "skipped":
        return [Fact("Nobody has had these. They are free again once the outlier is ignored.")]
    names = some(list(cell.names))
    if cell.held_by:
        named = [Fact(names)] if names else []
        return [*named, Fact(f"Held by {some(list(cell.held_by), _MOST_FILES)}")]
    if names:
        return [Fact(f"It was {names}")]
    return [Fact("No record is known to have had it.")]

"""The one vocabulary of statuses: which word of a line is the status, and what it means."""

import re
from collections.abc import Iterable

from floodmark.support import regex
from floodmark.support.tally import commonest

KEYS = ("status", "state")
OPENING = ("draft", "proposed", "to do", "todo", "predraft", "prediscussion", "ideation", "provisional", "pending",
           "planned", "backlog", "open", "new")  # fmt: skip
"""The statuses that a record can start in, the likeliest first."""
_OTHERS = """
partly-superseded partially-superseded partly-superceded partially-superceded superseded-in-part superceded-in-part
amended-in-part under-consideration abandoned accepted active adopted amended approved archived blocked cancelled
canceled closed committed completed complete decided declined deferred deprecated discussion dismissed done drafting
experimental final implementable implemented implementing in-progress in-review obsolete on-hold postponed
published publish ready rejected replaced resolved retired review shipped stable superseded superceded
under-review withdrawn
"""
_EVERY = dict.fromkeys((*OPENING, *(word.replace("-", " ") for word in _OTHERS.split())))
_ALIKE = {
    "draft": ("drafting",),
    "proposed": ("pending", "review", "in review", "under review", "discussion", "under consideration"),
    "accepted": ("approved", "adopted", "decided"),
    "rejected": ("declined",),
    "deprecated": ("obsolete", "retired"),
    "superseded": ("superceded", "replaced"),
    "done": ("complete", "completed"),
    "published": ("publish",),
    "cancelled": ("canceled",),
}
_MEANINGS = {word: usual for usual, words in _ALIKE.items() for word in words}
WAITING = ("draft", "proposed")
"""The meanings of the statuses that wait for a writer, and for a decision."""
CLOSED = ("dismissed", "resolved")
"""Those of a record that needs no more looking at."""
CARRIED_OUT = ("active", "committed", "done", "final", "implemented", "published", "resolved", "shipped", "stable")
"""The meanings of the statuses that come after an acceptance."""
ENDED = ("abandoned", "archived", "cancelled", "closed", "deprecated", "dismissed", "rejected", "superseded",
         "withdrawn")  # fmt: skip
"""The meanings of those that say that a record does not hold, or no longer does."""
_KNOWN = regex.lazy(rf"(?<![^\W_])(?:{'|'.join(_EVERY).replace(' ', '[ -]')})(?![^\W_])", re.IGNORECASE)
_WORD = regex.lazy(r"[^\W\d_]+(?:['’][a-z]+)?")
_DECORATION = regex.lazy(
    r"~~[^~\n]{1,200}+~~|<(?:del|s)>[^<\n]{0,200}+|^<{7}.*"  # what is struck out, and a conflict's marker
    r"|<[^<>\n]{0,200}+>|\]\([^()\n]{0,500}+\)|:[a-z_]{1,40}+:"
)
HEADING = regex.lazy(r"(?:[0-9.]+ )?\**(?:current |decision |adr )?(?:status|state)\**(?::\**\s*+(.*)|)", re.I)


def word_of(said: str) -> str:
    """The status in what was written, in its own case. A sentence that names no status gives none."""
    if said.isalpha():
        return said[:40]
    whole = said.strip("*_`. ")
    if re.fullmatch(r"[^\W_](?:[^\W\d]|-)*", whole):  # so that `accepted-ish` stays unknown
        return whole[:40]
    plain = _DECORATION.sub(" ", said[:200])
    words = _WORD.findall(plain)
    known = _KNOWN.search(plain)
    if known and len(_WORD.findall(plain[: known.start()])) <= 2 and "not" not in plain[: known.start()].lower():
        return known[0]
    if len(words) <= 3 and ":" not in plain:
        return " ".join(words)[:40]
    return ""


def word_span(said: str) -> tuple[int, int] | None:
    """Where the status is in what was written. In `Proposed(2026)` it is only the word."""
    word = word_of(said)
    plain = _DECORATION.sub(lambda decoration: " " * len(decoration[0]), said[:200])
    found = re.search(rf"(?<![^\W_]){re.escape(word)}(?![^\W_])", plain)
    return found.span() if word and found else None


def meaning(status: str) -> str:
    """The usual word for a status, in lower case: `accepted` for `Approved`, and for `Partly superseded`."""
    word = status.lower()
    return "accepted" if is_partial(word) else _MEANINGS.get(word.replace("-", " "), word)


def is_partial(status: str) -> bool:
    return "part" in status.lower() and is_known(status)


def stage(status: str) -> str:
    """`open`, `in force`, or the meaning of a status that ends a record."""
    word = meaning(status)
    return word if word in ENDED else "open" if word in (*OPENING, *WAITING) else "in force"


def is_known(word: str) -> bool:
    return word.lower().replace("-", " ") in _EVERY


def named_in(text: str) -> list[str]:
    """The meaning of every known status that a text has a word for."""
    return [meaning(word) for word in _KNOWN.findall(_DECORATION.sub(" ", text))]


def spelled_like(status: str, used: Iterable[str]) -> str:
    """A status as these others write it; or else in the letter case that is usual among them."""
    words = list(filter(None, used))
    for word in words:
        if word.lower() == status.lower():
            return word
    model = commonest(words, "Accepted")
    if model.isupper():
        return status.upper()
    return status.lower() if model.islower() else status.title()

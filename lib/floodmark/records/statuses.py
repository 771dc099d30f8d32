"""Where a record's text gives its status, and which word of that is the status."""

import re

from floodmark.records.markups import Markup
from floodmark.records.markups.outline import Heading

KEYS = ("status", "state")
OPENING = ("draft", "proposed", "to do", "todo", "predraft", "prediscussion", "ideation", "provisional", "pending",
           "planned", "backlog", "open", "new")  # fmt: skip
"""The statuses that a record can start in, the likeliest first."""
_OTHERS = (
    "abandoned|accepted|active|adopted|amended|approved|archived|blocked|cancell?ed|closed|committed|completed?|decided"
    "|declined|deferred|deprecated|discussion|dismissed|done|drafting|experimental|final|implementable|implemented"
    "|implementing|in[ -]progress|in[ -]review|obsolete|on[ -]hold|postponed|publish(?:ed)?|ready|rejected|replaced"
    "|resolved|retired|review|shipped|stable|super[sc]eded|under[ -]review|withdrawn"
)
_ALIKE = {
    "draft": ("drafting",),
    "accepted": ("approved", "adopted", "decided"),
    "rejected": ("declined",),
    "deprecated": ("obsolete", "retired"),
    "superseded": ("superceded", "replaced"),
    "done": ("complete", "completed"),
    "published": ("publish",),
    "cancelled": ("canceled",),
}
_MEANINGS = {word: usual for usual, words in _ALIKE.items() for word in words}
CARRIED_OUT = ("active", "committed", "done", "final", "implemented", "published", "resolved", "shipped", "stable")
"""The meanings of the statuses that come after an acceptance."""
ENDED = ("abandoned", "archived", "cancelled", "deprecated", "dismissed", "rejected", "superseded", "withdrawn")
"""The meanings of those that say that a record does not hold, or no longer does."""
_KNOWN = re.compile(rf"(?<![^\W_])(?:{'|'.join(OPENING)}|{_OTHERS})(?![^\W_])", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+(?:['’][a-z]+)?")
_DECORATION = re.compile(
    r"~~[^~\n]{1,200}+~~|<(?:del|s)>[^<\n]{0,200}+|^<{7}.*"  # what is struck out, and a conflict's marker
    r"|<[^<>\n]{0,200}+>|\]\([^()\n]{0,500}+\)|:[a-z_]{1,40}+:"
)
_HEADING = re.compile(r"(?:[0-9.]+ )?\**(?:current |decision |adr )?(?:status|state)\**(?::\**\s*+(.*)|)", re.I)
_FIRST_LINE = re.compile(r"(?:\s++|<!--.*?-->)*+([^\r\n]*+)", re.S)
_SEARCHED = 65536


def in_fields(fields: dict[str, re.Match[str]]) -> list[tuple[int, int]]:
    return [_trimmed(fields[key], 2) for key in KEYS if key in fields]


def under_heading(text: str, markup: Markup, start: int = 0) -> tuple[int, int] | None:
    """The span of the first line under a Status heading. It is empty, at the heading's end, if nothing is there."""
    headings = markup.headings(text[: start + _SEARCHED], start)
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        said = _HEADING.fullmatch(text, *heading.text_span)
        if said is None or (heading.name == "state" and heading.level > 2):
            continue
        if said[1]:
            return said.span(1)
        line = _FIRST_LINE.match(text, heading.end, following.start if following else len(text))
        if line and line[1]:
            return _trimmed(line, 1)
        return heading.end, heading.end
    return None


def is_heading(heading: Heading) -> bool:
    return bool(_HEADING.fullmatch(heading.text))


def spans(text: str, markup: Markup, start: int = 0) -> list[tuple[int, int]]:
    """Every place outside the frontmatter that gives the status. `start` is where the body begins."""
    found = in_fields(markup.field_lines(text, start))
    if span := under_heading(text, markup, start):
        found.append(span)
    return found


def word_of(said: str) -> str:
    """The status in what was written, in its own case. A sentence that names no status gives none."""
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
    """The usual word for a status, in lower case: `accepted` for `Approved`."""
    return _MEANINGS.get(status.lower(), status.lower())


def is_known(word: str) -> bool:
    return bool(_KNOWN.fullmatch(word))


def named_in(text: str) -> list[str]:
    """The meaning of every known status that a text has a word for."""
    return [meaning(word) for word in _KNOWN.findall(_DECORATION.sub(" ", text))]


def cased_like(status: str, model: str) -> str:
    if model.isupper():
        return status.upper()
    return status.lower() if model.islower() else status.capitalize()


def _trimmed(match: re.Match[str], group: int) -> tuple[int, int]:
    return match.start(group), match.start(group) + len(match[group].rstrip())

"""Numbers with no label that still mean a record: its own id and heading, and a key beside its path."""

import re
from bisect import bisect_left

from floodmark.citations.full_names import REACH
from floodmark.citations.subject import Certainty
from floodmark.markup import ids
from floodmark.markup.document import Document
from floodmark.markup.ids import is_padded

_KEYS = ("id", "number", "nav_order", "slug")
_BROKEN_FRONTMATTER_LENGTH = 4096

_LINES_IN_AN_ENTRY = 4
_KEY_BEFORE = re.compile(r"""(?:^|[\s{,"'<-])(?:id|key|number|num|no|label)["']?\s*[:=>]\s*["']?$""", re.IGNORECASE)
_OPENS_A_LINE = re.compile(r"""(?:^[\s\[({*#-]*|[{,]\s*(?=["']))["'`]?$""")
_ENDS_A_KEY = re.compile(r"""["'`*\]]*(?:\s*[:=,;\t]| [-–—] )""")
_ENDS_A_VALUE = re.compile(r"""["']?\s*(?:[,}<#]|$)|["']""")
_LIST_MARKER = re.compile(r"[.)] ")


def own_numbers(document: Document, labels: tuple[str, ...]) -> set[int]:
    """The offsets at which a record gives its own number: in its id, its title and its heading."""
    text, head, keys = document.text, document.head, (*_KEYS, *labels)
    block = text[: head.body if head.fence or head.fault == "absent" else _BROKEN_FRONTMATTER_LENGTH]
    fields = re.finditer(rf"""(?im)^["']?(?:{"|".join(map(re.escape, keys))})["']? *:\s*[^\n0-9]*(?=[0-9])""", block)
    found = {field.end() for field in fields}
    for key in document.lines.keys() & keys:
        number = ids.at(text, *document.lines[key].span(2))
        if number and number.label in ("", *labels):
            found.add(number.start)
    titles = [match.span(1) for match in re.finditer(r"""(?im)^title *: *["']?([^\r\n]*)""", block)]
    for start, end in [*titles, document.title.text_span] if document.title else titles:
        number = ids.in_heading(text[start:end])[0]
        labelled = number or ids.at(text[start:end])
        if labelled and (labelled.label in labels or (number and not number.label)):
            found.add(start + labelled.start)
    return found


def in_a_side_file(text: str, labels: tuple[str, ...]) -> set[int]:
    """The same offsets in a file beside a record's document, as `kep-number: 12`. A plain `id` may be anything's."""
    keys = "|".join(map(re.escape, labels))
    return {field.end() for field in re.finditer(rf"""(?im)^(?:{keys})(?:[-_](?:number|id))? *: *["']?""", text)}


def judge_as_key(
    text: str, start: int, end: int, ours: list[int], rivals: list[int], *, is_like_an_id: bool
) -> Certainty | None:
    """Judge a bare number near a record's name. `ours` and `rivals` are the offsets of their names, in order."""
    our_distance = _lines_to(text, start, ours)
    if our_distance > _LINES_IN_AN_ENTRY:
        return None
    is_on_its_line = our_distance == 0
    certainty = Certainty.KEY if is_on_its_line and is_like_an_id else _by_its_shape(text, start, end, is_on_its_line)
    rival_distance = _lines_to(text, start, rivals)
    if certainty is None or rival_distance > _LINES_IN_AN_ENTRY:
        return certainty
    if is_on_its_line:
        return Certainty.DOUBTFUL if rival_distance == 0 else certainty
    return Certainty.RIVAL if rival_distance == 0 else Certainty.DOUBTFUL


def _by_its_shape(text: str, start: int, end: int, is_on_its_line: bool) -> Certainty | None:
    before = text[max(start - REACH, 0) : start].rpartition("\n")[2]
    after = text[end : end + REACH].partition("\n")[0]
    if _KEY_BEFORE.search(before) and _ENDS_A_VALUE.match(after):
        return Certainty.KEY
    if not _OPENS_A_LINE.search(before):
        return None
    if not is_on_its_line:
        return Certainty.KEY if re.fullmatch(r"""["']?(?:\]|\s*[:=]\s*\{?)\s*""", after) else None
    if _ENDS_A_KEY.match(after) or is_padded(text[start:end]):
        return Certainty.KEY
    return Certainty.DOUBTFUL if _LIST_MARKER.match(after) else None


def _lines_to(text: str, start: int, offsets: list[int]) -> int:
    """How many lines away the nearest is."""
    within_reach = offsets[bisect_left(offsets, start - 2 * REACH) : bisect_left(offsets, start + 2 * REACH)]
    near = [sorted((start, offset)) for offset in within_reach]
    return min((text.count("\n", first, last) for first, last in near), default=_LINES_IN_AN_ENTRY + 1)

"""How a series writes its records, going by its template and by what most of its latest records have."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from functools import partial
from itertools import chain, starmap
from typing import NamedTuple

from floodmark.markup import Heading, in_a_cell, statuses
from floodmark.markup.document import Document
from floodmark.markup.frontmatter_editor import Digits, Settable, compose
from floodmark.records import layouts
from floodmark.records.metadata import record_links
from floodmark.records.names import Name
from floodmark.support import regex
from floodmark.support.tally import commonest, of_most

# In a pattern, these stand for the parts of a new record. No file's text holds a NUL.
DIGITS, NUMBER, STEM, SLUG, TITLE = "\0digits\0", "\0number\0", "\0stem\0", "\0slug\0", "\0title\0"
NUMBER_KEYS = ("id", "number", "nav_order", "sidebar_position")
_PEOPLE = regex.lazy(r"author|decid|maker|owner|assignee|review|approv|sponsor|email|consult|inform|shepherd|_by$")
_DATE_FORMATS = ("%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y/%m/%d", "%d-%b-%Y", "%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d.%m.%Y")
_AFTER_A_DRAFT = ("active", "final", "published", "publish", "stable", "living")

_NUMBER = regex.lazy(
    r"(?i:[{<\[]{1,2} ?(?:number|num|id|n+|x+|#+) ?[}>\]]{1,2})|\b(?:NUMBER|N+|[Xx]{3,}|0{3,})\b|#{3,}"
)
_NAMED = regex.lazy(
    r"(?s:<!--.*?-->)|\b(NUMBER|TITLE|DATE|STATUS)\b(?!\])"
    r"|(?i:(?:\{\{ ?|[{\[])(number|title|date|status)(?: ?\}\}|[}\]])(?!\())"
    r"|\[(FEATURE NAME|###-feature-name)\]|(\$ARGUMENTS)|\[?(YYYY-MM-DD)\]?"
    r"|(?i:[{\[<](proposed|draft) ?\\\|[^\n}\]>]*[}\]>])"  # the choices of a status, in a table's cell
)
_MEANINGS = {"feature name": "title", "$arguments": "title", "###-feature-name": "stem", "yyyy-mm-dd": "date",
             "proposed": "status", "draft": "status"}  # fmt: skip
_BLANK = regex.lazy(r"(?i:\b(?:title|name)\b)|NNN|XXX|NUMBER|\{.*\}|<.*>|\[[^\]]+\](?!\()")
_EXAMPLE = regex.lazy(r"example|x{3}|n{3}|slug|title|^0+\b", re.IGNORECASE)

# A comment, a line of markup, or a paragraph.
_BLOCK = regex.lazy(
    r"(?s:<!--.*?-->|////.*?\n////)"
    r"|[ \t]*(?:[<|:`+\[]|\.\. |// |import |ifdef::|endif::)[^\n]*|\S[^\n]*(?:\n[\w>][^\n]*)*"
)
_IS_MARKUP = regex.lazy(r"[<:/\[.+]|import |ifdef::|endif::")
_PAIRED = ("```", "|===")
_TABLE_RULE = regex.lazy(r"[|+][ :]*-[-=+|: ]*")
_FEWEST_FOR_MARKUP, _FEWEST_FOR_PROSE = 3, 5
_SHORTEST_PROSE = 60


class Example(Document):
    """One of the latest records, or a template. A field may be in its frontmatter or in a line of its own."""

    def __init__(self, suffix: str, text: str, name: Name | None = None) -> None:
        super().__init__(name.stem + suffix if name else suffix, text)
        self.name = name

    def value(self, key: str) -> str:
        if key in self.head.fields:
            return self.head.text(key)
        return self.lines[key][2].strip() if key in self.lines else ""

    def has(self, key: str) -> bool:
        return key in self.head.fields or key in self.lines


def fill(pattern: str, name: Name, title: str) -> str:
    parts = {STEM: name.stem, SLUG: name.slug, DIGITS: name.digits, NUMBER: str(name.number), TITLE: title}
    return re.sub("\0[a-z]+\0", lambda token: parts[token[0]], pattern)


def title_pattern(titles: list[tuple[Name | None, str]]) -> str:
    """What most of these titles put before their own words. Nothing if most are empty."""
    pattern = commonest(starmap(_title_pattern, titles), "")
    if pattern != TITLE:
        return pattern
    leads = [found[0] for _, title in titles if (found := re.match(r".{2,40}?(?:: | [-–—] )", title))]
    lead = commonest(leads, "")
    is_shared = leads.count(lead) >= 2 and 2 * leads.count(lead) > len(titles)
    return lead + TITLE if is_shared else TITLE


def _title_pattern(name: Name | None, title: str) -> str:
    if not title:
        return ""
    numbered = name and re.match(rf"(\D{{0,40}})(0*{name.number}){re.escape(name.sub)}(?![0-9A-Za-z])(.*)", title)
    if not (name and numbered):
        return TITLE
    return numbered[1] + _number_token(numbered[2], name) + separator(numbered[3].removeprefix(name.tail)) + TITLE


def separator(after_number: str) -> str:
    """What a title has between its number and its words."""
    punctuation = re.match(r"\]?\s*[:.)|–—-]*\s*", after_number)
    return (punctuation and punctuation[0]) or ": "


def value_pattern(key: str, examples: list[Example]) -> str:
    """How most records that have this field make it from their name, if they do."""
    having = [(one.name, one.value(key)) for one in examples if one.name and one.has(key)]
    patterns = [_value_pattern(value, name) for name, value in having]
    pattern = commonest(patterns, "")
    agreeing = patterns.count(pattern)
    if "\0" not in pattern or 2 * agreeing < len(patterns):
        return ""
    # One record's `priority: 1` may be its number by chance.
    is_numberish = key in NUMBER_KEYS or key == having[0][0].prefix
    return pattern if is_numberish or agreeing >= 2 else ""


def shared_setting(key: str, examples: list[Example]) -> str:
    """A short value that nearly all of several records have. Who wrote them, and what has happened, is no setting."""
    values = [one.value(key) for one in examples]
    value = commonest(values, "")
    if _PEOPLE.search(key) or value == "true" or len(value) > 40 or re.search("[0-9]{4}", value):
        return ""
    agreeing = values.count(value)
    return value if agreeing >= 3 and 5 * agreeing >= 4 * len(values) else ""


def _value_pattern(value: str, name: Name) -> str:
    if name.slug:
        value = SLUG if value == name.slug else value.replace(name.stem, STEM)
    return re.sub(rf"(?<![0-9])0*{name.number}(?![0-9])", lambda digits: _number_token(digits[0], name), value)


def _number_token(digits: str, name: Name) -> str:
    return DIGITS if digits == name.digits else NUMBER


def date_like(written: Iterable[str], now: datetime) -> str:
    return now.strftime(commonest(filter(None, map(_date_format, written)), _DATE_FORMATS[0]))


def _date_format(written: str) -> str:
    if re.fullmatch("[0-9]{4}-[0-9]{2}-[0-9]{2}", written):  # strptime is slow to load
        return _DATE_FORMATS[0]
    for layout in _DATE_FORMATS:
        with suppress(ValueError):
            datetime.strptime(written, layout)  # noqa: DTZ007
            return layout
    return ""


def first_status(examples: list[Example], template: Example | None, *, is_complete: bool) -> str:
    """The series' own word for a record that is not decided yet. One that comes with its text is past drafting."""
    offered = _choices(template) if template else []
    used = [*offered, *(one.status for one in examples if one.status)]
    opening = [status for status in used if status.lower() in statuses.OPENING]
    if is_complete:
        opening.sort(key=lambda status: status.lower() != "proposed")
    undecided = (
        status
        for status in used
        if statuses.meaning(status) in statuses.WAITING or (status in offered[:1] and not statuses.is_known(status))
    )
    for status in chain(opening, undecided):
        return status
    if len(used) >= _FEWEST_FOR_MARKUP and not any(map(statuses.is_known, used)):  # it keeps to words of its own
        return commonest(used, "")
    lower = set(map(str.lower, used))
    return statuses.spelled_like(
        "draft" if lower.intersection(_AFTER_A_DRAFT) else "to do" if "done" in lower else "proposed", used
    )


def lines_further_down(body: Document) -> dict[str, re.Match[str]]:
    """The status and the date within a section. The last counts, since instructions come first, and explain them."""
    found: dict[str, re.Match[str]] = {}
    for start, end in map(body.span_under, body.headings):
        lines = Document(body.path, "\n" * start + body.text[start:end]).lines
        found |= {
            key: lines[key]
            for key in ("status", "date")
            if key in lines and not (key == "status" and body.status_spans)
        }
    return found


def _choices(template: Example) -> list[str]:
    """The statuses that a template gives or offers, as in `[Draft | Final]`."""
    spans = (template.text[start:end] for start, end in template.status_spans)
    further_down = (line[2] for key, line in lines_further_down(template).items() if key == "status")
    said = template.value("status") or template.value("state") or next(chain(spans, further_down), "")
    words = (statuses.word_of(part.strip(" {}[]()<>")) for part in re.split(r"[|/,]| or ", said[:200]))
    return [word for word in words if len(word) > 1 and not re.search("(?i)stat(?:us|e)|xxx|tbd", word)]


def filled_in(text: str, values: Mapping[str, str]) -> str:
    """Comments explain the placeholders, and so keep them."""

    def value(match: re.Match[str]) -> str:
        word = match[match.lastindex].lower() if match.lastindex else ""
        written = values.get(_MEANINGS.get(word, word), match[0])
        is_in_a_table = word and text.startswith("|", text.rfind("\n", 0, match.start()) + 1)
        return in_a_cell(written) if is_in_a_table else written

    return _NAMED.sub(value, text)


def with_number(text: str, digits: str) -> str:
    return _NUMBER.sub(digits, text, count=1)


def template_title_pattern(heading: str, learned: str) -> str:
    """A template's own way of numbering its title comes first. Failing that, the neighbours' does."""
    number = _NUMBER.search(heading[:40])
    if number is None:
        lead = re.match(r"[^\[{<]{2,40}: (?=[\[{<])", heading)
        return lead[0] + TITLE if lead and learned in ("", TITLE) else learned or TITLE
    # NNNN shows a width. A word such as NUMBER shows none, so the neighbours decide.
    is_padded = NUMBER not in learned or re.search("(?i)nnn|xxx|000|###", number[0])
    return heading[: number.start()] + (DIGITS if is_padded else NUMBER) + separator(heading[number.end() :]) + TITLE


def blank_title(template: Document) -> Heading | None:
    """The heading that waits for a title. It may come after a section of instructions, or be of the second level."""
    top = [heading for heading in template.headings if heading.level == 1] or template.headings[:1]
    top += [heading for heading in template.headings if heading.level == 2 and re.search("NNN|XXX", heading.text)]
    return next((heading for heading in top if _BLANK.search(heading.text)), None)


def without_example_links(template: str) -> str:
    """A template's links to example records would be broken links in a real one."""
    for target in record_links(Document("", template)):
        if _EXAMPLE.search(layouts.identity(target)):
            template = re.sub(rf"\[([^\]\n]*)\]\({re.escape(target)}\)", r"\1", template)
    return template


class _Piece(NamedTuple):
    start: int
    end: int
    shape: str
    """What it has in common with the same piece of another record."""
    text: str


def skeleton_of(examples: list[Example]) -> str:
    """A template for a series that has none: the keys, headings and boilerplate that most of these records have."""
    every = [_pieces(one, len(examples)) for one in examples]
    usual = set(of_most([[piece.shape for piece in pieces] for pieces in every]))
    # The order is that of the record with the most of them.
    best = max(range(len(examples)), key=lambda index: len(usual.intersection(piece.shape for piece in every[index])))
    return with_usual_fields(_joined(examples[best].text, every[best], usual), examples)


def usual_fields(examples: list[Example]) -> dict[str, Settable]:
    """The frontmatter keys that most have, as they spell them, each with an empty value of its kind."""
    fields: dict[str, Settable] = {}
    for key in of_most([one.head.fields for one in examples]):
        having = [one for one in examples if key in one.head.fields]
        written = re.search(rf"(?im)^{re.escape(key)}(?= *:)", having[0].text)
        is_list = any(isinstance(one.head.fields[key], list) for one in having)
        fields[written[0] if written else key] = [] if is_list else Digits("")
    return fields


def _pieces(example: Example, count: int) -> list[_Piece]:
    text = example.text
    pieces = [_field(key, line) for key, line in example.lines.items()]
    end_of_fields = max((piece.end for piece in pieces), default=0)
    first_section = len(text)
    for heading in example.headings:
        shape = "title"
        if heading.text != example.heading:
            shape = f"# {heading.level} {heading.name}"
            first_section = min(first_section, heading.start)
        if heading.level <= 2 or count >= _FEWEST_FOR_MARKUP:
            # In the skeleton, only that word tells a second-level title from a section.
            written = example.markup.heading("Title", 2) if shape == "title" and heading.level == 2 else ""
            pieces.append(_Piece(heading.start, heading.end, shape, written or text[heading.start : heading.end]))
    edges = [example.head.body, *(edge for piece in sorted(pieces) for edge in piece[:2]), len(text)]
    for block in chain(*map(partial(_BLOCK.finditer, text), edges[::2], edges[1::2])):  # what lies between those
        is_trusted = block.start() < end_of_fields or count >= _FEWEST_FOR_MARKUP
        if _may_be_boilerplate(
            block[0].lstrip(), count, is_trusted=is_trusted, is_preamble=block.start() < first_section
        ):
            pieces.append(_Piece(*block.span(), re.sub(r"\s+|(?<=-)-+", "", block[0]), block[0]))
    return sorted(pieces)


def _field(key: str, line: re.Match[str]) -> _Piece:
    text = line.string
    end = (text + "\n").index("\n", line.end())
    label = text[line.start() : line.start(2)]
    closing = " " * len(line[2]) + text[line.end() : end] if text[line.end() : end] else ""
    return _Piece(line.start(), end, f"field {key}", label + closing if closing else label.rstrip())


def _may_be_boilerplate(block: str, count: int, *, is_trusted: bool, is_preamble: bool) -> bool:
    """It takes several records to tell what the series says from what one writer did."""
    if block.startswith(_PAIRED):
        return is_preamble
    if block.startswith(("<!--", "|")) or (is_preamble and _IS_MARKUP.match(block)):
        return is_trusted
    is_prose = block[0].isalpha() or block[0] == ">"
    return is_prose and count >= _FEWEST_FOR_PROSE and len(block) >= _SHORTEST_PROSE


def _joined(text: str, pieces: list[_Piece], usual: set[str]) -> str:
    """The usual pieces, as far apart as they were. A table's rule goes with its header."""
    parts: list[str] = []
    wanted = set(usual)
    last_end = 0
    for piece in pieces:
        between = text[last_end : piece.start]
        if not (between == "\n" if _TABLE_RULE.fullmatch(piece.text) else piece.shape in wanted):
            continue
        if parts:
            parts.append("\n\n" if re.search(r"\n[ \t]*\n", between) else "\n")
        parts.append(piece.text)
        last_end = piece.end
        if not piece.text.startswith(_PAIRED):
            wanted.discard(piece.shape)
    return "".join(parts) + "\n"


def with_usual_fields(body: str, examples: list[Example]) -> str:
    fields = usual_fields(examples)
    return compose(fields, body) if fields else body

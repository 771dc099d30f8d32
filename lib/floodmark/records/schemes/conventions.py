"""How a series writes its titles, fields, dates and statuses, learned from its latest records."""

import re
from collections.abc import Iterable
from datetime import datetime

from floodmark.markup import statuses
from floodmark.markup.document import Document
from floodmark.records.names import Name
from floodmark.support import regex
from floodmark.support.tally import commonest

# In a pattern, these stand for the parts of a new record. No file's text holds a NUL.
DIGITS, NUMBER, STEM, SLUG, TITLE = "\0digits\0", "\0number\0", "\0stem\0", "\0slug\0", "\0title\0"
NUMBER_KEYS = ("id", "number", "nav_order", "sidebar_position")
_PEOPLE = regex.lazy(r"author|decid|maker|owner|assignee|review|approv|sponsor|email|consult|inform|shepherd|_by$")
_DATE_FORMATS = ("%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y/%m/%d", "%d-%b-%Y", "%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d.%m.%Y")
_AFTER_A_DRAFT = ("active", "final", "published", "publish", "stable", "living")


class Example(Document):
    """One of the latest records, or a template. A field may be in its frontmatter or in a line of its own."""

    def __init__(self, suffix: str, text: str, name: Name | None = None) -> None:
        super().__init__(suffix, text)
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
    patterns = [_title_pattern(name, title) for name, title in titles]
    pattern = commonest(patterns, "")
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
        value = value.replace(name.stem, STEM)
        if value == name.slug:
            return SLUG
    return re.sub(rf"(?<![0-9])0*{name.number}(?![0-9])", lambda digits: _number_token(digits[0], name), value)


def _number_token(digits: str, name: Name) -> str:
    return DIGITS if digits == name.digits else NUMBER


def date_like(written: Iterable[str], now: datetime) -> str:
    return now.strftime(commonest(filter(None, map(_date_format, written)), _DATE_FORMATS[0]))


def _date_format(written: str) -> str:
    for layout in _DATE_FORMATS:
        try:
            datetime.strptime(written, layout)  # noqa: DTZ007
        except ValueError:
            continue
        return layout
    return ""


def first_status(examples: list[Example], template: Example | None, *, is_complete: bool) -> str:
    """The series' own word for a record that is not decided yet. One that comes with its text is past drafting."""
    used = [one.status for one in (template, *examples) if one and one.status]
    opening = [status for status in used if status.lower() in statuses.OPENING]
    if is_complete:
        opening.sort(key=lambda status: status.lower() != "proposed")
    return opening[0] if opening else _likely_first(used)


def _likely_first(used: list[str]) -> str:
    """Where every record is past it, their later statuses show which life the series' records lead."""
    lower = {status.lower() for status in used}
    if lower.intersection(_AFTER_A_DRAFT):
        return statuses.spelled_like("draft", used)
    return statuses.spelled_like("to do" if "done" in lower else "proposed", used)

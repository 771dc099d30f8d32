"""How a numbered series spells its names, ids, headings and statuses, learned from its latest records."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeVar

from floodmark.config import SeriesConfig
from floodmark.records import frontmatter, names
from floodmark.records.markups import markdown
from floodmark.records.names import Name

T = TypeVar("T")
NEIGHBOURS = 9
# In a pattern, these stand for the parts of a new record. No file's text holds a NUL.
DIGITS, NUMBER, STEM, VALUE = "\0digits\0", "\0number\0", "\0stem\0", "\0value\0"


class Naming(NamedTuple):
    lead: str
    padding: int
    separator: str | None
    """What comes between the number and the slug; None in a series without slugs."""

    def digits(self, number: int) -> str:
        return str(number).zfill(self.padding)

    def short_id(self, number: int) -> str:
        return self.lead + self.digits(number)

    def stem(self, number: int, slug: str) -> str:
        if self.separator is None:
            return self.short_id(number)
        if self.separator == "_":
            slug = slug.replace("-", "_")
        return self.short_id(number) + self.separator + slug


class Style(NamedTuple):
    """Patterns for a new record. An empty one means that the series does without."""

    heading: str
    has_frontmatter: bool
    number_fields: dict[str, str]
    keys: list[str]
    status_line: str
    date_line: str


def latest(held: Mapping[str, Name]) -> list[str]:
    highest = sorted({name.number for name in held.values() if not name.too_long})[-NEIGHBOURS:]
    recent = [path for path, name in held.items() if highest and highest[0] <= name.number <= highest[-1]]
    return sorted(recent, key=lambda path: (held[path].key, path), reverse=True)[:NEIGHBOURS]


def naming(prefix: str, options: SeriesConfig, held: Mapping[str, Name]) -> Naming:
    recent = [held[path] for path in latest(held)]
    configured = f"{options.prefix}-" if options.prefix else ""
    lead = _commonest([name.lead for name in recent if name.prefix == prefix], configured)
    # A leading zero proves a width. With none, every width fits, and the narrowest is the safe one.
    widths = [len(name.digits) for name in recent if name.digits[0] == "0"]
    padding = _commonest(widths, min((len(name.digits) for name in held.values()), default=4))
    separators = [name.tail[: len(name.tail) - len(name.tail.lstrip("-_. "))] or None for name in recent]
    return Naming(lead, options.padding or padding, _commonest(separators, "-"))


def learn(neighbours: list[tuple[Name, str]]) -> Style:
    if not neighbours:
        return Style(f"{DIGITS}. ", False, {}, [], f"Status: {VALUE}", f"Date: {VALUE}")
    heads = [frontmatter.read(text) for _, text in neighbours]
    fenced = [(name, head) for (name, _), head in zip(neighbours, heads, strict=True) if head.fence]
    counts = Counter(key for _, head in fenced for key in head.fields)
    keys = [key for key, count in counts.items() if 2 * count > len(fenced)]
    numbered = {
        key: _commonest([_number_pattern(key, head.text(key), name) for name, head in fenced], "") for key in keys
    }
    bodies = [(name, text[head.body :]) for (name, text), head in zip(neighbours, heads, strict=True)]
    return Style(
        _commonest([_heading_pattern(name, body) for name, body in bodies], ""),
        2 * len(fenced) >= len(neighbours),
        {key: pattern for key, pattern in numbered.items() if pattern},
        keys,
        _commonest([_line_pattern(body, "status") for _, body in bodies], ""),
        _commonest([_line_pattern(body, "date") for _, body in bodies], ""),
    )


def fill(pattern: str, name: Name, value: str = "") -> str:
    for token, text in ((STEM, name.stem), (DIGITS, name.digits), (NUMBER, str(name.number)), (VALUE, value)):
        pattern = pattern.replace(token, text)
    return pattern


def _commonest(values: Iterable[T], default: T) -> T:
    """Ties go to the first seen, which is the latest record."""
    return next((value for value, _ in Counter(values).most_common(1)), default)


def _digits_token(digits: str, name: Name) -> str:
    return DIGITS if digits == name.digits else NUMBER


def _number_pattern(key: str, value: str, name: Name) -> str:
    if key == "id" and value.endswith(name.stem):
        return value.removesuffix(name.stem) + STEM
    match = re.fullmatch(r"(\D*)([0-9]{1,30})", value)
    if match and names.id_key(value) == (name.number, "") and (key in ("id", "number", "nav_order", name.prefix)):
        return match[1] + _digits_token(match[2], name)
    return ""


def _heading_pattern(name: Name, body: str) -> str:
    """What comes before the title. VALUE alone stands for an unnumbered heading."""
    span = markdown.title_span(body)
    if span is None:
        return ""
    heading = body[span[0] : span[1]]
    found = markdown.heading_number(heading)
    if found is None or int(found.digits) != name.number:
        return VALUE
    after = heading[found.start + len(found.digits) + len(found.sub) : found.title_start].removeprefix(name.tail)
    return heading[: found.start] + _digits_token(found.digits, name) + (after or ": ")


def _line_pattern(body: str, key: str) -> str:
    if line := markdown.field_lines(body).get(key):
        return body[line.start() : line.start(2)] + VALUE
    under_heading = any(section.name == key for section in markdown.sections(body[:8192]))
    return f"## {key.title()}\n\n{VALUE}" if under_heading else ""

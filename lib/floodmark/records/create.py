"""The text of a new record: its series' template or skeleton, with its own values put in."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from floodmark.markup import field_key, formats, frontmatter, ids, in_a_cell, paragraphs, statuses
from floodmark.markup.document import Document
from floodmark.markup.frontmatter_editor import Digits, Settable, compose, set_fields
from floodmark.records import conventions
from floodmark.records.conventions import (
    DIGITS,
    NUMBER_KEYS,
    TITLE,
    Example,
    filled_in,
    skeleton_of,
    template_title_pattern,
    usual_fields,
    with_number,
    with_usual_fields,
    without_example_links,
)
from floodmark.records.names import Name
from floodmark.support import regex
from floodmark.support.errors import RefusalError
from floodmark.support.splice import Replacement
from floodmark.support.tally import of_most

_DATE_KEY = regex.lazy(
    r"(?:(?:start|creation|created|updated)[-_]?)?date|(?:date[-_]|last[-_])?(?:created|updated?)(?:[-_]?(?:at|on))?"
)

_SEVERAL = 5
_SECTIONS = ("Context", "Decision", "Consequences")
# Indented lines go on with the value above them.
_REST_OF_VALUE = regex.lazy(r"(?:[^\n]*\n[ \t]+(?![-*+] |[A-Za-z][\w -]*:\s)(?=\S))*[^\n]*")
# A header that has a Status column; and after its rule, any row that the skeleton has kept.
_STATUS_TABLE = regex.lazy(r"(?im)^((?=\|).*\|[ *]*+status[ *]*+\|.*)\n\|[ :]*+-.*((?:\n\|.*)?)")
_CELL = regex.lazy(r"[ *]*+([^|]+?)[ *]*+(?=\|)")


def from_template(template: str, head: frontmatter.Header, given: Mapping[str, Settable]) -> str:
    """The template's frontmatter with our values. Its placeholders may not be YAML, and then only its keys stay."""
    with suppress(RefusalError):
        edited = set_fields(template[: head.body].lstrip(), given)
        # A tool that reads it line by line would take a comment after a quoted value for part of it.
        return re.sub(r"""(?m)^(\w+: *(?:"[^"\n]*"|'(?:[^'\n]|'')*'|\[\]|null)) +#.*$""", r"\1", edited).rstrip() + "\n"
    return compose({**dict.fromkeys(head.fields), **given}, "")


def without_heading(body: str) -> str:
    """Text without the heading that it opens with, since the record gets its own."""
    return re.sub(r"\A\s*# [^\n]*", "", body).strip("\n").rstrip()


class Draft(NamedTuple):
    """What the writer gave."""

    slug: str
    title: str
    status: str
    """Empty for the series' own first status."""
    body: str = ""
    source: str = ""
    category: str = ""
    tags: tuple[str, ...] = ()
    is_complete: bool = False
    """It came with a title and a body."""


class Models(NamedTuple):
    """What a new record is modelled on."""

    template: str
    neighbours: list[tuple[Name, str]]
    """The latest records and their texts."""
    suffix: str
    """It says which markup they are in."""


class Values:
    def __init__(
        self, name: Name, draft: Draft, now: datetime, neighbours: list[Example], template: Example | None
    ) -> None:
        self._name, self._title, self._now = name, draft.title, now
        self._given = {"tags": ", ".join(draft.tags), "source": draft.source, "category": draft.category}
        self._neighbours, self._template = neighbours, template
        self.today = now.date().isoformat()
        used = [one.status for one in neighbours if one.status]
        given = draft.status and statuses.spelled_like(draft.status, used or [draft.status])
        self.status = given or conventions.first_status(neighbours, template, is_complete=draft.is_complete)

    def of(self, key: str, in_model: str) -> str:
        """Nothing if the field stays as it is in the model."""
        if key in statuses.KEYS:
            return self.status
        if self._given.get(key):
            return self._given[key]
        if key in ("title", "name", "feature_name"):  # the last is in Rust's RFCs, and in the many that copy them
            titles = [(one.name, one.value(key)) for one in self._neighbours if one.has(key)]
            return self.by_pattern(conventions.title_pattern(titles) or TITLE)
        if _DATE_KEY.fullmatch(key):
            return conventions.date_like((one.value(key) for one in self._neighbours), self._now)
        if pattern := conventions.value_pattern(key, self._neighbours):
            return self.by_pattern(pattern)
        if not self._template and (setting := conventions.shared_setting(key, self._neighbours)):  # or it has defaults
            return setting
        if key in (*NUMBER_KEYS, self._name.prefix):
            numbered = with_number(in_model, self._name.digits)
            return numbered if numbered != in_model else self._name.digits
        filled = self.in_placeholders(in_model)
        is_yet_to_come = "date" in key or "YYYY" in in_model
        return "" if filled == in_model or is_yet_to_come else filled

    def by_pattern(self, pattern: str) -> str:
        return conventions.fill(pattern, self._name, self._title)

    def in_placeholders(self, text: str, as_text: Callable[[str], str] = str) -> str:
        name = self._name
        words = {"number": name.digits, "stem": name.stem, "title": as_text(self._title), "status": self.status}
        return filled_in(text, {**words, "date": self.today})


class RecordComposer:
    """A model, which is the template or else a skeleton of the neighbours, with this record's values put in."""

    def __init__(self, name: Name, draft: Draft, now: datetime, models: Models) -> None:
        self._draft = draft
        self._suffix = models.suffix
        self._markup = formats.of(models.suffix)
        self._neighbours = [Example(models.suffix, text, other) for other, text in models.neighbours]
        self._template = template = Example(models.suffix, models.template) if models.template else None
        blank = self._blank = conventions.blank_title(template) if template else None
        self._instructions = ""
        """The sections above a template's title. They are kept as they are, unless the writer brings a text."""
        if template and blank and blank != template.headings[0]:
            self._instructions = "" if draft.body else template.text[template.head.body : blank.start]
            self._template = Example(models.suffix, template.spliced(template.head.body, blank.start, "").text)
        self._values = Values(name, draft, now, self._neighbours, self._template)

    def text(self) -> str:
        model = Document(self._suffix, self._model())
        body = self._titled(self._filled_body(model.body), model)
        if self._draft.body:
            body = self._with_own_sections(body)
        # The series may have no place for a status that the writer asked for.
        lacks_status = bool(self._draft.status) and not body.status_spans
        if model.head.fence is None:
            if lacks_status:
                body = paragraphs.with_paragraph(
                    body, body.title.end if body.title else 0, f"Status: {self._values.status}"
                )
            return (self._instructions + body.text).rstrip() + "\n"
        fields = self._fields(model.head)
        if lacks_status and model.fields.keys().isdisjoint(statuses.KEYS):
            fields["status"] = self._values.status
        return (from_template(model.text, model.head, fields) + self._instructions + body.text).rstrip() + "\n"

    def _model(self) -> str:
        if self._template:
            text = without_example_links(self._without_own_flags(self._template))
            return text if self._template.head.fence else with_usual_fields(text, self._neighbours)
        if self._neighbours:
            return skeleton_of(self._neighbours)
        sections = (self._markup.heading(section, 2) for section in _SECTIONS)
        return "\n\n".join((self._markup.heading("N. Title", 1), "Date:", "Status:", *sections))

    def _without_own_flags(self, template: Example) -> str:
        """The template without flags such as `hidden: true` that none of several records has."""
        text = template.text
        for key in (*template.head.fields, *template.lines) if len(self._neighbours) >= _SEVERAL else ():
            if template.value(key) == "true" and not any(one.has(key) for one in self._neighbours):
                written = "[-_]".join(map(re.escape, re.split("[-_]", key)))
                text = re.sub(rf"(?im)^:?{written}: *true *\n", "", text)
        return text

    def _fields(self, head: frontmatter.Header) -> dict[str, Settable]:
        """What to set in the model's frontmatter, with the usual keys that a template lacks."""
        usual = usual_fields(self._neighbours)
        fields = {key: empty for key, empty in usual.items() if key.lower() not in head.fields}
        for key in (*head.fields, *fields):
            if value := self._values.of(key.lower(), head.text(key)):
                fields[key] = self._bare_if_usual(key, value)
        draft = self._draft
        given: dict[str, Settable] = {"source": draft.source, "category": draft.category}
        given["labels" if "labels" in head.fields else "tags"] = list(draft.tags)
        return fields | {key: value for key, value in given.items() if value}

    def _bare_if_usual(self, key: str, value: str) -> str:
        """Mark a number or `false` to be written without quotes, unless the latest record quotes it."""
        is_quoted = self._neighbours and re.search(rf"""(?im)^{re.escape(key)}: *["']""", self._neighbours[0].text)
        return Digits(value) if (value.isdigit() or value == "false") and not is_quoted else value

    def _filled_body(self, text: str) -> Document:
        """The body with this record's values in its placeholders, fields, and Status and Date sections."""
        model = Example(self._suffix, text)
        body = (
            Document(self._suffix, self._values.in_placeholders(text, self._markup.as_text))
            if self._template
            else model
        )
        lines = conventions.lines_further_down(body) | body.lines if self._template else body.lines
        values = {key: self._values.of(key, model.value(key)) for key in lines}
        body = body.edited(*(_in_line(body, line, values[key]) for key, line in lines.items() if values[key]))
        if not self._template and (table := _STATUS_TABLE.search(body.text)) and self._neighbours[0].status_cell:
            row = _CELL.sub(lambda title: f" {in_a_cell(self._values.of(field_key(title[1]), ''))} ", table[1])
            body = body.spliced(*table.span(2), f"\n{row}")
        sections = {"date": self._values.today}
        if self._template or self._draft.status or any(one.status for one in self._neighbours):
            # A series may write `accepted` in a field, and `Accepted` here.
            spans = ((one, one.under_status_heading) for one in self._neighbours)
            used = [statuses.word_of(one.text[slice(*span)]) for one, span in spans if span]
            sections["status"] = statuses.spelled_like(self._values.status, used) if any(used) else self._values.status
        for name, value in sections.items():
            if heading := next((heading for heading in body.headings if heading.name == name), None):
                body = body.spliced(*body.span_under(heading), f"\n\n{value}\n\n")
        return body

    def _titled(self, body: Document, model: Document) -> Document:
        """The body with its title heading. It gets none if the series has none, unless it would be empty."""
        needs_none = "title" in model.fields or "title" in body.lines or (self._neighbours and body.text.strip())
        old, in_model = (one.headings[0] if self._blank else one.title for one in (body, model))
        if old and "name" in body.lines and old.text in of_most([[one.heading] for one in self._neighbours]):
            return body  # `Meta`, say, which they all have
        pattern = conventions.title_pattern([(one.name, one.heading) for one in self._neighbours])
        if in_model:
            is_skeleton = self._neighbours and not self._template
            pattern = pattern or TITLE if is_skeleton else template_title_pattern(in_model.text, pattern)
        if pattern == TITLE and ids.in_heading(self._draft.title)[0]:  # the title alone would read as another number
            pattern = f"{DIGITS}. {TITLE}"
        title = self._values.by_pattern(pattern or ("" if needs_none else TITLE))
        title += "**" * (title.startswith("**") and title.count("**") == 1)
        if old:
            is_tight = body.text[old.text_start - 1] == "#"
            return body.retitled(old, f" {title}" if is_tight else title)
        if title:
            return Document(self._suffix, f"{self._markup.heading(title, 1)}\n\n{body.text.lstrip()}")
        return body

    def _with_own_sections(self, body: Document) -> Document:
        """The writer's sections take the place of the model's, after its title, fields, status and date."""
        own = Document(self._suffix, without_heading(self._draft.body))
        kept = {"status", "date"} - {heading.name for heading in own.headings}
        others = (heading.start for heading in body.headings if heading != body.title and heading.name not in kept)
        return Document(self._suffix, f"{body.text[: next(others, None)].rstrip()}\n\n{own.text}")


def _in_line(body: Document, line: re.Match[str], value: str) -> Replacement:
    start, end = line.span(2)
    label_end = len(body.text[:start].rstrip(" "))
    if body.text.startswith("|", end):  # a table's cell keeps its width
        return Replacement(label_end, end, f" {in_a_cell(body.markup.as_text(value))} ".ljust(end - label_end))
    rest = _REST_OF_VALUE.match(body.text, start)
    hard_break = "  " if line[2].endswith("  ") else ""
    gap = "" if value.startswith("//") else " "  # the colon is a URL's
    return Replacement(label_end, rest.end() if rest else end, f"{gap}{value}{hard_break}")

"""A new record that looks like its series' template, and like its latest records."""

import re
from datetime import datetime

from floodmark.markup import formats, frontmatter, ids, statuses
from floodmark.markup.document import Document
from floodmark.markup.frontmatter import Digits, Settable
from floodmark.markup.syntax import in_a_cell
from floodmark.records.names import Name
from floodmark.records.schemes import conventions, placeholders, skeleton
from floodmark.records.schemes.compose import from_template, without_heading
from floodmark.records.schemes.conventions import DIGITS, TITLE, Example
from floodmark.records.schemes.scheme import Draft, Models
from floodmark.records.schemes.values import Values
from floodmark.support import regex
from floodmark.support.splice import Replacement

_SEVERAL = 5
_SECTIONS = ("Context", "Decision", "Consequences")
# Indented lines go on with the value above them.
_REST_OF_VALUE = regex.lazy(r"(?:[^\n]*\n[ \t]+(?![-*+] |[A-Za-z][\w -]*:\s)(?=\S))*[^\n]*")


class Imitation:
    """A model, which is the template or else a skeleton of the neighbours, with this record's values put in."""

    def __init__(self, name: Name, draft: Draft, now: datetime, models: Models) -> None:
        self._draft, self._suffix, self._markup = draft, models.suffix, formats.of(models.suffix)
        self._neighbours = [Example(models.suffix, text, other) for other, text in models.neighbours]
        self._template = Example(models.suffix, models.template) if models.template else None
        self._values = Values(name, draft, now, self._neighbours, self._template)

    def text(self) -> str:
        model = Document(self._suffix, self._model())
        body = self._titled(self._filled_body(model.body), model)
        if self._draft.body:
            body = self._with_own_sections(body)
        # The series may have no place for a status that the writer asked for.
        lacks_status = bool(self._draft.status) and not body.status_spans
        if model.head.fence is None:
            return (self._with_status_line(body) if lacks_status else body.text).rstrip() + "\n"
        fields = self._fields(model.head)
        if lacks_status and model.fields.keys().isdisjoint(statuses.KEYS):
            fields["status"] = self._values.status
        return (from_template(model.text, model.head, fields) + body.text).rstrip() + "\n"

    def _model(self) -> str:
        if self._template:
            text = placeholders.unlinked(self._without_own_flags(self._template))
            return text if self._template.head.fence else skeleton.with_usual_fields(text, self._neighbours)
        if self._neighbours:
            return skeleton.of(self._neighbours)
        sections = (self._markup.heading(section, 2) for section in _SECTIONS)
        return "\n\n".join((self._markup.heading("N. Title", 1), "Date:", "Status:", *sections))

    def _without_own_flags(self, template: Example) -> str:
        """A `hidden: true` that none of several records has is about the template itself."""
        text = template.text
        if len(self._neighbours) < _SEVERAL:
            return text
        for key in (*template.head.fields, *template.lines):
            if template.value(key) == "true" and not any(one.has(key) for one in self._neighbours):
                written = "[-_]".join(map(re.escape, re.split("[-_]", key)))
                text = re.sub(rf"(?im)^:?{written}: *true *\n", "", text)
        return text

    def _fields(self, head: frontmatter.Header) -> dict[str, Settable]:
        """What to set in the model's frontmatter, with the usual keys that a template lacks."""
        usual = skeleton.usual_fields(self._neighbours)
        fields = {key: empty for key, empty in usual.items() if key.lower() not in head.fields}
        for key in (*head.fields, *fields):
            if value := self._values.of(key.lower(), head.text(key)):
                fields[key] = self._bare_if_usual(key, value)
        draft = self._draft
        given: dict[str, Settable] = {"source": draft.source, "category": draft.category}
        given["labels" if "labels" in head.fields else "tags"] = list(draft.tags)
        return fields | {key: value for key, value in given.items() if value}

    def _bare_if_usual(self, key: str, value: str) -> str:
        """A number, or `false`, is quoted only where the latest record quotes it."""
        if not (value.isdigit() or value == "false"):
            return value
        quoted = re.compile(rf"""(?im)^{re.escape(key)}: *["']""")
        if self._neighbours and quoted.search(self._neighbours[0].text):
            return value
        return Digits(value)

    def _filled_body(self, text: str) -> Document:
        """With this record's values in its placeholders, its fields, and its Status and Date sections."""
        model = Example(self._suffix, text)
        body = (
            Document(self._suffix, self._values.in_placeholders(text, self._markup.as_text))
            if self._template
            else model
        )
        values = {key: self._values.of(key, model.value(key)) for key in body.lines}
        body = body.edited(*(_in_line(body, line, values[key]) for key, line in body.lines.items() if values[key]))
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
        """A series may do without headings for titles, but a record cannot be empty."""
        needs_none = "title" in model.fields or "title" in body.lines or (self._neighbours and body.text.strip())
        pattern = self._title_pattern(model.heading or ("Title" if model.title else ""))
        title = self._values.by_pattern(pattern or ("" if needs_none else TITLE))
        if body.title:
            is_tight = body.text[body.title.text_start - 1] == "#"
            return body.retitled(body.title, f" {title}" if is_tight else title)
        if title:
            return Document(self._suffix, f"{self._markup.heading(title, 1)}\n\n{body.text.lstrip()}")
        return body

    def _title_pattern(self, in_model: str) -> str:
        pattern = conventions.title_pattern([(one.name, one.heading) for one in self._neighbours])
        is_skeleton = self._neighbours and not self._template
        if in_model and is_skeleton:
            pattern = pattern or TITLE
        elif in_model:
            pattern = placeholders.title_pattern(in_model, pattern)
        if pattern == TITLE and ids.in_heading(self._draft.title)[0]:  # the title alone would read as another number
            return f"{DIGITS}. {TITLE}"
        return pattern

    def _with_own_sections(self, body: Document) -> Document:
        """The writer's sections take the place of the model's, after its title, fields, status and date."""
        own = Document(self._suffix, without_heading(self._draft.body))
        kept = {"status", "date"} - {heading.name for heading in own.headings}
        others = (heading.start for heading in body.headings if heading != body.title and heading.name not in kept)
        return Document(self._suffix, f"{body.text[: next(others, None)].rstrip()}\n\n{own.text}")

    def _with_status_line(self, body: Document) -> str:
        end = body.title.end if body.title else 0
        return f"{body.text[:end]}\n\nStatus: {self._values.status}\n\n{body.text[end:].lstrip()}".lstrip()


def _in_line(body: Document, line: re.Match[str], value: str) -> Replacement:
    start, end = line.span(2)
    label_end = len(body.text[:start].rstrip(" "))
    if body.text.startswith("|", end):  # a table's cell keeps its width
        return Replacement(label_end, end, f" {in_a_cell(body.markup.as_text(value))} ".ljust(end - label_end))
    rest = _REST_OF_VALUE.match(body.text, start)
    hard_break = "  " if line[2].endswith("  ") else ""
    gap = "" if value.startswith("//") else " "  # the colon is a URL's
    return Replacement(label_end, rest.end() if rest else end, f"{gap}{value}{hard_break}")

"""A new record that looks like its series' template, and like its latest records."""

import re
from datetime import datetime

from floodmark.records import frontmatter, statuses
from floodmark.records.frontmatter import Digits, Settable
from floodmark.records.markups import Markup, outline
from floodmark.records.names import Name
from floodmark.records.numerals import heading_number
from floodmark.records.schemes import conventions, placeholders, skeleton
from floodmark.records.schemes.compose import from_template, without_heading
from floodmark.records.schemes.conventions import DIGITS, TITLE, Example
from floodmark.records.schemes.scheme import Draft, Models
from floodmark.records.schemes.values import Values
from floodmark.support import regex

_COMMENT_FOR_A_TITLE = regex.lazy(r"^(#)[ \t]*+(?:<!--(?:(?!-->).)*+-->[ \t]*+)?$", re.MULTILINE)
_SEVERAL = 5
_SECTIONS = ("Context", "Decision", "Consequences")
# Indented lines go on with the value above them.
_REST_OF_VALUE = regex.lazy(r"(?:[^\n]*\n[ \t]+(?![-*+] |[A-Za-z][\w -]*: )(?=\S))*[^\n]*")


class Imitation:
    """A model, which is the template or else a skeleton of the neighbours, with this record's values put in."""

    def __init__(self, name: Name, draft: Draft, now: datetime, models: Models) -> None:
        self._draft, self._markup = draft, models.markup
        self._neighbours = [Example.of(other, text, models.markup) for other, text in models.neighbours]
        self._template = Example.of(None, models.template, models.markup) if models.template else None
        self._values = Values(name, draft, now, self._neighbours, self._template)

    def text(self) -> str:
        model = self._model()
        head = frontmatter.read(model)
        body = self._filled_body(model[head.body :], has_title_field="title" in head.fields)
        if self._draft.body:
            body = self._with_own_sections(body)
        # The series may have no place for a status that the writer asked for.
        lacks_status = bool(self._draft.status) and not statuses.spans(body, self._markup)
        if head.fence is None:
            return (self._with_status_line(body) if lacks_status else body).rstrip() + "\n"
        fields = self._fields(head)
        if lacks_status and head.fields.keys().isdisjoint(statuses.KEYS):
            fields["status"] = self._values.status
        return (from_template(model, head, fields) + body).rstrip() + "\n"

    def _model(self) -> str:
        if self._template:
            text = placeholders.unlinked(self._without_own_flags(self._template))
            return text if self._template.head.fence else skeleton.with_usual_fields(text, self._neighbours)
        if self._neighbours:
            return skeleton.of(self._neighbours, self._markup)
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

    def _filled_body(self, body: str, *, has_title_field: bool) -> str:
        body = _COMMENT_FOR_A_TITLE.sub(r"\1 Title", body, count=1)
        model = Example.of(None, body, self._markup)
        if self._template:
            body = self._values.in_placeholders(body, self._markup.as_text)
        for key, line in reversed(self._markup.field_lines(body).items()):
            if value := self._values.of(key, model.value(key)):
                body = _with_value(line, body, value, self._markup)
        if self._has_a_status():
            body = _with_section(body, self._markup, "status", self._status_under_heading())
        body = _with_section(body, self._markup, "date", self._values.today)
        if has_title_field or "title" in model.lines or self._may_go_untitled(body):
            return self._titled(body, model.heading, otherwise="")
        return self._titled(body, model.heading, otherwise=TITLE)

    def _has_a_status(self) -> bool:
        return bool(self._template or self._draft.status or any(one.status for one in self._neighbours))

    def _may_go_untitled(self, body: str) -> bool:
        """A series may do without titles, but a record cannot be empty."""
        return bool(self._neighbours and body.strip())

    def _status_under_heading(self) -> str:
        """A series may write `accepted` in a field, and `Accepted` here."""
        used = []
        for one in self._neighbours:
            if span := statuses.under_heading(one.text, self._markup, one.head.body):
                used.append(statuses.word_of(one.text[span[0] : span[1]]))
        if any(used):
            return conventions.spelled_like(self._values.status, used)
        return self._values.status

    def _titled(self, body: str, in_model: str, *, otherwise: str) -> str:
        markup = self._markup
        title = self._values.by_pattern(self._title_pattern(in_model) or otherwise)
        if in_model:
            old = next(heading for heading in markup.headings(body) if heading.level == 1)
            return markup.retitled(body, old, title)
        if title:
            return f"{markup.heading(title, 1)}\n\n{body.lstrip()}"
        return body

    def _title_pattern(self, in_model: str) -> str:
        pattern = conventions.title_pattern([(one.name, one.heading) for one in self._neighbours])
        is_skeleton = self._neighbours and not self._template
        if in_model and is_skeleton:
            pattern = pattern or TITLE
        elif in_model:
            pattern = placeholders.title_pattern(in_model, pattern)
        if pattern == TITLE and heading_number(self._draft.title):  # the title alone would read as another number
            return f"{DIGITS}. {TITLE}"
        return pattern

    def _with_own_sections(self, body: str) -> str:
        """The writer's sections take the place of the model's, after its title, fields, status and date."""
        own = without_heading(self._draft.body)
        kept = {"status", "date"} - {heading.name for heading in self._markup.headings(own)}
        title = Example.of(None, body, self._markup).heading
        for heading in self._markup.headings(body):
            if heading.text != title and heading.name not in kept:
                body = body[: heading.start]
                break
        return f"{body.rstrip()}\n\n{own}"

    def _with_status_line(self, body: str) -> str:
        end = next((heading.end for heading in self._markup.headings(body) if heading.level == 1), 0)
        return f"{body[:end]}\n\nStatus: {self._values.status}\n\n{body[end:].lstrip()}".lstrip()


def _with_value(line: re.Match[str], body: str, value: str, markup: Markup) -> str:
    start, end = line.span(2)
    label = body[:start].rstrip(" ")
    if body[end : end + 1] == "|":  # a table's cell keeps its width
        return f"{label} {outline.in_a_cell(markup.as_text(value))} ".ljust(end) + body[end:]
    if rest := _REST_OF_VALUE.match(body, start):
        end = rest.end()
    hard_break = "  " if line[2].endswith("  ") else ""
    gap = "" if value.startswith("//") else " "  # the colon is a URL's
    return f"{label}{gap}{value}{hard_break}{body[end:]}"


def _with_section(body: str, markup: Markup, name: str, value: str) -> str:
    headings = markup.headings(body)
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        if heading.name == name:
            rest = body[following.start :] if following else ""
            return f"{body[: heading.end]}\n\n{value}\n\n{rest}"
    return body

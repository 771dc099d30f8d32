"""A new record that looks like its series' template, and like its latest records."""

import re
from datetime import datetime

from floodmark.records import frontmatter, statuses
from floodmark.records.frontmatter import Digits, Settable
from floodmark.records.markups import Markup
from floodmark.records.names import Name
from floodmark.records.numerals import heading_number
from floodmark.records.schemes import conventions, placeholders, skeleton
from floodmark.records.schemes.compose import from_template, without_heading
from floodmark.records.schemes.conventions import DIGITS, NUMBER_KEYS, TITLE, Example
from floodmark.records.schemes.scheme import Draft, Models

_DATE_KEY = re.compile(
    r"(?:(?:start|creation|created|updated)[-_]?)?(?:date|at|on)|(?:date[-_]|last[-_])?(?:created|updated)"
)
_SEVERAL = 5
_SECTIONS = ("Context", "Decision", "Consequences")
# Indented lines go on with the value above them.
_REST_OF_VALUE = re.compile(r"(?:[^\n]*\n[ \t]+(?![-*+] |[A-Za-z][\w -]*: )(?=\S))*[^\n]*")


class Imitation:
    """A model, which is the template or else a skeleton of the neighbours, with this record's values put in."""

    def __init__(self, name: Name, draft: Draft, now: datetime, models: Models) -> None:
        self._name, self._draft, self._now, self._markup = name, draft, now, models.markup
        self._neighbours = [Example.of(other, text, models.markup) for other, text in models.neighbours]
        self._template = Example.of(None, models.template, models.markup) if models.template else None
        used = [one.status for one in self._neighbours if one.status]
        self._has_statuses = bool(
            used or draft.status or not self._neighbours or (self._template and self._template.status)
        )
        if draft.status:
            self._status = conventions.spelled_like(draft.status, used) if used else draft.status
        else:
            self._status = conventions.first_status(self._neighbours, self._template, is_complete=draft.is_complete)

    def text(self) -> str:
        model = self._model()
        head = frontmatter.read(model)
        body = self._filled_body(model[head.body :], has_title_field="title" in head.fields)
        if self._draft.body:
            body = self._with_own_sections(body)
        fields = self._fields(head) if head.fence else {}
        if self._draft.status and not (fields.keys() & statuses.KEYS or statuses.spans(body, self._markup)):
            fields, body = self._with_status(fields, body, is_fenced=head.fence is not None)
        return (from_template(model, head, fields) if head.fence else "") + body.rstrip() + "\n"

    def _model(self) -> str:
        if self._template:
            return placeholders.unlinked(self._without_own_flags(self._template))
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
                text = re.sub(rf"(?im)^:?{re.sub('[-_]', '[-_]', key)}: *true *\n", "", text)
        return text

    def _status_under_heading(self) -> str:
        """A series may write `accepted` in a field, and `Accepted` here."""
        used = []
        for one in self._neighbours:
            if span := statuses.under_heading(one.text, self._markup, one.head.body):
                used.append(statuses.word_of(one.text[span[0] : span[1]]))
        return conventions.spelled_like(self._status, used) if any(used) else self._status

    def _fields(self, head: frontmatter.Header) -> dict[str, Settable]:
        lacking = {
            key: empty
            for key, empty in skeleton.usual_fields(self._neighbours).items()
            if key.lower() not in head.fields
        }
        fields = dict(lacking)
        for key in (*head.fields, *lacking):
            if value := self._value(key.lower(), head.text(key)):
                fields[key] = Digits(value) if self._stands_bare(key.lower(), value) else value
        draft = self._draft
        given: dict[str, Settable] = {"source": draft.source, "category": draft.category}
        given["labels" if "labels" in head.fields else "tags"] = list(draft.tags)
        return fields | {key: value for key, value in given.items() if value}

    def _stands_bare(self, key: str, value: str) -> bool:
        """A number, or a constant such as `false`, is quoted only where the neighbours quote it."""
        quoted = re.compile(rf"""(?im)^{re.escape(key)}: *["']""")
        return (value.isdigit() or value == "false") and not any(
            quoted.search(one.text) for one in self._neighbours[:1]
        )

    def _value(self, key: str, in_model: str) -> str:
        """What a field becomes. Nothing if it stays as it is in the model."""
        if key in statuses.KEYS:
            return self._status
        if key == "title":
            titles = [(one.name, one.value(key)) for one in self._neighbours if one.has(key)]
            return self._from(conventions.title_pattern(titles) or TITLE)
        if _DATE_KEY.fullmatch(key):
            return conventions.date_like((one.value(key) for one in self._neighbours), self._now)
        pattern = conventions.value_pattern(key, self._neighbours)
        if "\0" in pattern or (pattern and not self._template):
            return self._from(pattern)
        if key in (*NUMBER_KEYS, self._name.prefix):
            numbered = placeholders.with_number(in_model, self._name.digits)
            return numbered if numbered != in_model else self._name.digits
        filled = placeholders.filled(in_model, self._words())
        return filled if filled != in_model and "date" not in key and "YYYY" not in in_model else ""

    def _from(self, pattern: str) -> str:
        return conventions.fill(pattern, self._name, self._draft.title)

    def _words(self) -> dict[str, str]:
        name, today = self._name, self._now.date().isoformat()
        return {
            "number": name.digits,
            "stem": name.stem,
            "title": self._draft.title,
            "date": today,
            "status": self._status,
        }

    def _filled_body(self, body: str, *, has_title_field: bool) -> str:
        model = Example.of(None, body, self._markup)
        if self._template:
            body = placeholders.filled(body, self._words())
        for key, line in reversed(self._markup.field_lines(body).items()):
            if value := self._value(key, model.value(key)):
                body = _with_value(line, body, value)
        if self._has_statuses:
            body = _with_section(body, self._markup, "status", self._status_under_heading())
        body = _with_section(body, self._markup, "date", self._now.date().isoformat())
        return self._titled(body, model.heading, is_needed=not (has_title_field or "title" in model.lines))

    def _titled(self, body: str, in_model: str, *, is_needed: bool) -> str:
        markup = self._markup
        pattern = conventions.title_pattern([(one.name, one.heading) for one in self._neighbours])
        if in_model and (self._template or not self._neighbours):
            pattern = placeholders.title_pattern(in_model, pattern)
        elif in_model or (is_needed and not (self._neighbours and body.strip())):
            pattern = pattern or TITLE
        if pattern == TITLE and heading_number(self._draft.title):  # the title alone would read as another number
            pattern = f"{DIGITS}. {TITLE}"
        if not pattern:
            return body
        if in_model:
            old = next(heading for heading in markup.headings(body) if heading.level == 1)
            return markup.retitled(body, old, self._from(pattern))
        return f"{markup.heading(self._from(pattern), 1)}\n\n{body.lstrip()}"

    def _with_own_sections(self, body: str) -> str:
        """The writer's sections take the place of the model's, after its title, fields, status and date."""
        own = without_heading(self._draft.body)
        given = {heading.name for heading in self._markup.headings(own)}
        title = Example.of(None, body, self._markup).heading
        for heading in self._markup.headings(body):
            if heading.text != title and (heading.name in given or heading.name not in ("status", "date")):
                body = body[: heading.start]
                break
        return f"{body.rstrip()}\n\n{own}"

    def _with_status(
        self, fields: dict[str, Settable], body: str, *, is_fenced: bool
    ) -> tuple[dict[str, Settable], str]:
        """The series has no place for one, but the writer asked for it."""
        if is_fenced:
            return {**fields, "status": self._status}, body
        end = next((heading.end for heading in self._markup.headings(body) if heading.level == 1), 0)
        return fields, f"{body[:end]}\n\nStatus: {self._status}\n\n{body[end:].lstrip()}".lstrip()


def _with_value(line: re.Match[str], body: str, value: str) -> str:
    start, end = line.span(2)
    if body[end : end + 1] == "|":  # a table's cell keeps its width
        label = body[:start].rstrip(" ")
        return f"{label} {value} ".ljust(end) + body[end:]
    rest = _REST_OF_VALUE.match(body, start)
    hard_break = "  " if line[2].endswith("  ") else ""
    return f"{body[:start].rstrip(' ')} {value}{hard_break}{body[rest.end() if rest else end :]}"


def _with_section(body: str, markup: Markup, name: str, value: str) -> str:
    headings = markup.headings(body)
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        if heading.name == name:
            rest = body[following.start :] if following else ""
            return f"{body[: heading.end]}\n\n{value}\n\n{rest}"
    return body

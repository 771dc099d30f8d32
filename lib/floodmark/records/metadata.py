"""Everything that checks and listings need from a record's content, small enough to cache."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from floodmark.records import frontmatter, layouts, markups, pointers, statuses
from floodmark.records.markups import Markup, conflicts, markdown
from floodmark.records.numerals import heading_number
from floodmark.support import clock
from floodmark.support.encoding import decode
from floodmark.support.words import one_line

DATES = ("created", "accepted_date", "resolved_date", "deferred_date", "dismissed_date", "deferred_until")
SECTION_NAMES = ("abstract", "context", "introduction", "motivation", "overview", "status", "summary")
_LONGEST_FIELD = 1000


class Metadata(NamedTuple):
    """Flat, so that a JSON round trip gives it back unchanged: lists are joined with newlines."""

    fault: str = ""
    detail: str = ""
    id: str = ""
    title: str = ""
    has_title: bool = False
    status: str = ""
    source: str = ""
    category: str = ""
    created: str = ""
    deferred_until: str = ""
    responded: bool = False
    tag_lines: str = ""
    bad_date_lines: str = ""
    link_lines: str = ""
    heading_label: str = ""
    heading_id: str = ""
    heading_form: str = ""
    """What the heading has before the title's words, with N for the number: `ADR-N: `."""
    is_pointer: bool = False
    conflict_line: int = 0

    @property
    def tags(self) -> list[str]:
        return self.tag_lines.splitlines()


class _Title(NamedTuple):
    words: str
    label: str = ""
    number: str = ""
    form: str = ""


def unreadable(reason: str) -> Metadata:
    return Metadata("unreadable", reason)


def fields_of(text: str, markup: Markup = markdown) -> frontmatter.Header:
    """The frontmatter; or, for a record that has none, its `Key: value` lines."""
    head = frontmatter.read(text)
    if head.fault != "absent":
        return head
    lines = {key: match[2].strip() for key, match in markup.field_lines(text).items()}
    return head._replace(fields={key: None if value in ("", "null") else value for key, value in lines.items()})


def extract(data: bytes, path: str = "") -> Metadata:
    """`path` says which markup it is in."""
    document = decode(data)
    if document.binary:
        return unreadable("it holds binary data, not text")
    text, markup = document.text, markups.of(path)
    head = fields_of(text, markup)
    if head.fault == "limit":
        return unreadable(head.detail)
    fields, body = head.fields, text[head.body :]
    title = _title(text, markup, head.body)
    return Metadata(
        fault=head.fault,
        detail=head.detail,
        id="" if head.fault == "absent" else _short(fields.get("id")),
        title=_short(fields.get("title")) or _short(title.words),
        has_title=bool(head.text("title")),
        status=status_of(text, markup, head).lower(),
        source=_short(fields.get("source")),
        category=_short(fields.get("category")),
        created=_short(fields.get("created") or fields.get("date") or fields.get("created_date")),
        deferred_until=_short(fields.get("deferred_until")),
        responded=head.text("responded").lower() == "true",
        tag_lines=_tags(fields.get("tags") or fields.get("labels")),
        bad_date_lines=_bad_dates(fields),
        link_lines="\n".join(record_links(body, markup)),
        heading_label=title.label,
        heading_id=title.number,
        heading_form=title.form,
        is_pointer=pointers.is_pointer(body),
        conflict_line=conflicts.first_line(text, path),
    )


def status_of(text: str, markup: Markup, head: frontmatter.Header) -> str:
    """In the record's own case. `head` is from `fields_of`."""
    said = head.text("status") or head.text("state")
    if said.isalpha():
        return said[:40]
    if said:
        return statuses.word_of(said)
    words = (statuses.word_of(text[start:end]) for start, end in statuses.spans(text, markup, head.body))
    return next(filter(None, words), "")


def _title(text: str, markup: Markup, start: int) -> _Title:
    span = markup.title_span(text, start)
    heading = text[span[0] : span[1]] if span else ""
    if heading.lower() in SECTION_NAMES:  # its sections are headed like titles
        return _Title("")
    numbered = heading_number(heading)
    if numbered is None or ((numbered.label, numbered.digits) == ("", "1") and "\n# 2. " in text):  # numbered sections
        return _Title(heading)
    form = re.sub(r"[0-9][\w.-]*(?<!\.)", "N", heading[: numbered.title_start])
    return _Title(heading[numbered.title_start :], numbered.label, numbered.digits + numbered.sub, form)


def _bad_dates(fields: dict[str, frontmatter.Value]) -> str:
    return "\n".join([key for key in DATES if fields.get(key) and clock.parse(fields[key]) is None])


def record_links(body: str, markup: Markup = markdown) -> list[str]:
    """The relative links whose target is named like a record, or like its folder."""
    targets = dict.fromkeys(linked_path(body[start:end]) for start, end in markup.link_spans(body))
    return [target for target in targets if layouts.split(target) or layouts.has_numbered_folder(target)]


def linked_path(written: str) -> str:
    """The path in a link's target. Empty for a URL."""
    target = written.partition("#")[0].partition("?")[0]
    target = unquote(target) if "%" in target else target
    return "" if ":" in target or "\n" in target or target[:2] == "//" else target


def _short(value: frontmatter.Value) -> str:
    if type(value) is list:
        value = f"[{', '.join(item[:99] for item in value[:9])}]" if value else ""
    return " ".join(value[:_LONGEST_FIELD].split()) if isinstance(value, str) else ""


def _tags(value: frontmatter.Value) -> str:
    tags = value.strip("[]").split(",") if isinstance(value, str) else value or ()
    return "\n".join([one_line(tag[:100]).strip("\"'") for tag in tags[:1000] if tag.strip()])

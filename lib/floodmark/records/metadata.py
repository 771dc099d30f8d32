"""Everything that checks and listings need from a record's content, small enough to cache."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from floodmark.records import frontmatter, names
from floodmark.records.markups import markdown
from floodmark.support import clock
from floodmark.support.encoding import decode, one_line

DATES = ("created", "accepted_date", "resolved_date", "deferred_date", "dismissed_date", "deferred_until")
_LONGEST_FIELD = 1000
_STATUS_WORD = re.compile(r"[^\W\d_]+(?:[ -](?:hold|review|progress|do)\b)?", re.IGNORECASE)
_POINTING = re.compile(
    r"\b(?:moved|renamed|renumbered|relocated|redirect\w*|now (?:lives|at|is))\b|^\W*see\b", re.I | re.M
)
_MENTIONED_FILE = re.compile(r"[\w.-]+\.md\b", re.IGNORECASE)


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
    is_pointer: bool = False

    @property
    def tags(self) -> list[str]:
        return self.tag_lines.splitlines()


def unreadable(reason: str) -> Metadata:
    return Metadata("unreadable", reason)


def fields_of(text: str) -> frontmatter.Header:
    """The frontmatter; or, for a record that has none, its `**Key:** value` lines."""
    head = frontmatter.read(text)
    if head.fault != "absent":
        return head
    lines = {key: match[2].strip() for key, match in markdown.field_lines(text).items()}
    return head._replace(fields={key: None if value in ("", "null") else value for key, value in lines.items()})


def extract(data: bytes) -> Metadata:
    document = decode(data)
    if document.binary:
        return unreadable("it holds binary data, not text")
    text = document.text
    head = fields_of(text)
    if head.fault == "limit":
        return unreadable(head.detail)
    fields = head.fields
    span = markdown.title_span(text, head.body)
    heading = text[span[0] : span[1]] if span else ""
    numbered = markdown.heading_number(heading)
    body = text[head.body :]
    if numbered and (numbered.label, numbered.digits) == ("", "1") and "\n# 2. " in body:  # numbered sections
        numbered = None
    return Metadata(
        head.fault,
        head.detail,
        "" if head.fault == "absent" else _short(fields.get("id")),
        _short(fields.get("title")) or _short(heading[numbered.title_start :] if numbered else heading),
        bool(head.text("title")),
        _status(text, head),
        _short(fields.get("source")),
        _short(fields.get("category")),
        _short(fields.get("created") or fields.get("date") or fields.get("created_date")),
        _short(fields.get("deferred_until")),
        head.text("responded").lower() == "true",
        _tags(fields.get("tags")),
        "\n".join([key for key in DATES if fields.get(key) and clock.parse(fields[key]) is None]),
        "\n".join(record_links(body)),
        numbered.label if numbered else "",
        numbered.digits + numbered.sub if numbered else "",
        _is_pointer(body),
    )


def record_links(body: str) -> list[str]:
    """The relative links whose target is named like a record."""
    found: dict[str, None] = {}
    for written in markdown.link_targets(body):
        target = written.partition("#")[0].partition("?")[0]
        target = unquote(target) if "%" in target else target
        if ":" not in target and "\n" not in target and target[:2] != "//" and names.parse(names.filename_of(target)):
            found[target] = None
    return list(found)


def _short(value: frontmatter.Value) -> str:
    if type(value) is list:
        value = f"[{', '.join(item[:99] for item in value[:9])}]" if value else ""
    return " ".join(value[:_LONGEST_FIELD].split()) if isinstance(value, str) else ""


def _tags(value: frontmatter.Value) -> str:
    tags = value.strip("[]").split(",") if isinstance(value, str) else value or ()
    return "\n".join([one_line(tag[:100]).strip("\"'") for tag in tags[:1000] if tag.strip()])


def _status(text: str, head: frontmatter.Header) -> str:
    if (said := head.text("status").lower()).isalpha() and len(said) <= 40:
        return said
    if not said and head.fence and (line := markdown.field_lines(text, head.body).get("status")):
        said = line[2]
    said = said or markdown.section(text[head.body : head.body + 65536], "status").partition("\n")[0]
    word = _STATUS_WORD.search(said)
    # One word is kept whole, so that `accepted-ish` is unknown; a sentence gives its first word.
    whole = said.strip("*_`. ")
    return (whole[:40] if whole[:1].isalnum() and " " not in whole else word[0] if word else whole[:40]).lower()


def _is_pointer(body: str) -> bool:
    """A few lines that only say where the record went."""
    if len(body) > 1000 or "\n## " in body or len([line for line in body.split("\n") if line.strip()]) > 5:
        return False
    prose = "\n".join(line for line in body.split("\n") if not line.startswith("#") or len(line.split()) < 4)
    return bool(_POINTING.search(prose)) and any(names.parse(name) for name in _MENTIONED_FILE.findall(body))

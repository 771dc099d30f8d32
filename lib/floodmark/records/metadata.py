"""Everything that checks and listings need from a record's content, small enough to cache."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from floodmark.markup import Link, frontmatter, ids
from floodmark.markup.document import Document, relations
from floodmark.markup.statuses import stage
from floodmark.records import layouts
from floodmark.support import clock, regex
from floodmark.support.encoding import decode
from floodmark.support.words import one_line

_MOST_CHARACTERS, _MOST_LINES = 1000, 5
_LINK = regex.lazy(r"\[[^\[\]]*+\]\(<?([^()<>]*+)>?\)|([\w./-]+\.[A-Za-z]{2,9})\b")
_RECORD = "\0"  # stands for a link to a record
_DOCUMENT = r"(?:adr|rfc|record|decision|document|doc|file|page|proposal|content|spec)"
_SUBJECT = rf"(?:it|(?:this|the)(?: {_DOCUMENT})?)"
_WENT = r"(?:moved|renamed|renumbered|relocated|redirect\w*|now(?: lives| is)?)"
_FILLER = r"(?:to|as|at|in|here|see|please|(?:adr ?|rfc ?)?\d++)"
_POINTING = regex.lazy(
    rf"(?:note )?(?:{_SUBJECT} )?(?:(?:has|was|is|been) )*{_WENT}(?: {_FILLER})* ?\0"
    rf"|(?:note )?this {_DOCUMENT} (?:(?:has|was|is|been) )*{_WENT}\b[^\0]*\0"
    r"|(?:please )?see \0$"
)

_MAY_LINK_TO_A_RECORD = regex.lazy(
    r"(?:\]\(|\]:|href=|link:|xref:|<|\[\[|\.\. _.*:)\s*+(?!\S*://)[^\n)]{0,999}?(?:[0-9]|NNN|XXX|nnn|xxx)"
)
DATES = ("created", "accepted_date", "resolved_date", "deferred_date", "dismissed_date", "deferred_until")
_LONGEST_FIELD = 1000


def is_pointer(body: str) -> bool:
    """Whether a body only says where its record went, as opposed to a short record that mentions another."""
    if len(body) > _MOST_CHARACTERS or "\n## " in body:
        return False
    lines = [line for line in body.split("\n") if line.strip()]
    if len(lines) > _MOST_LINES:
        return False
    prose = " ".join(line for line in lines if not line.startswith("#"))
    return any(_POINTING.match(_bare_words(text)) for text in (prose, " ".join(lines)))


def _bare_words(text: str) -> str:
    linked = _LINK.sub(_stand_in, text)
    return " ".join(re.findall(r"[^\W_]+|\0", linked.lower()))


def _stand_in(link: re.Match[str]) -> str:
    target = (link[1] or link[2] or "").partition("#")[0]
    return _RECORD if layouts.split(target) else link[0]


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
    """What the heading has between its number and its words."""
    is_pointer: bool = False
    conflict_line: int = 0
    fault_line: int = 1
    guessed_encoding: str = ""
    other_status: str = ""
    """One that it also gives, and that disagrees with `status`."""
    status_file: str = ""
    """The file beside it that gives its status, if it gives none itself."""
    number: str = ""
    relation_lines: str = ""

    @property
    def tags(self) -> list[str]:
        return self.tag_lines.splitlines()


def unreadable(reason: str) -> Metadata:
    return Metadata("unreadable", reason)


def extract(data: bytes, path: str = "") -> Metadata:
    """`path` says which markup it is in."""
    decoded = decode(data)
    if decoded.fault:
        return unreadable(decoded.fault)
    document = Document(path, fenced(decoded.text) if path.endswith(layouts.METADATA_FILES) else decoded.text)
    head, fields = document.head, document.fields
    if head.fault == "limit":
        return unreadable(head.detail)
    number, words = ids.in_heading(document.heading)
    if number and (number.lead, number.digits) == ("", "1") and "\n# 2. " in document.text:  # numbered sections
        number, words = None, document.heading
    return Metadata(
        fault=head.fault,
        detail=head.detail,
        fault_line=head.line,
        guessed_encoding=decoded.guess,
        id=_short(head.fields.get("id")),
        title=_short(fields.get("title") or words),
        has_title=bool(fields.get("title")),
        status=document.status.lower(),
        other_status=next((one for one in document.statuses if stage(one) != stage(document.status)), ""),
        number=_short(head.fields.get("number")),
        relation_lines=relation_lines(document),
        source=_short(fields.get("source")),
        category=_short(fields.get("category")),
        created=_short(fields.get("created") or fields.get("date") or fields.get("created_date")),
        deferred_until=_short(fields.get("deferred_until")),
        responded=document.value("responded").lower() == "true",
        tag_lines=_tags(fields.get("tags") or fields.get("labels")),
        bad_date_lines=_bad_dates(fields),
        link_lines="\n".join(record_links(document)),
        heading_label=number.label if number else "",
        heading_id=number.digits + number.sub.lower() if number else "",
        heading_form=document.heading.removesuffix(words)[number.end :] if number else "",
        is_pointer=is_pointer(document.body),
        conflict_line=document.line_at(document.conflicts[0].start()) if document.conflicts else 0,
    )


def fenced(yaml: str) -> str:
    """A metadata file, as a document that is all frontmatter."""
    return f"---\n{yaml.removeprefix('---').lstrip()}\n---\n"


def relation_lines(document: Document) -> str:
    """Each is `>` for supersedes or `<` for superseded by, `L` for a link or `I` for an id, and what is written."""
    return "\n".join("<>"[one.is_forward] + "IL"[one.is_link] + one_line(one.written) for one in relations(document))


def _bad_dates(fields: dict[str, frontmatter.Value]) -> str:
    return "\n".join([key for key in DATES if fields.get(key) and clock.parse(fields[key]) is None])


def record_links(document: Document) -> dict[str, Link]:
    """The relative links whose target is named like a record, or like its folder: the first for each target."""
    found: dict[str, Link] = {}
    if _MAY_LINK_TO_A_RECORD.search(document.text):  # or it need not be parsed to its end
        for link in document.links:
            target = linked_path(document.text[slice(*link.target)])
            if link.is_in_place and (layouts.split_draft(target) or layouts.has_numbered_folder(target)):
                found.setdefault(target, link)
    return found


def linked_path(written: str) -> str:
    """The path in a link's target. Empty for a URL."""
    target = target_path(written)
    return "" if ":" in target or "\n" in target or target[:2] == "//" else target


def target_path(written: str) -> str:
    return unquote(written.partition("#")[0].partition("?")[0])


def _short(value: frontmatter.Value) -> str:
    if type(value) is list:
        value = f"[{', '.join(item[:99] for item in value[:9])}]" if value else ""
    return " ".join(value[:_LONGEST_FIELD].split()) if isinstance(value, str) else ""


def _tags(value: frontmatter.Value) -> str:
    tags = value.strip("[]").split(",") if isinstance(value, str) else value or ()
    return "\n".join([one_line(tag[:100]).strip("\"'") for tag in tags[:1000] if tag.strip()])

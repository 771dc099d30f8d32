"""The name and text of a new record."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from floodmark.errors import RefusalError
from floodmark.records import frontmatter, names
from floodmark.records.frontmatter import Settable
from floodmark.records.markups import markdown
from floodmark.records.metadata import record_links
from floodmark.records.names import Name
from floodmark.records.schemes import conventions
from floodmark.records.schemes.conventions import DIGITS, NUMBER, VALUE, Style

CATEGORIES = ("improvement", "routine", "capability", "constraint", "bug")
_SLUG_LENGTH = 60
_VALID_SLUG = re.compile(r"[a-z0-9]+(?:-+[a-z0-9]+)*")
# Letters that Unicode does not decompose into a base letter and an accent.
_FOLDED = str.maketrans(
    {"ø": "o", "æ": "ae", "œ": "oe", "đ": "d", "ð": "d", "þ": "th", "ł": "l", "ı": "i", "'": "", "’": ""}
)
_PROPOSAL_SECTIONS = {
    "Context": "What brought this up?",
    "Problem": "What goes wrong today?",
    "Proposed Solution": "The change to approve, step by step.",
    "Impact": "What it costs, and what it gains.",
    "Verification": "How to tell that it worked.",
    "References": "Files, reports and other records.",
    "Success Signal": "Optional: avg_session_cost_usd OP NUMBER over N sessions",
    "Operator Decision": "Left for whoever decides.",
}
_NUMBER_PLACEHOLDER = re.compile(
    r"(?i:[{<\[]{1,2} ?(?:number|num|id|n+|x+) ?[}>\]]{1,2})|\b(?:NUMBER|N{3,}|[Xx]{3,}|0{3,})\b"
)


class Draft(NamedTuple):
    """What the writer gave."""

    slug: str
    title: str
    status: str
    body: str = ""
    source: str = ""
    category: str = ""
    tags: tuple[str, ...] = ()


def slugify(words: str, *, underscores: bool = False) -> str:
    if _VALID_SLUG.fullmatch(words.replace("_", "-") if underscores else words):
        return words
    folded = unicodedata.normalize("NFKD", words).casefold().translate(_FOLDED)
    slug = re.sub(r"[^a-z0-9]+", "-", "".join(c for c in folded if not unicodedata.combining(c))).strip("-")
    if len(slug) > _SLUG_LENGTH:
        slug = slug[: _SLUG_LENGTH + 1].rpartition("-")[0] or slug[:_SLUG_LENGTH]
    return slug or "untitled"


def proposal(name: Name, draft: Draft, now: datetime, template: str) -> str:
    from floodmark.hermit.notes import compose

    head = frontmatter.read(template)
    given: dict[str, Settable] = {
        "id": name.stem,
        "title": draft.title,
        "status": draft.status,
        "source": draft.source or "manual",
        "session": None,
        "created": now.isoformat(),
        "accepted_date": None,
        "resolved_date": None,
        "related_sessions": [],
        "category": draft.category or "improvement",
        "tags": list(draft.tags),
        "responded": False,
        "self_eval_key": None,
        "accepted_in_session": None,
        "success_signal": None,
    }
    sections = _without_heading(draft.body) or _unlinked(_without_heading(template[head.body :]))
    sections = sections or "\n\n".join(f"## {title}\n<!-- {ask} -->" for title, ask in _PROPOSAL_SECTIONS.items())
    body = f"# Proposal: {name.stem} — {draft.title}\n\n{sections}"
    if head.fence is None:
        return compose(given, body)
    # The template's own defaults stand for what the writer left open.
    for key, chosen in (("source", draft.source), ("category", draft.category), ("tags", draft.tags)):
        if not chosen and head.fields.get(key) and not re.search(r"[|{<]", str(head.fields[key])):
            del given[key]
    given |= {key: None for key in head.fields if key.endswith("_date")}
    return _from_template(template, head, given) + f"\n{body}\n"


def numbered(name: Name, draft: Draft, now: datetime, template: str, learned: Style) -> str:
    from floodmark.hermit.notes import compose

    today = now.date().isoformat()
    head = frontmatter.read(template)
    keys = list(head.fields) if template else learned.keys
    fenced = head.fence is not None if template else learned.has_frontmatter
    heading = _heading(name, draft.title, template[head.body :], learned)
    if not (heading or (fenced and "title" in keys)):
        heading = _heading(name, draft.title, "", learned._replace(heading=VALUE))
    if template and not draft.body:
        body = _filled_body(template[head.body :], heading, name, draft, today)
    else:
        lines = ((learned.date_line, today), (learned.status_line, draft.status))
        parts = [heading, *(conventions.fill(pattern, name, value) for pattern, value in lines)]
        parts.append(_without_heading(draft.body) or "## Context\n\n## Decision\n\n## Consequences")
        body = "\n\n".join(part for part in parts if part)
    states_status = "status" in markdown.field_lines(body) or markdown.section(body, "status")
    if not fenced:
        return (body if states_status else body.replace(heading, f"{heading}\n\nStatus: {draft.status}", 1)) + "\n"
    patterns = {key: DIGITS for key in keys if key in ("id", "number", name.prefix)} | learned.number_fields
    known: dict[str, Settable] = {key: _bare(conventions.fill(pattern, name)) for key, pattern in patterns.items()}
    known |= {"title": draft.title, "status": draft.status, "date": today, "created": today, "tags": list(draft.tags)}
    given = {key: known[key] for key in keys if key in known}
    extra: dict[str, Settable] = {"source": draft.source, "category": draft.category, "tags": list(draft.tags)}
    given |= {key: value for key, value in extra.items() if value} | ({} if states_status else {"status": draft.status})
    if head.fence is None:
        return compose(given or {"status": draft.status}, body)
    return _from_template(template, head, given) + f"{body}\n"


def _bare(text: str) -> Settable:
    return frontmatter.Digits(text) if text.isdigit() else text


def _from_template(template: str, head: frontmatter.Header, given: Mapping[str, Settable]) -> str:
    """The template's frontmatter with our values. Its placeholders may not be YAML, and then only its keys stay."""
    from floodmark.hermit.notes import compose

    with suppress(RefusalError):
        edited = frontmatter.set_fields(template[: head.body].lstrip(), given)
        # Hermit's line reader would take a comment after a quoted value for part of it.
        return re.sub(r"""(?m)^(\w+: *(?:"[^"\n]*"|'(?:[^'\n]|'')*'|\[\]|null)) +#.*$""", r"\1", edited).rstrip() + "\n"
    return compose({**dict.fromkeys(head.fields), **given}, "")


def _heading(name: Name, title: str, template_body: str, learned: Style) -> str:
    pattern = learned.heading
    if span := markdown.title_span(template_body):
        example = _NUMBER_PLACEHOLDER.sub(name.digits, template_body[span[0] : span[1]], count=1)
        if found := markdown.heading_number(example):
            # NNNN shows a width. A word such as NUMBER shows none, so the neighbours decide.
            padded = NUMBER not in pattern or re.search("(?i)nnn|xxx|000", template_body[span[0] : span[1]])
            after = example[found.start + len(found.digits) : found.title_start] or ": "
            pattern = example[: found.start] + (DIGITS if padded else NUMBER) + after
        pattern = pattern or VALUE
    if pattern == VALUE and markdown.heading_number(title):  # the title alone would read as another number
        pattern = f"{DIGITS}. "
    return f"# {conventions.fill(pattern, name)}{title}" if pattern else ""


def _filled_body(template: str, heading: str, name: Name, draft: Draft, today: str) -> str:
    values = {"number": name.digits, "title": draft.title, "date": today, "status": draft.status}
    body = _unlinked(template)
    if span := markdown.title_span(body):
        body = body[: body.rfind("\n", 0, span[0]) + 1] + VALUE + re.sub(r"\A\s*\n={3,}", "", body[span[1] :])
    elif heading:
        body = f"{VALUE}\n\n{body.lstrip()}"
    for key in ("status", "date"):
        if line := markdown.field_lines(body).get(key):
            body = body[: line.start(2)].rstrip(" ") + f" {values[key]}" + body[line.end(2) :]
    for section in markdown.sections(body):
        if section.name == "status":
            body = f"{body[: section.start]}\n\n{draft.status}\n\n{body[section.end :]}"
            break
    placeholder = r"\b(NUMBER|TITLE|DATE|STATUS)\b|\{\{ ?(number|title|date|status) ?\}\}"
    body = re.sub(placeholder, lambda match: values[(match[1] or match[2]).lower()], body)
    return body.replace(VALUE, heading).rstrip()


def _without_heading(body: str) -> str:
    """Text without the heading that it opens with, since the record gets its own."""
    return re.sub(r"\A\s*# [^\n]*", "", body).strip("\n").rstrip()


def _unlinked(template: str) -> str:
    """A template's links to example records would be broken links in a real one."""
    for target in record_links(template):
        if re.search(r"example|x{3}|n{3}|slug|title|^0+\b", names.filename_of(target), re.IGNORECASE):
            template = re.sub(rf"\[([^\]\n]*)\]\({re.escape(target)}\)", r"\1", template)
    return template

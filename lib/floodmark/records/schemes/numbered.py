"""Any other series: its names, fields and statuses are whatever its records use."""

import re
from datetime import datetime

from floodmark.records import frontmatter
from floodmark.records.frontmatter import Settable
from floodmark.records.markups import markdown
from floodmark.records.names import Name
from floodmark.records.schemes import conventions
from floodmark.records.schemes.compose import from_template, unlinked, without_heading
from floodmark.records.schemes.conventions import DIGITS, NUMBER, VALUE, Style
from floodmark.records.schemes.scheme import Draft, Models, Scheme

_NUMBER_PLACEHOLDER = re.compile(
    r"(?i:[{<\[]{1,2} ?(?:number|num|id|n+|x+) ?[}>\]]{1,2})|\b(?:NUMBER|N{3,}|[Xx]{3,}|0{3,})\b"
)


def _compose(name: Name, draft: Draft, now: datetime, models: Models) -> str:
    from floodmark.records.frontmatter.writer import compose

    template, learned = models.template, conventions.learn(models.neighbours())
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
        parts.append(without_heading(draft.body) or "## Context\n\n## Decision\n\n## Consequences")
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
    return from_template(template, head, given) + f"{body}\n"


def _bare(text: str) -> Settable:
    return frontmatter.Digits(text) if text.isdigit() else text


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
    body = unlinked(template)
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


NUMBERED = Scheme(name="numbered", compose=_compose, closed=("dismissed", "resolved"))

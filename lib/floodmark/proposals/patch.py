"""patch: fields and a decision note, in one atomic write."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from typing import cast

from floodmark.edits import ChangeSet, Edit, apply_changes, plan_edit
from floodmark.indexes import with_indexes
from floodmark.markup import frontmatter_editor, paragraphs
from floodmark.markup.document import Document
from floodmark.markup.frontmatter_editor import Settable
from floodmark.project import Project
from floodmark.records.lookup import find_proposal
from floodmark.records.metadata import DATES
from floodmark.records.store import Record
from floodmark.support import clock
from floodmark.support.errors import RefusalError
from floodmark.support.words import to_run

_SECTION = "Operator Decision"
_LIST_FIELDS = ("tags", "related_sessions")
_STRUCTURE = re.compile(r"^#{1,2}[ \t]|^[ \t]*(?:```|~~~)|<!--|^ {0,3}(?:-+|=+)[ \t]*$", re.MULTILINE)


def patch(
    project: Project, record_id: str, changes: Mapping[str, Settable], *, decision: str = "", dry_run: bool = False
) -> Edit:
    """Set a proposal's fields, and append to its Operator Decision. The value "@now" becomes the time."""
    if not changes and not decision.strip():
        raise RefusalError("there is nothing to change", "give --set KEY=VALUE or --decision TEXT")
    with project.lock(dry_run=dry_run):
        record = find_proposal(project, record_id)
        stamp = project.now().isoformat()
        values = dict(changes)
        for key, value in changes.items():
            _check_change(record, key, value)
            if value == "@now":
                values[key] = stamp
        entry = re.sub(r"(?<![\w@])@now\b", stamp, as_note(decision)).lstrip("\n")
        edit = plan_edit(project, record.path, lambda document: revise(document, values, entry))
        if not dry_run:
            apply_changes(project, with_indexes(project, ChangeSet("patch", [edit])))
    return edit


def _check_change(record: Record, key: str, value: Settable) -> None:
    statuses = record.series.scheme.statuses
    if key.lower() == "id":
        raise RefusalError("the id follows the filename, and cannot be set", f"use {to_run('migrate')}, or renumber")
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_-]{0,99}", key):
        raise RefusalError(f"'{key}' is not a field name")
    if key.lower() == "status" and value not in statuses:
        raise RefusalError(f"'{value}' is not one of the statuses {', '.join(statuses)}")
    if key.lower() in DATES and value not in (None, "@now") and clock.parse(value) is None:
        raise RefusalError(f"{key} must be an ISO 8601 date, null or @now, not '{value}'")


def parse_assignments(assignments: Iterable[str]) -> dict[str, Settable]:
    changes = {}
    for assignment in assignments:
        key, equals, written = assignment.partition("=")
        if not equals:
            raise RefusalError(f"'{assignment}' is not of the form KEY=VALUE")
        changes[key.strip()] = _typed(key.strip().lower(), written)
    return changes


def _typed(key: str, written: str) -> Settable:
    """JSON's literals and lists mean what they do in JSON. Anything else is the text typed."""
    try:
        value = json.loads(written)
    except (ValueError, RecursionError):
        value = written
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return value
    if key != "title" and _is_literal(value, written):
        return cast("Settable", value)
    if key in _LIST_FIELDS:
        return [item.strip(" \"'") for item in written.strip("[]").split(",") if item.strip()]
    return written


def _is_literal(value: object, written: str) -> bool:
    """null, true, false, or a number that would be written back as it was typed."""
    if isinstance(value, int | float):
        return abs(value) < math.inf and json.dumps(value) == written
    return value is None


def as_note(note: str) -> str:
    """A note as typed. One that could pass for the record's own structure goes in a code fence, on a new line."""
    note = note.replace("\r\n", "\n").strip("\n")
    if not _STRUCTURE.search(note):
        return note
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", note))])
    return f"\n\n{fence}text\n{note}\n{fence}"


def revise(document: Document, changes: Mapping[str, Settable], entry: str) -> Document:
    if document.head.is_broken:
        raise RefusalError(document.head.detail, "fix the frontmatter by hand")
    for key, value in changes.items():
        document = document.with_frontmatter({key: value}) if document.head.fence else _with_line(document, key, value)
    return _with_decision(document, entry) if entry.strip() else document


def _with_line(document: Document, key: str, value: Settable) -> Document:
    """The oldest proposals have `**Status:**` lines for fields, and hermit still reads those."""
    status = document.lines.get("status")
    if status is None:
        raise RefusalError("it has neither frontmatter nor a **Status:** line", "add frontmatter by hand")
    rendered = frontmatter_editor.render(value)
    shown = value if isinstance(value, str) else rendered
    if line := document.lines.get(key.lower()):
        return document.spliced(len(document.text[: line.start(2)].rstrip(" ")), line.end(2), f" {shown}")
    label = document.text[status.start() : status.start(2)].replace(status[1], key.replace("_", " ").title())
    return document.spliced(status.end(), status.end(), f"{document.newline}{label}{shown}")


def _with_decision(document: Document, entry: str) -> Document:
    found = [heading for heading in document.headings if heading.name == _SECTION.lower() and heading.level <= 2]
    if found:
        document = paragraphs.with_paragraph(document, document.span_under(found[-1], 2)[1], entry)
    else:
        document = paragraphs.with_paragraph(document, len(document.text), f"## {_SECTION}\n\n{entry}")
    return document.with_lines("")

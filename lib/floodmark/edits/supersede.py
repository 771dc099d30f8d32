"""Ruling on a numbered record: its new status, and that it supersedes another or is superseded."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from floodmark.edits import Edit, plan_edit
from floodmark.edits.set_status import Conventions, StatusChange, field_in
from floodmark.markup import ids, in_a_cell, paragraphs, statuses
from floodmark.markup.document import Document
from floodmark.markup.frontmatter import Value
from floodmark.markup.frontmatter_editor import Digits
from floodmark.project import Project
from floodmark.records import layouts
from floodmark.records.lookup import Successions, link_target, title_of
from floodmark.records.names import Name
from floodmark.records.store import Inventory, Record
from floodmark.support.errors import RefusalError
from floodmark.support.words import one_line, to_run

_NOT_AFTER = {
    "accepted": (*statuses.ENDED, *statuses.CARRIED_OUT),
    "rejected": (*statuses.ENDED, *statuses.CARRIED_OUT),
    "deprecated": statuses.ENDED,
    "superseded": ("superseded",),
}


class Side(NamedTuple):
    phrase: str
    keys: tuple[str, ...]


OLD = Side("Superseded by", ("superseded_by", "superceded_by", "replaced_by", "supersededby"))
NEW = Side("Supersedes", ("supersedes", "supercedes", "replaces"))


class Other(NamedTuple):
    """The record at the far end."""

    record: Record
    document: Document
    by_slug: bool = False
    """log4brains takes a link's text for the record's slug."""

    def link_from(self, document: Document) -> str:
        """Its label is the record's numbered heading, as adr-tools has it."""
        label = self.document.heading
        if self.by_slug:
            label = self.record.id
        elif not ids.in_heading(label)[0]:
            label = f"{self.record.name.short_id}: {title_of(self.record)}"
        return document.markup.link(document.markup.as_text(label), link_target(document.path, self.record.path))


def with_relation_field(document: Document, side: Side, other: Other, conventions: Conventions) -> Document:
    """The document as it was, unless it or its series has a field for this."""
    models = [field for field in conventions.fields(document.markup, side.keys) if _is_filled(field.value)]
    has_lines = not document.lines.keys().isdisjoint(statuses.KEYS)
    fitting = (model._replace(value=None) for model in models if (has_lines if model.frame else document.head.fence))
    if not (field := field_in(document, side.keys) or next(fitting, None)):
        return document
    model = next((one.value for one in (field, *models) if _is_filled(one.value)), None)
    item = _bare_like(model, other.record.name) or (
        other.link_from(document) if field.frame else other.record.name.short_id
    )
    if field.frame and field.frame[0].startswith("|"):
        item = in_a_cell(item)
    if isinstance(field.value, list):
        return document.with_frontmatter({field.key: [*field.value, str(item)]})
    if _is_filled(field.value):
        item = f"{field.value}, {item}"
    elif isinstance(model, list) and not field.frame:
        return document.with_frontmatter({field.key: [str(item)]})
    if field.frame is None:
        return document.with_frontmatter({field.key: item})
    if line := document.lines.get(field.key):
        gap = "" if document.text[line.start(2) - 1] in " \t" else " "
        return document.spliced(line.start(2), line.start(2) + len(str(field.value)), gap + item)
    return paragraphs.with_field(document, field.frame, item)


def _is_filled(value: Value) -> bool:
    """Not with `N/A`, `none` or a template's `ADR-NNNN`."""
    return bool(re.search("[1-9]", str(value or "")))


def _bare_like(model: Value, name: Name) -> str:
    """The name, spelled as the model spells another. Nothing if the model is a link, or prose."""
    first = model[0] if isinstance(model, list) else str(model).partition(",")[0]
    other = ids.at(first) if first[0].isalnum() else None
    if other and other.end == len(first):
        written = other.lead + ids.respelled(other.digits, name.digits, name.sub)
        return Digits(written) if written.isdigit() else written
    if other and re.fullmatch(r"-[a-z][\w.-]*", first[other.end :]):
        return name.filename if layouts.is_document(first) else name.stem
    return ""


class Ruling:
    def __init__(self, project: Project, inventories: list[Inventory], note: str = "", force: bool = False) -> None:
        self._project, self._note, self._force = project, one_line(note), force
        self._conventions = {inventory.series.name: Conventions(inventory) for inventory in inventories}
        self.successions = Successions(inventories)

    def edit(self, record: Record, change: Callable[[Document], Document]) -> Edit:
        return plan_edit(self._project, record.path, _sound).then(change)

    def decide(self, record: Record, status: str) -> list[Edit]:
        return self._of(record, partial(self.decided, record, status=status), status)

    def supersede(self, record: Record, successor: Other) -> list[Edit]:
        """The old record's half."""
        return self._of(record, partial(self.superseded, record, successor=successor), "superseded")

    def _of(self, record: Record, change: Callable[[Document], Document], status: str) -> list[Edit]:
        if not (path := record.metadata.status_file):
            return [self.edit(record, change)]
        self._check(record, record.status, status)
        word = self._conventions[record.series.name].word_for(status)

        def restated(file: Document) -> Document:
            span = re.search(r"""(?im)^(?:status|state): *["']?([\w -]*\w)""", file.text)
            if span is None:
                raise RefusalError("its status is not a plain word", "set it by hand")
            return file.spliced(*span.span(1), statuses.spelled_like(word, [span[1]]))

        return [plan_edit(self._project, path, restated), self.edit(record, change)]

    def other(self, record: Record) -> Other:
        document = self._conventions[record.series.name].inventory.document(record.path)
        return Other(record, document, self._project.has(".log4brains.yml"))

    def check_successor(self, record: Record, successor: Record) -> None:
        if successor.path == record.path:
            raise RefusalError(f"{record.id} cannot supersede itself")
        if "supersede" not in successor.series.scheme.transitions:
            raise RefusalError(f"{successor.id} is a {successor.series.scheme.name}, so it cannot supersede a record")
        self._project.keep_private(record.path, successor.path)
        self._project.keep_private(successor.path, record.path)
        status = successor.status
        is_repeat = successor.path in self._related(record, self.other(record).document, OLD)
        if statuses.meaning(status) in statuses.ENDED and not (self._force or is_repeat):
            message = f"{successor.id} is {status} itself, so it cannot take another's place"
            raise RefusalError(message, "if it did so once, run this again with --force")

    def decided(self, record: Record, document: Document, status: str) -> Document:
        if not record.metadata.status_file and {
            statuses.meaning(document.status),
            *map(statuses.meaning, document.statuses),
        } != {status}:
            if statuses.meaning(document.status) != status:
                self._check(record, document.status, status)
            for path in self._related(record, document, OLD):
                self._project.note(f"{record.id} was superseded by {path}; check what the two say of each other")
            document = StatusChange(self._conventions[record.series.name], status, self._project.note).of(document)
        return self._noted(document)

    def superseded(self, record: Record, document: Document, successor: Other) -> Document:
        known = self._related(record, document, OLD)
        is_marked = statuses.meaning(document.status) == "superseded" or bool(record.metadata.status_file)
        if is_marked and known and successor.record.path not in known:
            self._check(record, document.status, "superseded")
        document = self._with_field(record, document, OLD, successor)
        if not is_marked:
            is_shown = self._shows(record, document, OLD, successor)
            link = "" if is_shown else successor.link_from(document)
            document = StatusChange(self._conventions[record.series.name], "superseded", self._project.note, link).of(
                document
            )
        return self._noted(self._with_link(record, document, OLD, successor))

    def superseding(self, record: Record, document: Document, old: Other) -> Document:
        return self._with_link(record, self._with_field(record, document, NEW, old), NEW, old)

    def _check(self, record: Record, old: str, status: str) -> None:
        if self._force:
            return
        now = statuses.meaning(old)
        word = old.lower()
        if status == "proposed" and now not in ("", *statuses.OPENING):
            raise RefusalError(f"{record.id} is {word}, not a draft", "propose it again with --force")
        if now in _NOT_AFTER.get(status, ()) and not (record.metadata.status_file and now == status):
            raise RefusalError(f"{record.id} is already {word}", "overrule that with --force")

    def _with_field(self, record: Record, document: Document, side: Side, other: Other) -> Document:
        """Fill in the relation's field, within one series only, since it may hold a bare number."""
        if other.record.path in self._related(record, document, side) or other.record.series.name != record.series.name:
            return document
        return with_relation_field(document, side, other, self._conventions[record.series.name])

    def _with_link(self, record: Record, document: Document, side: Side, other: Other) -> Document:
        if not self._shows(record, document, side, other):
            is_adr_tools = self._conventions[record.series.name].word_for("superseded") == "superceded"
            phrase = side.phrase.replace("sede", "cede") if is_adr_tools else side.phrase
            document = paragraphs.with_remark(document, f"{phrase} {other.link_from(document)}")
        if other.record.path not in self._related(record, document, side):
            raise RefusalError(f"it has no place where '{side.phrase}' would be read", "link the two by hand")
        return document

    def _shows(self, record: Record, document: Document, side: Side, other: Other) -> bool:
        """Whether a reader is led to the other record: by the body, or by a link in the frontmatter."""
        if other.record.path in self._related(record, Document(document.path, document.body), side):
            return True
        link = link_target(document.path, other.record.path)
        return f"{link})" in document.text[: document.head.body] and other.record.path in self._related(
            record, document, side
        )

    def _related(self, record: Record, document: Document, side: Side) -> list[str]:
        said = self.successions.said_by(record, document)
        return [one.path for one in (said.superseded_by if side is OLD else said.supersedes)]

    def _noted(self, document: Document) -> Document:
        reason = f"Reason: {self._note}"
        if not self._note or f". {reason}\n" in f"{document.text}\n".replace("\r\n", "\n"):
            return document
        word = document.status.capitalize() or "Decided"
        return paragraphs.with_remark(document, f"{word} on {self._project.now().date()}. {reason}")


def _sound(document: Document) -> Document:
    if document.conflicts:
        line = document.line_at(document.conflicts[0].start())
        raise RefusalError(f"it has a merge conflict at line {line}", "resolve that, then run this again")
    if document.head.is_broken:
        raise RefusalError(document.head.detail, f"fix the frontmatter first; {to_run('doctor')} says how")
    return document

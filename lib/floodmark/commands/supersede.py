"""Writing in one record that it supersedes another, or is superseded by it."""

import re
from typing import NamedTuple

from floodmark.commands.set_status import Conventions, Field, field_in
from floodmark.markup import ids, in_a_cell, paragraphs, statuses
from floodmark.markup.document import Document
from floodmark.markup.frontmatter import Value
from floodmark.markup.frontmatter_editor import Digits
from floodmark.records import layouts
from floodmark.records.lookup import link_target, title_of
from floodmark.records.names import Name
from floodmark.records.store import Record


class Side(NamedTuple):
    phrase: str
    keys: tuple[str, ...]


OLD = Side("Superseded by", ("superseded_by", "superceded_by", "replaced_by", "supersededby"))
NEW = Side("Supersedes", ("supersedes", "supercedes", "replaces"))


class Other(NamedTuple):
    """The record at the far end."""

    record: Record
    document: Document

    def link_from(self, document: Document) -> str:
        """Its label is the record's numbered heading, as adr-tools has it."""
        label = self.document.heading
        if not ids.in_heading(label)[0]:
            label = f"{self.record.name.short_id}: {title_of(self.record)}"
        return document.markup.link(document.markup.as_text(label), link_target(document.path, self.record.path))


def with_relation_field(document: Document, side: Side, other: Other, conventions: Conventions) -> Document:
    """The document as it was, unless it or its series has a field for this."""
    models = [field for field in conventions.fields(document.markup, side.keys) if _is_filled(field.value)]
    own = field_in(document, side.keys)
    if own:
        return _filled(document, own, other, models)
    for model in models:
        if _fits(model, document):
            return _filled(document, model._replace(value=None), other, models)
    return document


def _filled(document: Document, field: Field, other: Other, models: list[Field]) -> Document:
    model = next((one.value for one in (field, *models) if _is_filled(one.value)), None)
    bare = _bare_like(model, other.record.name)
    if field.frame is None:
        value = _added(field.value, bare or other.record.name.short_id, isinstance(model, list))
        return document.with_frontmatter({field.key: value})
    item = bare or other.link_from(document)
    if field.frame[0].startswith("|"):
        item = in_a_cell(item)
    if field.key in document.lines:
        start = document.lines[field.key].start(2)
        end = start + len(str(field.value))
        if _is_filled(field.value):
            return document.spliced(end, end, f", {item}")
        return document.spliced(start, end, item if document.text[start - 1] in " \t" else f" {item}")
    return paragraphs.with_field(document, field.frame, item)


def with_relation_link(document: Document, side: Side, other: Other, conventions: Conventions) -> Document:
    phrase = side.phrase
    if conventions.word_for("superseded") == "superceded":  # as adr-tools spells it
        phrase = phrase.replace("sede", "cede")
    return paragraphs.with_remark(document, f"{phrase} {other.link_from(document)}")


def _fits(model: Field, document: Document) -> bool:
    if model.frame is None:
        return document.head.fence is not None
    return any(key in document.lines for key in statuses.KEYS)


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


def _added(value: Value, item: str, as_list: bool) -> str | list[str]:
    if isinstance(value, list):
        return [*value, str(item)]
    if _is_filled(value):
        return f"{value}, {item}"
    return [str(item)] if as_list else item

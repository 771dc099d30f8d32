"""Writing in one record that it supersedes another, or is superseded by it."""

import re
from typing import NamedTuple

from floodmark.lifecycle import paragraphs
from floodmark.lifecycle.customs import Customs, Field, Page
from floodmark.records import frontmatter, linking, statuses
from floodmark.records.frontmatter import Digits, Value
from floodmark.records.markups import outline
from floodmark.records.names import Name
from floodmark.records.numerals import heading_number
from floodmark.records.store import Record

_BARE_ID = re.compile(r"([A-Za-z][A-Za-z_ -]*+)?([0-9]++)(-[a-z][\w-]*+(\.\w+)?)?(?:,|$)")


class Side(NamedTuple):
    phrase: str
    keys: tuple[str, ...]


OLD = Side("Superseded by", ("superseded_by", "superceded_by", "replaced_by", "supersededby"))
NEW = Side("Supersedes", ("supersedes", "supercedes", "replaces"))


class Other(NamedTuple):
    """The record at the far end."""

    record: Record
    page: Page

    def link_from(self, page: Page) -> str:
        """Its label is the record's numbered heading, as adr-tools has it."""
        span = self.page.markup.title_span(self.page.text, self.page.head.body)
        label = self.page.text[slice(*span)] if span else ""
        if not heading_number(label):
            label = f"{self.record.name.short_id}: {linking.title_of(self.record)}"
        return page.markup.link(page.markup.as_text(label), linking.relative(page.path, self.record.path))


def with_field(page: Page, side: Side, other: Other, customs: Customs) -> Page:
    """The page as it was, unless it or its series has a field for this."""
    models = [field for field in customs.fields(page.markup, side.keys) if _is_filled(field.value)]
    own = page.field(side.keys)
    if own:
        return _filled(page, own, other, models)
    for model in models:
        if _fits(model, page):
            return _filled(page, model._replace(value=None), other, models)
    return page


def _filled(page: Page, field: Field, other: Other, models: list[Field]) -> Page:
    model = next((one.value for one in (field, *models) if _is_filled(one.value)), None)
    bare = _bare_like(model, other.record.name)
    if field.frame is None:
        value = _added(field.value, bare or other.record.name.short_id, isinstance(model, list))
        return page.with_text(frontmatter.set_fields(page.text, {field.key: value}))
    item = bare or other.link_from(page)
    if field.frame[0].startswith("|"):
        item = outline.in_a_cell(item)
    if field.key in page.lines:
        return _in_own_line(page, field, item)
    return paragraphs.with_field(page, field.frame, item)


def with_link(page: Page, side: Side, other: Other, customs: Customs) -> Page:
    phrase = side.phrase
    if customs.word_for("superseded") == "superceded":  # as adr-tools spells it
        phrase = phrase.replace("sede", "cede")
    return paragraphs.with_remark(page, f"{phrase} {other.link_from(page)}")


def _fits(model: Field, page: Page) -> bool:
    if model.frame is None:
        return page.head.fence is not None
    return any(key in page.lines for key in statuses.KEYS)


def _is_filled(value: Value) -> bool:
    """Not with `N/A`, `none` or a template's `ADR-NNNN`."""
    return bool(re.search("[1-9]", str(value or "")))


def _bare_like(model: Value, name: Name) -> str:
    """The name, spelled as the model spells another. Nothing if the model is a link, or prose."""
    first = model[0] if isinstance(model, list) else str(model)
    spelled = _BARE_ID.match(first)
    if spelled is None:
        return ""
    lead, digits, slug, suffix = spelled.groups("")
    if slug:
        return name.filename if suffix else name.stem
    is_padded = digits.startswith("0")
    number = name.digits if is_padded else str(name.number)
    written = lead + number + name.sub
    return Digits(written) if written.isdigit() else written


def _added(value: Value, item: str, as_list: bool) -> str | list[str]:
    if isinstance(value, list):
        return [*value, str(item)]
    if _is_filled(value):
        return f"{value}, {item}"
    return [str(item)] if as_list else item


def _in_own_line(page: Page, own: Field, item: str) -> Page:
    start = page.lines[own.key].start(2)
    end = start + len(str(own.value))
    if _is_filled(own.value):
        return page.spliced(end, end, f", {item}")
    return page.spliced(start, end, item if page.text[start - 1] in " \t" else f" {item}")

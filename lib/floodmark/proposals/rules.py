"""The rules that only proposals have. Each tries a repair before it names the command that makes it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from floodmark.checks import record_rules
from floodmark.checks.fixes import Blank, Fix, command
from floodmark.checks.rule import Context, Finding, Rule
from floodmark.markup import ids
from floodmark.markup.document import Document
from floodmark.proposals import canonical
from floodmark.records import layouts
from floodmark.records.names import LEGACY_ID
from floodmark.records.store import Record
from floodmark.support import regex
from floodmark.support.errors import RefusalError

_FORM = "PROP-NNN-slug-HHMMSS"
_FILE = _FORM + canonical.SUFFIX
_WELL_FORMED = regex.lazy(r"PROP-[0-9]{3,}(?:(?:-[a-z0-9-]+)?-[0-9]{6}[a-z]?)?")
_SHORT_ID = regex.lazy(r"PROP-[0-9]+", re.IGNORECASE)
_UNNUMBERED = regex.lazy(r"PROP-(?!.*(?:template|NNN|XXX))", re.IGNORECASE)


def id_mismatch(rule: Rule, context: Context) -> Iterator[Finding]:
    """An id that is missing, or that names the record's own number, can be made its whole name."""
    records = {record.path: record for record in context.readable}
    for finding in record_rules.id_mismatch(rule, context):
        record, written = records[finding.paths[0]], finding.subject
        if written and ids.key_of(written) != record.key:
            yield finding
            continue
        reason = f"its id is '{written}'" if written else "it has no id"
        repair = context.if_it_works(record.path, partial(canonical.with_right_id, record))
        by_hand = Fix(f"set its id to {record.id} by hand")
        fix = command(context.project, "migrate") if repair else _full_migration(context, record, by_hand)
        yield finding._replace(message=f"{reason}, but must be the filename's {record.id}", remedy=fix, repair=repair)


def id_format(rule: Rule, context: Context) -> Iterator[Finding]:
    for record in context.readable:
        name, written = record.name, record.metadata.id
        if name.suffix != canonical.SUFFIX or not _WELL_FORMED.fullmatch(name.stem):
            yield rule.about(record, f"its name is not of the form {_FILE}", _renaming(context, record))
        elif (
            written not in ("", name.stem) and not _WELL_FORMED.fullmatch(written) and not _SHORT_ID.fullmatch(written)
        ):
            message = f"its id '{written}' is not of the form {_FORM}"
            line = context.document(record.path).line_of_field("id")
            repair = context.if_it_works(record.path, partial(canonical.with_right_id, record))
            yield rule.about(record, message, f"set its id to {name.stem}", written, line=line, repair=repair)
    for path in context.inventory.others:
        if layouts.is_document(path) and _UNNUMBERED.match(layouts.identity(path)):
            fix = command(context.project, "allocate", Blank("SLUG"), "--reserve", words="get it a number with")
            yield rule.finding(None, [path], f"its name has no number, unlike {_FILE}", fix)


def _renaming(context: Context, record: Record) -> Fix:
    if record.name.sub or record.name.too_long:
        return command(context.project, "renumber", record.path, words="give it a plain number with")
    try:
        rename = f"rename it to {canonical.name_for(record).filename}"
    except RefusalError:
        return Fix(f"make it one Markdown file, named {_FILE}")
    return _full_migration(context, record, Fix(f"{rename}, and set its id to match"), f"{rename}, with what cites it")


def bad_frontmatter(rule: Rule, context: Context) -> Iterator[Finding]:
    for record in context.inventory.records:
        said = record.metadata
        if said.fault == "invalid":
            fix = _full_migration(context, record, Fix("fix the frontmatter by hand"))
            yield rule.about(record, said.detail, fix, line=said.fault_line)
        elif said.fault == "absent":
            by_hand = Fix(f"add `id: {record.id}`, a title and a status between two --- lines at its top")
            yield rule.about(record, said.detail, _full_migration(context, record, by_hand), "absent", line=1)


def legacy_name(rule: Rule, context: Context) -> Iterator[Finding]:
    ways_out = f'nothing breaks; set disable = ["{rule.name}"], or rename it to {_FILE}'
    for record in context.readable:
        if LEGACY_ID.fullmatch(record.name.stem) and record.name.suffix == canonical.SUFFIX and record.has_right_id:
            fix = _full_migration(context, record, Fix(ways_out), f"{ways_out} with")
            yield rule.about(record, "its name is in an old form, with no slug", fix)


def bad_field(rule: Rule, context: Context) -> Iterator[Finding]:
    statuses = context.inventory.series.scheme.statuses
    for record in context.inventory.records:
        said = record.metadata
        faults = [(key, f"its {key} is not an ISO 8601 date", "DATE") for key in said.bad_date_lines.splitlines()]
        if not said.has_title:
            faults.append(("title", "it has no title", "TEXT"))
        if said.status not in statuses:
            faults.append(("status", f"its status '{said.status}' is not one of {', '.join(statuses)}", "STATUS"))
        for key, message, value in () if said.fault else faults:
            named = record.id if len(context.inventory.by_key[record.key]) == 1 else record.path
            fix = Fix(f"set its {key} by hand")
            if context.if_it_works(record.path, partial(Document.with_frontmatter, changes={key: value})):
                fix = command(context.project, "patch", named, "--set", Blank(value, before=f"{key}="))
            yield rule.about(record, message, fix, key, line=context.document(record.path).line_of_field(key))


def _full_migration(
    context: Context, record: Record, otherwise: Fix, words: str = "fix it, and every other proposal, with"
) -> Fix:
    """`migrate --rename`, if that would fix this record."""
    with suppress(RefusalError):
        if context.document(record.path).text:
            canonical.rehearse(context.project, record)
            return command(context.project, "migrate", "--rename", words=words)
    return otherwise


RULES = (
    Rule("id-mismatch", "error", "a record's id does not agree with its name", id_mismatch),
    Rule("id-format", "error", f"a proposal's name or id is not {_FORM}", id_format),
    Rule("bad-frontmatter", "error", "the frontmatter is missing, unclosed or invalid", bad_frontmatter),
    Rule("legacy-name", "warning", "a proposal's name is in an old form, with no slug", legacy_name),
    Rule("bad-field", "warning", "a proposal has no title, an unknown status or an unreadable date", bad_field),
)

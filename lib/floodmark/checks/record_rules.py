"""The rules that one tree can answer: one function and one row each."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from floodmark.checks import canonical, link_rules, mends
from floodmark.checks.findings import Blank, Finding, Holder, advice, command
from floodmark.checks.rule import Rule
from floodmark.checks.tree import Tree
from floodmark.errors import RefusalError
from floodmark.markup import formats, ids
from floodmark.markup.document import Document
from floodmark.markup.ids import Key
from floodmark.records import layouts
from floodmark.records.names import LEGACY_ID, MAX_DIGITS, PROPOSAL_ID
from floodmark.records.store import Record
from floodmark.support import regex
from floodmark.support.tally import of_most

_PROPOSAL_FORM = "PROP-NNN-slug-HHMMSS"
_PROPOSAL_FILE = _PROPOSAL_FORM + canonical.SUFFIX
_SHORT_ID = regex.lazy(r"PROP-[0-9]+", re.IGNORECASE)
_UNNUMBERED_PROPOSAL = regex.lazy(r"PROP-(?!.*(?:template|NNN|XXX))", re.IGNORECASE)


def has_right_id(record: Record) -> bool:
    written, name = record.metadata.id, record.name
    if written == name.stem:
        return True
    if record.series.scheme.id_is_stem:  # a name in the wrong case is one fault, which id-format reports
        return written.lower() == name.stem.lower() and not PROPOSAL_ID.fullmatch(name.stem)
    return not written or ids.key_of(written) in (name.key, (name.number, ""))


def duplicates(records: list[Record]) -> dict[Key, list[Record]]:
    """The records at each number that more than one has, by filename or by id. Number 0 never collides."""
    if _each_has_its_own_number(records):
        return {}
    groups: dict[Key, list[Record]] = {}
    for record in records:
        by_name = record.name.key
        groups.setdefault(by_name, []).append(record)
        if has_right_id(record):
            continue
        by_id = ids.key_of(record.metadata.id)
        if by_id and by_id != by_name:
            groups.setdefault(by_id, []).append(record)
    return {key: group for key, group in groups.items() if len(group) > 1 and key[0]}


def _each_has_its_own_number(records: list[Record]) -> bool:
    """The usual case, which can be told without a list for each record."""
    return len({record.name.number for record in records}) == len(records) and all(map(has_right_id, records))


def duplicate_number(rule: Rule, tree: Tree) -> Iterator[Finding]:
    for (number, sub), group in duplicates(tree.inventory.records).items():
        named = [record for record in group if record.name.key == (number, sub)]
        strays = [record for record in group if record not in named]
        label = named[0].name.short_id if named else f"{number}{sub}"
        message = f"{len(group)} records share the number {label}"
        if strays:
            message += ", by id"
        holders: tuple[Holder, ...] = ()
        if len(named) > 1:
            holders = tree.holders(named)
            fix = command(tree.project, "renumber", holders[-1].path)
        else:
            fix = f"set the id in {strays[0].path} to {_wanted_id(strays[0])}"
        paths = [record.path for record in group]
        yield rule.finding(number, paths, message, fix, sub)._replace(holders=holders)


def id_mismatch(rule: Rule, tree: Tree) -> Iterator[Finding]:
    for record in tree.readable():
        written = record.metadata.id
        if has_right_id(record) or (record.metadata.fault and not written):
            continue
        is_fixable = _can_set_its_id(tree, record)
        message, fix = _wrong_id(tree, record, is_fixable)
        yield rule.about(record, message, fix, written, tree.line_of_field(record, "id"))._replace(fixable=is_fixable)


def _can_set_its_id(tree: Tree, record: Record) -> bool:
    return _has_a_short_id(record) and tree.can_edit(record.path, partial(mends.with_right_id, record))


def _has_a_short_id(record: Record) -> bool:
    """Or none, or any other that names its own number."""
    written = record.metadata.id
    return record.series.scheme.id_is_stem and (not written or ids.key_of(written) == record.name.key)


def _wrong_id(tree: Tree, record: Record, is_fixable: bool) -> tuple[str, str]:
    """What is wrong with a record's id, and the fix."""
    written, wanted = record.metadata.id, _wanted_id(record)
    if _has_a_short_id(record):
        reason = f"its id is '{written}'" if written else "it has no id"
        message = f"{reason}, but must be the filename's {wanted}"
        if is_fixable:
            return message, command(tree.project, "migrate")
        return message, _full_migration(tree, record) or f"set its id to {wanted} by hand"
    fix = f"set its id to {wanted}, if the filename is the one that is right"
    if ids.key_of(written):
        return f"its id '{written}' names another number", fix
    return f"its id '{written}' names no number", fix


def _full_migration(tree: Tree, record: Record, prose: str = "mend it, and every other proposal, with") -> str:
    """The advice to run `migrate --rename`, if that would mend this record. Otherwise nothing."""
    if not (record.series.scheme.id_is_stem and tree.text(record.path)):
        return ""
    try:
        canonical.rehearse(tree.project, record)
    except RefusalError:
        return ""
    return advice(prose, command(tree.project, "migrate", "--rename"))


def id_format(rule: Rule, tree: Tree) -> Iterator[Finding]:
    for record in tree.readable():
        name, written = record.name, record.metadata.id
        if name.suffix != canonical.SUFFIX or not _is_well_formed(name.stem):
            yield rule.about(record, f"its name is not of the form {_PROPOSAL_FILE}", _renaming(tree, record))
        elif written not in ("", name.stem) and not _is_well_formed(written) and not _SHORT_ID.fullmatch(written):
            message = f"its id '{written}' is not of the form {_PROPOSAL_FORM}"
            line = tree.line_of_field(record, "id")
            finding = rule.about(record, message, f"set its id to {name.stem}", written, line)
            yield finding._replace(fixable=_can_set_its_id(tree, record))
    for path in filter(_lacks_its_number, tree.inventory.others):
        fix = advice("get it a number with", command(tree.project, "allocate", Blank("SLUG"), "--reserve"))
        yield rule.finding(None, [path], f"its name has no number, unlike {_PROPOSAL_FILE}", fix)


def _renaming(tree: Tree, record: Record) -> str:
    if record.name.sub or record.name.too_long:
        return advice("give it a plain number with", command(tree.project, "renumber", record.path))
    try:
        proper = canonical.name_for(record).filename
    except RefusalError:
        return f"make it one Markdown file, named {_PROPOSAL_FILE}"
    migration = _full_migration(tree, record, f"rename it to {proper}, with what cites it")
    return migration or f"rename it to {proper}, and set its id to match"


def bad_frontmatter(rule: Rule, tree: Tree) -> Iterator[Finding]:
    is_required = tree.inventory.series.scheme.id_is_stem
    if not is_required:
        rule = rule._replace(severity="warning")
    for record in tree.inventory.records:
        fault, detail = record.metadata.fault, record.metadata.detail
        if fault == "invalid":
            fix = "mend the frontmatter by hand"
            if "mapping values" in detail:
                fix += "; a value that holds ': ' needs quotes"
            yield rule.about(record, detail, _full_migration(tree, record) or fix, line=record.metadata.fault_line)
        elif fault == "absent" and is_required:
            fix = f"add `id: {record.id}`, a title and a status between two --- lines at its top"
            yield rule.about(record, detail, _full_migration(tree, record) or fix, "absent", line=1)


def unreadable(rule: Rule, tree: Tree) -> Iterator[Finding]:
    for record in tree.inventory.records:
        if record.metadata.fault == "unreadable":
            fix = "make it a readable text file within the limits, or move it out of the series"
            yield rule.about(record, record.metadata.detail, fix)
        elif record.name.too_long:
            message = f"its number is past the limit of {MAX_DIGITS} digits"
            yield rule.about(record, message, command(tree.project, "renumber", record.path))


def merge_conflict(rule: Rule, tree: Tree) -> Iterator[Finding]:
    for record in tree.inventory.records:
        if line := record.metadata.conflict_line:
            yield rule.about(record, "it has a merge conflict", "keep what is right, and delete the markers", line=line)


def unread_entry(rule: Rule, tree: Tree) -> Iterator[Finding]:
    for path in tree.inventory.unread:
        name = tree.inventory.held[path]
        if name.suffix:
            fix = f"save it as one of {', '.join(formats.SUFFIXES)}, or move it out of the series"
        else:
            fix = "give it a spec, README or index document, or move it out of the series"
        message = "it looks numbered, so its number counts, but it cannot be read as a record"
        yield rule.finding(name.number, [layouts.entry_of(path, name)], message, fix)


def legacy_name(rule: Rule, tree: Tree) -> Iterator[Finding]:
    ways_out = f'nothing breaks; set disable = ["{rule.name}"], or rename it to {_PROPOSAL_FILE}'
    for record in tree.readable():
        name = record.name
        if len(name.tail) > len("-HHMMSSa"):  # nearly every name, and quicker to tell than by the pattern
            continue
        if LEGACY_ID.fullmatch(name.stem) and name.suffix == canonical.SUFFIX and has_right_id(record):
            fix = _full_migration(tree, record, f"{ways_out} with") or ways_out
            yield rule.about(record, "its name is in an old form, with no slug", fix)


def heading_mismatch(rule: Rule, tree: Tree) -> Iterator[Finding]:
    suspects = list(filter(_heading_names_another_number, tree.readable()))
    if not suspects:
        return
    labels = ("", *tree.inventory.labels)
    shared = duplicates(tree.inventory.records)
    neighbours = set(tree.readable()).difference(suspects)
    usual_form = "".join(of_most([[record.metadata.heading_form] for record in neighbours]))
    for record in suspects:
        if record.metadata.heading_label in labels:
            said = record.metadata.heading_id
            fix = f"change the heading's number to {record.name.digits}{record.name.sub}"
            document = Document(record.path, tree.text(record.path))
            line = document.line_at(document.title.text_start) if document.title else None
            finding = rule.about(record, f"its heading names the number {said}", fix, said, line)
            if record.name.key in shared or ids.key_of(record.metadata.id) == ids.key_of(said):
                yield finding._replace(fix=f"{fix}, if the filename is the one that is right")
            elif not _is_plainly_its_number(record, usual_form):
                yield finding._replace(fix=f"{fix}, unless that figure belongs to the title")
            else:
                yield finding._replace(fixable=tree.can_edit(record.path, partial(mends.with_right_heading, record)))


def _is_plainly_its_number(record: Record, usual_form: str) -> bool:
    """The neighbours' headings have their numbers, and this one is written as theirs are, or has the series' label."""
    said = record.metadata
    is_in_the_slug = re.search(rf"(?<![0-9]){re.escape(said.heading_id)}\b", record.name.slug)
    return bool(usual_form and (said.heading_form == usual_form or said.heading_label) and not is_in_the_slug)


def _heading_names_another_number(record: Record) -> bool:
    said, name = record.metadata.heading_id, record.name
    if said in ("", name.digits) or name.number == 0:
        return False
    return ids.key_of(said) not in (name.key, (name.number, ""))


def bad_field(rule: Rule, tree: Tree) -> Iterator[Finding]:
    statuses = tree.inventory.series.scheme.statuses
    faulty = [(record, faults) for record in tree.inventory.records if (faults := _bad_fields(record, statuses))]
    if not faulty:
        return
    at_number = Counter(record.name.key for record in tree.inventory.records)
    for record, faults in faulty:
        named = record.id if at_number[record.name.key] == 1 else record.path
        for key, message, value in faults:
            fix = f"set its {key} by hand"
            if tree.can_edit(record.path, partial(Document.with_frontmatter, changes={key: value})):
                fix = command(tree.project, "patch", named, "--set", Blank(value, before=f"{key}="))
            yield rule.about(record, message, fix, key, tree.line_of_field(record, key))


def _bad_fields(record: Record, statuses: tuple[str, ...]) -> list[tuple[str, str, str]]:
    """Each one's key, what is wrong with it, and what it takes."""
    metadata = record.metadata
    if metadata.fault:
        return []
    faults = []
    for key in metadata.bad_date_lines.splitlines():
        faults.append((key, f"its {key} is not an ISO 8601 date", "DATE"))
    if not metadata.has_title:
        faults.append(("title", "it has no title", "TEXT"))
    if metadata.status not in statuses:
        faults.append(("status", f"its status '{metadata.status}' is not one of {', '.join(statuses)}", "STATUS"))
    return faults


def _is_well_formed(record_id: str) -> bool:
    return bool(PROPOSAL_ID.fullmatch(record_id) or LEGACY_ID.fullmatch(record_id))


def _lacks_its_number(path: str) -> bool:
    return layouts.is_document(path) and bool(_UNNUMBERED_PROPOSAL.match(layouts.identity(path)))


def _wanted_id(record: Record) -> str:
    return record.id if record.series.scheme.id_is_stem else record.name.short_id


RULES = (
    Rule("duplicate-number", "error", "two records share a number, by filename or by id", duplicate_number),
    Rule("id-mismatch", "error", "a record's id does not agree with its name", id_mismatch),
    Rule("id-format", "error", f"a proposal's name or id is not {_PROPOSAL_FORM}", id_format),
    Rule("bad-frontmatter", "error", "the frontmatter is missing, unclosed or invalid", bad_frontmatter),
    Rule("unreadable", "error", "a record is not a readable text file, or is past a limit", unreadable),
    Rule(
        "unread-entry", "warning", "an entry looks numbered, but is in no layout or markup that is read", unread_entry
    ),
    Rule("merge-conflict", "warning", "a record still has the markers of a merge conflict", merge_conflict),
    Rule("legacy-name", "warning", "a proposal's name is in an old form, with no slug", legacy_name),
    Rule("heading-mismatch", "warning", "the heading names another number", heading_mismatch),
    Rule("bad-field", "warning", "a proposal has no title, an unknown status or an unreadable date", bad_field),
    Rule("broken-link", "warning", "a link leads to a record that does not exist", link_rules.broken_link),
)

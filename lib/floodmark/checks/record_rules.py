"""The rules that one tree can answer: one function and one row each."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from floodmark.checks import lines
from floodmark.checks.findings import Finding, Holder, command
from floodmark.checks.rule import Rule
from floodmark.project import Project
from floodmark.records import layouts, markups, names
from floodmark.records.names import LEGACY_ID, MAX_DIGITS, PROPOSAL_ID, Key
from floodmark.records.series import Series
from floodmark.records.slugs import slugify
from floodmark.records.store import Inventory, Record

_PROPOSAL_FORM = "PROP-NNN-slug-HHMMSS"
_PROPOSAL_SUFFIX = ".md"  # in lower case, or the tools that read proposals pass them over
_SHORT_ID = re.compile(r"PROP-[0-9]+", re.IGNORECASE)
_UNNUMBERED_PROPOSAL = re.compile(r"PROP-(?!.*(?:template|NNN|XXX))", re.IGNORECASE)


class Tree(NamedTuple):
    """What these rules look at."""

    project: Project
    inventory: Inventory
    every_series: list[Series]
    """A record may link into another series."""
    holders: Callable[[list[Record]], tuple[Holder, ...]]
    """The claimants of one number, from the one that keeps it to the last that came."""
    text: Callable[[str], str]
    """A file's text, in which to find a finding's line."""

    def readable(self) -> Iterator[Record]:
        return (record for record in self.inventory.records if record.metadata.fault != "unreadable")

    def line_of_field(self, record: Record, key: str) -> int | None:
        return lines.of_field(record.path, self.text(record.path), key)


def has_right_id(record: Record) -> bool:
    written, name = record.metadata.id, record.name
    if written == name.stem:
        return True
    if record.series.scheme.id_is_stem:  # a name in the wrong case is one fault, which id-format reports
        return written.lower() == name.stem.lower() and not PROPOSAL_ID.fullmatch(name.stem)
    return not written or names.id_key(written) in (name.key, (name.number, ""))


def duplicates(records: list[Record]) -> dict[Key, list[Record]]:
    """The records at each number that more than one has, by filename or by id. Number 0 never collides."""
    groups: dict[Key, list[Record]] = {}
    for record in records:
        by_name = record.name.key
        groups.setdefault(by_name, []).append(record)
        if has_right_id(record):
            continue
        by_id = names.id_key(record.metadata.id)
        if by_id and by_id != by_name:
            groups.setdefault(by_id, []).append(record)
    return {key: group for key, group in groups.items() if len(group) > 1 and key[0]}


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
        message, fix = _wrong_id(tree.project, record)
        yield rule.about(record, message, fix, written, tree.line_of_field(record, "id"))


def _wrong_id(project: Project, record: Record) -> tuple[str, str]:
    """What is wrong with a record's id, and the fix."""
    written, wanted = record.metadata.id, _wanted_id(record)
    key = names.id_key(written)
    if record.series.scheme.id_is_stem and (not written or key == record.name.key):
        reason = f"its id is '{written}'" if written else "it has no id"
        return f"{reason}, but must be the filename's {wanted}", command(project, "migrate")
    fix = f"set its id to {wanted}, if the filename is the one that is right"
    if key:
        return f"its id '{written}' names another number", fix
    return f"its id '{written}' names no number", fix


def id_format(rule: Rule, tree: Tree) -> Iterator[Finding]:
    form = _PROPOSAL_FORM + _PROPOSAL_SUFFIX
    for record in tree.readable():
        name, written = record.name, record.metadata.id
        if name.suffix != _PROPOSAL_SUFFIX or not _is_well_formed(name.stem):
            proper = f"PROP-{name.number:03}-{slugify(name.slug)}-{_time_of(record)}{_PROPOSAL_SUFFIX}"
            fix = f"rename it to {proper}, then run: {command(tree.project, 'migrate')}"
            yield rule.about(record, f"its name is not of the form {form}", fix)
        elif written not in ("", name.stem) and not _is_well_formed(written) and not _SHORT_ID.fullmatch(written):
            message = f"its id '{written}' is not of the form {_PROPOSAL_FORM}"
            yield rule.about(record, message, f"set its id to {name.stem}", written, tree.line_of_field(record, "id"))
    for path in filter(_lacks_its_number, tree.inventory.others):
        fix = f"get it a number with: {command(tree.project, 'allocate', 'SLUG', '--reserve')}"
        yield rule.finding(None, [path], f"its name has no number, unlike {form}", fix)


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
            yield rule.about(record, detail, fix, line=lines.named_in(detail))
        elif fault == "absent" and is_required:
            fix = f"add `id: {record.id}`, a title and a status between two --- lines at its top"
            yield rule.about(record, detail, fix, "absent", line=1)


def unreadable(rule: Rule, tree: Tree) -> Iterator[Finding]:
    for record in tree.inventory.records:
        if record.metadata.fault == "unreadable":
            fix = "make it a readable text file within the limits, or move it out of the series"
            yield rule.about(record, record.metadata.detail, fix)
        elif record.name.too_long:
            message = f"its number is past the limit of {MAX_DIGITS} digits"
            yield rule.about(record, message, command(tree.project, "renumber", record.path))


def unread_entry(rule: Rule, tree: Tree) -> Iterator[Finding]:
    for path in tree.inventory.unread:
        name = tree.inventory.held[path]
        if name.suffix:
            fix = f"save it as one of {', '.join(markups.SUFFIXES)}, or move it out of the series"
        else:
            fix = "give it a spec, README or index document, or move it out of the series"
        message = "it looks numbered, so its number counts, but it cannot be read as a record"
        yield rule.finding(name.number, [layouts.entry_of(path, name)], message, fix)


def legacy_name(rule: Rule, tree: Tree) -> Iterator[Finding]:
    fix = f'nothing breaks; rename it to {_PROPOSAL_FORM}{_PROPOSAL_SUFFIX}, or set disable = ["{rule.name}"]'
    for record in tree.readable():
        name = record.name
        if len(name.tail) > len("-HHMMSSa"):  # nearly every name, and quicker to tell than by the pattern
            continue
        if LEGACY_ID.fullmatch(name.stem) and name.suffix == _PROPOSAL_SUFFIX and has_right_id(record):
            yield rule.about(record, "its name is in an old form, with no slug", fix)


def heading_mismatch(rule: Rule, tree: Tree) -> Iterator[Finding]:
    suspects = list(filter(_heading_names_another_number, tree.readable()))
    if not suspects:
        return
    labels = ("", *tree.inventory.labels())
    for record in suspects:
        if record.metadata.heading_label in labels:
            said = record.metadata.heading_id
            fix = f"change the heading's number to {record.name.digits}{record.name.sub}"
            line = lines.of_title(record.path, tree.text(record.path))
            yield rule.about(record, f"its heading names the number {said}", fix, said, line)


def _heading_names_another_number(record: Record) -> bool:
    said, name = record.metadata.heading_id, record.name
    if said in ("", name.digits) or name.number == 0:
        return False
    return names.id_key(said) not in (name.key, (name.number, ""))


def bad_field(rule: Rule, tree: Tree) -> Iterator[Finding]:
    statuses = tree.inventory.series.scheme.statuses
    for record in tree.inventory.records:
        metadata = record.metadata
        if metadata.fault:
            continue
        faults = [(key, f"its {key} is not an ISO 8601 date", "DATE") for key in metadata.bad_date_lines.splitlines()]
        if not metadata.has_title:
            faults.append(("title", "it has no title", "TEXT"))
        if metadata.status not in statuses:
            faults.append(("status", f"its status '{metadata.status}' is not one of {', '.join(statuses)}", "STATUS"))
        for key, message, value in faults:
            fix = command(tree.project, "patch", record.id, "--set", f"{key}={value}")
            yield rule.about(record, message, fix, key, tree.line_of_field(record, key))


def broken_link(rule: Rule, tree: Tree) -> Iterator[Finding]:
    broken = list(_broken_links(tree))
    if not broken:
        return
    by_slug = {record.name.slug: record.path for record in tree.inventory.records if record.name.slug}
    for record, target, path in broken:
        name = layouts.name_of(path)
        fix = "correct the link, or remove it"
        if name and name.slug in by_slug:
            fix = f"point the link at {by_slug[name.slug]}"
        line = lines.of_link(record.path, tree.text(record.path), target)
        yield rule.about(record, f"it links to {target}, which does not exist", fix, target, line)


def _broken_links(tree: Tree) -> Iterator[tuple[Record, str, str]]:
    """Each record with a link to a record that does not exist, the link as written, and the path that it leads to."""
    inventory = tree.inventory
    for record in inventory.records:
        if not record.metadata.link_lines:
            continue
        for target in record.metadata.link_lines.split("\n"):
            path = posixpath.normpath(posixpath.join(record.path, "..", target)).lstrip("/")
            if path in inventory.held:
                continue
            if any(series.covers(path) for series in tree.every_series) and not inventory.snapshot.exists(path):
                yield record, target, path


def _is_well_formed(record_id: str) -> bool:
    return bool(PROPOSAL_ID.fullmatch(record_id) or LEGACY_ID.fullmatch(record_id))


def _lacks_its_number(path: str) -> bool:
    return layouts.is_document(path) and bool(_UNNUMBERED_PROPOSAL.match(layouts.identity(path)))


def _wanted_id(record: Record) -> str:
    return record.id if record.series.scheme.id_is_stem else record.name.short_id


def _time_of(record: Record) -> str:
    in_name = re.search(r"-([0-9]{6}[a-z]?)$", record.name.tail)
    found = in_name or re.search(r"T(\d\d:\d\d:\d\d)", record.metadata.created)
    return found[1].replace(":", "") if found else "000000"


RULES = (
    Rule("duplicate-number", "error", "two records share a number, by filename or by id", duplicate_number),
    Rule("id-mismatch", "error", "a record's id does not agree with its name", id_mismatch),
    Rule("id-format", "error", f"a proposal's name or id is not {_PROPOSAL_FORM}", id_format),
    Rule("bad-frontmatter", "error", "the frontmatter is missing, unclosed or invalid", bad_frontmatter),
    Rule("unreadable", "error", "a record is not a readable text file, or is past a limit", unreadable),
    Rule(
        "unread-entry", "warning", "an entry looks numbered, but is in no layout or markup that is read", unread_entry
    ),
    Rule("legacy-name", "warning", "a proposal's name is in an old form, with no slug", legacy_name),
    Rule("heading-mismatch", "warning", "the heading names another number", heading_mismatch),
    Rule("bad-field", "warning", "a proposal has no title, an unknown status or an unreadable date", bad_field),
    Rule("broken-link", "warning", "a link leads to a record that does not exist", broken_link),
)

"""The rules that one tree can answer: one function each."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from floodmark.checks.findings import Finding, Severity, about, command
from floodmark.project import Project
from floodmark.records import names
from floodmark.records.names import LEGACY_ID, MAX_DIGITS, PROPOSAL_ID, Key
from floodmark.records.schemes import PROPOSAL
from floodmark.records.slugs import slugify
from floodmark.records.store import Inventory, Record

_SHORT_ID = re.compile(r"PROP-[0-9]+", re.IGNORECASE)


class Tree(NamedTuple):
    project: Project
    inventory: Inventory
    record_folders: frozenset[str]
    """The folders of every series, since a record may link into another one."""
    latest: Callable[[list[Record]], Record]
    """Which of several claimants of a number came last."""

    def readable(self) -> Iterator[Record]:
        return (record for record in self.inventory.records if record.metadata.fault != "unreadable")

    def proposals(self) -> Iterator[Record]:
        return self.readable() if self.inventory.series.is_proposal else iter(())


def has_right_id(record: Record) -> bool:
    written, name = record.metadata.id, record.name
    if written == name.stem:
        return True
    if record.series.is_proposal:  # a name in the wrong case is one fault, which id-format reports
        return written.lower() == name.stem.lower() and not PROPOSAL_ID.fullmatch(name.stem)
    return not written or names.id_key(written) in (name.key, (name.number, ""))


def duplicates(records: list[Record]) -> dict[Key, list[Record]]:
    """The records at each number that more than one has, by filename or by id. Number 0 never collides."""
    groups: dict[Key, list[Record]] = {}
    for record in records:
        own = record.name.key
        groups.setdefault(own, []).append(record)
        if not has_right_id(record) and (key := names.id_key(record.metadata.id)) and key != own:
            groups.setdefault(key, []).append(record)
    return {key: group for key, group in groups.items() if len(group) > 1 and key[0]}


def duplicate_number(tree: Tree) -> Iterator[Finding]:
    for key, group in duplicates(tree.inventory.records).items():
        named = [record for record in group if record.name.key == key]
        if len(named) > 1:
            fix = command(tree.project, "renumber", tree.latest(named).path)
        else:
            stray = next(record for record in group if record not in named)
            fix = f"set the id in {stray.path} to {_wanted_id(stray)}"
        label = named[0].name.short_id if named else f"{key[0]}{key[1]}"
        message = f"{len(group)} records share the number {label}" + (", by id" if len(named) < len(group) else "")
        yield Finding("duplicate-number", "error", key[0], tuple(r.path for r in group), message, fix, subject=key[1])


def id_mismatch(tree: Tree) -> Iterator[Finding]:
    for record in tree.readable():
        written, fault = record.metadata.id, record.metadata.fault
        if has_right_id(record) or (fault and not written):
            continue
        wanted = _wanted_id(record)
        key = names.id_key(written)
        if record.series.is_proposal and (not written or key == record.name.key):
            reason = f"its id is '{written}'" if written else "it has no id"
            message, fix = f"{reason}, but must be the filename's {wanted}", command(tree.project, "migrate")
        else:
            message = f"its id '{written}' names {'another' if key else 'no'} number"
            fix = f"set its id to {wanted}, if the filename is the one that is right"
        yield about(record, "id-mismatch", "error", message, fix, written)


def id_format(tree: Tree) -> Iterator[Finding]:
    pattern = "PROP-NNN-slug-HHMMSS"
    for record in tree.proposals():
        name, written = record.name, record.metadata.id
        if not (name.filename.endswith(".md") and _is_well_formed(name.stem)):
            proper = f"PROP-{name.number:03}-{slugify(name.slug)}-{_time_of(record)}.md"
            fix = f"rename it to {proper}, then run: {command(tree.project, 'migrate')}"
            yield about(record, "id-format", "error", f"its name is not of the form {pattern}.md", fix)
        elif written != name.stem and written and not _is_well_formed(written) and not _SHORT_ID.fullmatch(written):
            message = f"its id '{written}' is not of the form {pattern}"
            yield about(record, "id-format", "error", message, f"set its id to {name.stem}", written)
    for path in tree.inventory.others if tree.inventory.series.is_proposal else ():
        if re.fullmatch(r"(?i)PROP-(?!.*(?:template|NNN|XXX)).*\.md", names.filename_of(path)):
            fix = f"get it a number with: {command(tree.project, 'allocate', 'SLUG', '--reserve')}"
            yield Finding("id-format", "error", None, (path,), f"its name has no number, unlike {pattern}.md", fix)


def bad_frontmatter(tree: Tree) -> Iterator[Finding]:
    is_proposal = tree.inventory.series.is_proposal
    severity: Severity = "error" if is_proposal else "warning"
    for record in tree.inventory.records:
        if record.metadata.fault == "invalid":
            quotes = "; a value that holds ': ' needs quotes" if "mapping values" in record.metadata.detail else ""
            fix = f"mend the frontmatter by hand{quotes}"
            yield about(record, "bad-frontmatter", severity, record.metadata.detail, fix)
        elif record.metadata.fault == "absent" and is_proposal:
            fix = f"add `id: {record.id}`, a title and a status between two --- lines at its top"
            yield about(record, "bad-frontmatter", severity, record.metadata.detail, fix, "absent")


def unreadable(tree: Tree) -> Iterator[Finding]:
    for record in tree.inventory.records:
        if record.metadata.fault == "unreadable":
            fix = "make it a readable text file within the limits, or move it out of the series"
            yield about(record, "unreadable", "error", record.metadata.detail, fix)
        elif record.name.too_long:
            message = f"its number is past the limit of {MAX_DIGITS} digits"
            yield about(record, "unreadable", "error", message, command(tree.project, "renumber", record.path))


def legacy_name(tree: Tree) -> Iterator[Finding]:
    for record in tree.proposals():
        if (
            len(record.name.tail) <= len("-HHMMSSa")
            and LEGACY_ID.fullmatch(record.id)
            and record.name.filename.endswith(".md")
            and has_right_id(record)
        ):
            fix = 'nothing breaks; rename it to PROP-NNN-slug-HHMMSS.md, or set disable = ["legacy-name"]'
            yield about(record, "legacy-name", "warning", "its name is in an old form, with no slug", fix)


def heading_mismatch(tree: Tree) -> Iterator[Finding]:
    odd = [r for r in tree.readable() if r.metadata.heading_id not in ("", r.name.digits) and r.name.number]
    labels = ("", *tree.inventory.labels()) if odd else ()
    for record in odd:
        said, name = record.metadata.heading_id, record.name
        if record.metadata.heading_label in labels and names.id_key(said) not in (name.key, (name.number, "")):
            fix = f"change the heading's number to {name.digits}{name.sub}"
            yield about(record, "heading-mismatch", "warning", f"its heading names the number {said}", fix, said)


def bad_field(tree: Tree) -> Iterator[Finding]:
    for record in tree.proposals():
        metadata = record.metadata
        if metadata.fault:
            continue
        faults = [(key, f"its {key} is not an ISO 8601 date", "DATE") for key in metadata.bad_date_lines.splitlines()]
        if not metadata.has_title:
            faults.append(("title", "it has no title", "TEXT"))
        if metadata.status not in PROPOSAL.statuses:
            faults.append(
                ("status", f"its status '{metadata.status}' is not one of {', '.join(PROPOSAL.statuses)}", "STATUS")
            )
        for key, message, value in faults:
            fix = command(tree.project, "patch", record.id, "--set", f"{key}={value}")
            yield about(record, "bad-field", "warning", message, fix, key)


def broken_link(tree: Tree) -> Iterator[Finding]:
    inventory = tree.inventory
    by_slug: dict[str, str] = {}
    for record in inventory.records:
        folder = record.path[: -len(record.name.filename)]
        for target in record.metadata.link_lines.split("\n") if record.metadata.link_lines else ():
            path = posixpath.normpath(posixpath.join(folder, target)).lstrip("/") if "/" in target else folder + target
            if path in inventory.held or path.rpartition("/")[0] not in tree.record_folders:
                continue
            if not inventory.snapshot.exists(path):
                by_slug = by_slug or {other.name.slug: other.path for other in inventory.records}
                name = names.parse(names.filename_of(path))
                moved = by_slug.get(name.slug) if name and name.slug else None
                fix = f"point the link at {moved}" if moved else "correct the link, or remove it"
                yield about(
                    record, "broken-link", "warning", f"it links to {target}, which does not exist", fix, target
                )


RULES = (
    duplicate_number,
    id_mismatch,
    id_format,
    bad_frontmatter,
    unreadable,
    legacy_name,
    heading_mismatch,
    bad_field,
    broken_link,
)


def _is_well_formed(record_id: str) -> bool:
    return bool(PROPOSAL_ID.fullmatch(record_id) or LEGACY_ID.fullmatch(record_id))


def _wanted_id(record: Record) -> str:
    return record.id if record.series.is_proposal else record.name.short_id


def _time_of(record: Record) -> str:
    found = re.search(r"-([0-9]{6}[a-z]?)$", record.name.tail) or re.search(
        r"T(\d\d:\d\d:\d\d)", record.metadata.created
    )
    return found[1].replace(":", "") if found else "000000"

"""doctor --fix makes the repairs that have one right answer. --accept-existing puts today's faults in the config."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import partial, reduce
from operator import getitem
from pathlib import Path
from typing import Any, NamedTuple

from floodmark import config
from floodmark.checks import catalogue
from floodmark.checks.rule import Finding
from floodmark.checks.run import Verdict
from floodmark.edits import ChangeSet, Edit, apply_changes, apply_edit, plan_edit, plan_file
from floodmark.indexes import with_indexes
from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.support.errors import RefusalError, UsageError
from floodmark.support.words import one_line

_NEVER_ACCEPTED = ("pending-renumber", "stale-index", "survey-incomplete")
_LONGEST_REASON = 1000
_NOT_TEXT = re.compile("[\ud800-\udfff]")


class Fixes(NamedTuple):
    findings: list[Finding]
    edits: list[Edit]


def fix_findings(project: Project, verdict: Verdict, *, dry_run: bool = False) -> Fixes:
    """Fix the verdict's fixable findings. What the config accepts or disables is not among them."""
    fixable = [finding for finding in verdict.findings if finding.fixable]
    with project.lock(dry_run=dry_run or not fixable):
        edits: dict[Path, Edit] = {}
        for path, repair in dict.fromkeys((finding.paths[0], finding.repair) for finding in fixable):
            real = project.locate(path).resolve()  # a symlinked index and its target are one file
            if repair:
                edits[real] = (edits.get(real) or plan_edit(project, path)).then(repair)
        changes = ChangeSet("fix", list(edits.values()))
        changed = apply_changes(project, with_indexes(project, changes) if fixable else changes, dry_run=dry_run)
    return Fixes(fixable, changed)


class Accepted(NamedTuple):
    findings: list[Finding]
    file: str


def accept_existing(project: Project, verdict: Verdict, reason: str, *, strict: bool = False) -> Accepted:
    """Accept the verdict's errors, or with `strict` all that fails it. The project then has the new config."""
    reason = one_line(reason)
    if not reason or len(reason) > _LONGEST_REASON or _NOT_TEXT.search(reason):
        raise UsageError(f"--accept-existing needs a reason, of up to {_LONGEST_REASON:,} characters of text")
    # Only a fault of certain files. An interrupted change, or a check that could not be made, is to be seen to.
    failing = (one for one in verdict.findings if catalogue.fails(one, strict) and one.rule not in _NEVER_ACCEPTED)
    accepted = [one for one in failing if one.paths and not _NOT_TEXT.search("".join(one.paths))]
    name = config.place_in(project.root).name
    ignored = project.ignored([name, *(path for finding in accepted for path in finding.paths)])
    if ignored and name not in ignored:
        project.note(f"the faults of records that git ignores are not accepted, since {name} would name them")
        accepted = [finding for finding in accepted if ignored.isdisjoint(finding.paths)]
    if not accepted:
        return Accepted([], "")
    # A file may get another fault of the same rule, which is not to be hidden.
    faults = dict.fromkeys((one.rule, one.paths, one.subject) for one in accepted)
    rows = [
        {"rule": rule, "paths": list(paths), **({"about": about} if about else {}), "reason": reason}
        for rule, paths, about in faults
    ]
    with project.lock():
        place = project.root / name
        edit = plan_file(project, place, project.read_optional(place))
        apply_edit(project, edit.then(partial(_with_rows, rows)))
    project.config = config.load(project.root)
    return Accepted(accepted, name)


def _with_rows(rows: Sequence[Mapping[str, object]], file: Document) -> Document:
    """Tables go at the end, where they part no comment from its subject. An inline list is added to in its place."""
    import tomlkit

    keys = () if file.path == config.FILENAME else ("tool", "floodmark")
    whole: Any = tomlkit.parse(file.text)
    accepted = reduce(getitem, keys, whole).get("accept")
    if isinstance(accepted, tomlkit.items.Array):
        accepted.extend(rows)
        return Document(file.path, re.sub(r"(?<!\r)\n", file.newline, tomlkit.dumps(whole)))
    tables: dict[str, object] = {"accept": rows}
    for key in reversed(keys):
        tables = {key: tables}
    added = file.with_lines(("\n" if file.text else "version = 1\n\n") + tomlkit.dumps(tables))
    try:
        tomllib.loads(added.text)
    except ValueError as error:
        raise RefusalError(
            "its `accept` list cannot be added to", "write our table under a header of its own"
        ) from error
    return added

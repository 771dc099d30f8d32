"""doctor --accept-existing: today's faults go into the config as accepted, and every byte that was there stays."""

import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

from floodmark import config
from floodmark.checks import catalogue
from floodmark.checks.findings import Finding
from floodmark.checks.run import Verdict
from floodmark.errors import RefusalError, UsageError
from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.records import store
from floodmark.support import files
from floodmark.support.encoding import newline_of
from floodmark.support.words import one_line

# A row in the config names only the file, so for an index it would hide every later fault as well.
_NEVER_ACCEPTED = ("pending-renumber", "stale-index")
_LONGEST_REASON = 1000
_NOT_TEXT = re.compile("[\ud800-\udfff]")
_HEADER = re.compile(r"^[ \t]*\[\[?[ \t]*([\w.\"' -]+)\]\]?[ \t]*(?:#.*)?\r?$", re.MULTILINE)
_LAST_SETTING = re.compile(r"(?s:.*)^[ \t]*[^\s#].*\n", re.MULTILINE)
_INLINE_LIST = re.compile(r"\baccept[\"']?[ \t]*=[ \t]*\[")
_Row = dict[str, Any]


class Accepted(NamedTuple):
    findings: list[Finding]
    file: str


def accept_existing(project: Project, verdict: Verdict, reason: str, *, strict: bool = False) -> Accepted:
    """Accept the verdict's errors, or with `strict` all that fails it. The project then has the new config."""
    reason = one_line(reason)
    if not reason or len(reason) > _LONGEST_REASON or _NOT_TEXT.search(reason):
        raise UsageError(f"--accept-existing needs a reason, of up to {_LONGEST_REASON:,} characters of text")
    failing = [finding for finding in verdict.findings if catalogue.fails(finding, strict)]
    accepted = list(filter(_can_be_accepted, failing))
    name = found[0].name if (found := config.find(project.root)) else config.FILENAME
    ignored = project.ignored([name, *(path for finding in accepted for path in finding.paths)])
    if ignored and name not in ignored:
        project.note(f"the faults of records that git ignores are not accepted, since {name} would name them")
        accepted = [finding for finding in accepted if ignored.isdisjoint(finding.paths)]
    if not accepted:
        return Accepted([], "")
    rows = [_row(finding, reason) for finding in {(one.rule, one.paths): one for one in accepted}.values()]
    with project.lock():
        file = _write(project, rows)
    project.config = config.load(project.root)
    return Accepted(accepted, file)


def _can_be_accepted(finding: Finding) -> bool:
    """Only a fault of certain files. An interrupted change, or a check that could not be made, is to be seen to."""
    is_about_files = bool(finding.paths) and finding.rule not in _NEVER_ACCEPTED
    return is_about_files and not any(map(_NOT_TEXT.search, finding.paths))


def _row(finding: Finding, reason: str) -> _Row:
    return {"rule": finding.rule, "paths": list(finding.paths), "reason": reason}


def _write(project: Project, rows: list[_Row]) -> str:
    found = config.find(project.root)
    if found is None:
        text = _with_rows("version = 1\n", (), rows)
        files.create(project.writable(project.root / config.FILENAME), text.encode())
        return config.FILENAME
    name = found[0].name
    table = () if name == config.FILENAME else ("tool", "floodmark")
    edit = store.plan_edit(project, name, lambda file: Document(name, _with_rows(file.text, table, rows)))
    files.rewrite(edit.place, edit.before, edit.after)
    return name


def _with_rows(text: str, table: tuple[str, ...], rows: list[_Row]) -> str:
    """TOML has several ways to write a list. The first attempt that adds these rows, and nothing else, is right."""
    before = _parsed(text, table)
    for attempt in _attempts(text, table, rows):
        after = _parsed(attempt, table)
        if after.rest == before.rest and after.rows in (before.rows + rows, rows + before.rows):
            return attempt
    raise RefusalError("its `accept` list cannot be added to", f"write it as [[{'.'.join((*table, 'accept'))}]] tables")


def _attempts(text: str, table: tuple[str, ...], rows: list[_Row]) -> Iterator[str]:
    newline, header = newline_of(text), f"[[{'.'.join((*table, 'accept'))}]]"
    whole = text if text.endswith("\n") or not text else text + newline
    tables = "".join(newline.join(["", header, *_settings(row), ""]) for row in rows)
    if table:
        end = _end_of_our_tables(whole)
        yield whole[:end] + tables + whole[end:]
    yield whole + tables
    inline = "".join(f"{newline}    {{ {', '.join(_settings(row))} }}," for row in rows)
    for opening in _INLINE_LIST.finditer(text):
        yield text[: opening.end()] + inline + text[opening.end() :]


def _end_of_our_tables(text: str) -> int:
    """Before the next tool's table, and the comments above it."""
    headers = list(_HEADER.finditer(text))
    ours = [index for index, header in enumerate(headers) if header[1].startswith("tool.floodmark")]
    if not ours or ours[-1] == len(headers) - 1:
        return len(text)
    last = _LAST_SETTING.match(text, 0, headers[ours[-1] + 1].start())
    return last.end() if last else len(text)


def _settings(row: _Row) -> list[str]:
    # JSON's strings are TOML's, but for DEL.
    return [f"{key} = {json.dumps(value, ensure_ascii=False)}".replace("\x7f", r"\u007f") for key, value in row.items()]


class _Parsed(NamedTuple):
    rows: list[_Row]
    rest: dict[str, Any] | None


def _parsed(text: str, table: tuple[str, ...]) -> _Parsed:
    try:
        ours = whole = tomllib.loads(text, parse_float=str)  # as a float, `nan` would not equal itself
    except ValueError:
        return _Parsed([], None)
    for key in table:
        ours = ours[key]
    return _Parsed(ours.pop("accept", []), whole)

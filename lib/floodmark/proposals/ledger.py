"""proposal-metrics.jsonl: a history that is only ever appended to. Write to it under the lock."""

import json
from contextlib import suppress
from typing import Any

from floodmark.markup import ids
from floodmark.markup.document import Document
from floodmark.markup.frontmatter import Header
from floodmark.numbering import local
from floodmark.project import Project
from floodmark.proposals.hermit import LEDGER, state_file
from floodmark.records.names import Name, parse_stem
from floodmark.records.store import Record
from floodmark.support import clock, files, stored
from floodmark.support.errors import describe

Row = dict[str, Any]


def short_id(name: Name) -> str:
    """What rows and asks call a proposal."""
    return f"PROP-{name.number:03}{name.sub}"


def log_created(project: Project, record_id: str, head: Header) -> None:
    """A failure is only noted: the record exists, so its id must still reach the caller."""
    try:
        append(
            project,
            "created",
            proposal_id=record_id,
            **{key: head.fields.get(key) for key in ("source", "category", "tags")},
        )
    except OSError as error:
        project.note(f"the record was created, but not logged: {describe(error)}")


def append(project: Project, kind: str, /, **fields: object) -> None:
    row = {"ts": clock.utc_stamp(), "type": kind, **fields}
    line = json.dumps(row, separators=(",", ":"), ensure_ascii=False)
    files.append_line(project.writable(state_file(project, LEDGER)), line.encode("utf-8", "replace"))


def rows(project: Project, kind: str) -> list[Row]:
    """The rows of one type. Bad lines are skipped."""
    data = project.read_optional(state_file(project, LEDGER), files.MAX_STORED_BYTES) or b""
    found = []
    for line in data.splitlines():
        with suppress(*stored.DAMAGE):
            if kind.encode() in line and (row := json.loads(line.decode("utf-8-sig", "replace")))["type"] == kind:
                found.append(row)
    return found


def log_decision(project: Project, record: Record, document: Document, action: str) -> None:
    """Log it once, however often it is repeated. `record` is as it was before the decision, and `document` after."""
    transition, responded = record.transition(action), record.metadata.responded
    is_repeat = record.status == transition.status
    # Hermit joins rows on the short id, which two records may share. The full one tells them apart.
    about = {"proposal_id": short_id(record.name), "proposal_full_id": record.id}
    if (
        transition.is_response
        and (is_repeat or not responded)
        and not _rows_of(project, record, "responded", responded)
    ):
        append(project, "responded", **about, action=action)
    if action != "resolve":
        return
    resolved = clock.parse(document.value("resolved_date"), project.zone)
    for row in _rows_of(project, record, "resolved", True) if is_repeat else ():
        logged = clock.parse(row.get("ts"))
        if logged is None or resolved is None or logged >= resolved.replace(microsecond=0):
            return  # an earlier row would be from before the record was reopened
    if project.host.folder:  # hermit takes a resolution as a good moment to compact its context
        request = {"requested_at": project.now().isoformat(), "reason": "proposal-resolve"}
        files.write(project.writable(state_file(project, "compact-requested.json")), stored.dumps(request))
    append(project, "resolved", **about)


def _rows_of(project: Project, record: Record, kind: str, is_expected: bool) -> list[Row]:
    """A record's rows of one type, also those under a number that it has left.

    A row with only a short id could be any record's that has had the number. If there is such another, it counts
    only if the record itself says that a row `is_expected`.
    """
    every, name = rows(project, kind), record.name
    if not every:
        return []
    survey = local.survey(project, record.series)
    formerly = {claim.id: claim.was for claim in survey.claims}
    known_as = record.id
    keys = {name.key}
    while known_as := formerly.pop(known_as, ""):
        keys.add(ids.key_of(known_as) or name.key)
    holders = [*survey.tree.values(), *survey.history.values(), *filter(None, map(parse_stem, formerly.values()))]
    is_shared = any(other.key in keys and other.tail != name.tail for other in holders)
    found = []
    for row in every:
        if ids.key_of(str(row.get("proposal_id"))) in keys:
            full = parse_stem(str(row.get("proposal_full_id")))
            if not is_shared or (full.tail == name.tail if full else is_expected):
                found.append(row)
    return found

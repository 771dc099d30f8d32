"""proposal-metrics.jsonl: a history that is only ever appended to. Write to it under the lock."""

import json
from collections.abc import Collection
from typing import Any

from floodmark.markup import ids
from floodmark.markup.ids import Key
from floodmark.project import Project
from floodmark.proposals.hermit import LEDGER, state_file
from floodmark.records.metadata import Metadata
from floodmark.records.names import Name
from floodmark.support import clock, files
from floodmark.support.errors import describe

Row = dict[str, Any]


def short_id(name: Name) -> str:
    """What rows and asks call a proposal."""
    return f"PROP-{name.number:03}{name.sub}"


def log_created(project: Project, record_id: str, metadata: Metadata) -> None:
    """A failure is only noted: the record exists, so its id must still reach the caller."""
    try:
        append(
            project,
            "created",
            proposal_id=record_id,
            source=metadata.source,
            category=metadata.category,
            tags=metadata.tags,
        )
    except OSError as error:
        project.note(f"the record was created, but not logged: {describe(error)}")


def log_resolution(project: Project, name: Name) -> None:
    """Hermit also takes a resolution as a good moment to compact its context."""
    if project.host.folder:
        request = {"requested_at": project.now().isoformat(), "reason": "proposal-resolve"}
        marker = project.writable(state_file(project, "compact-requested.json"))
        files.write(marker, f"{json.dumps(request)}\n".encode())
    append(project, "resolved", proposal_id=short_id(name))


def append(project: Project, kind: str, /, **fields: object) -> None:
    row = {"ts": clock.utc_stamp(), "type": kind, **fields}
    line = json.dumps(row, separators=(",", ":"), ensure_ascii=False)
    files.append_line(project.writable(state_file(project, LEDGER)), line.encode("utf-8", "replace"))


def rows(project: Project, kind: str) -> list[Row]:
    """The rows of one type. Bad lines are skipped."""
    data = project.read_optional(state_file(project, LEDGER), files.MAX_STORED_BYTES) or b""
    found = []
    for line in data.splitlines():
        if kind.encode() not in line:
            continue
        try:
            row = json.loads(line.decode("utf-8-sig", "replace"))
        except (ValueError, RecursionError):
            continue
        if isinstance(row, dict) and row.get("type") == kind:
            found.append(row)
    return found


def rows_about(project: Project, kind: str, keys: Collection[Key]) -> list[Row]:
    return [row for row in rows(project, kind) if ids.key_of(str(row.get("proposal_id"))) in keys]

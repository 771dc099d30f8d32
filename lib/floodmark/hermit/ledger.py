"""proposal-metrics.jsonl: a history that is only ever appended to."""

import json
from contextlib import suppress
from typing import Any

from floodmark.hermit import paths
from floodmark.project import Project
from floodmark.records.names import Name
from floodmark.support import clock, files

FILENAME = "proposal-metrics.jsonl"


def short_id(name: Name) -> str:
    """What rows and asks call a proposal."""
    return f"PROP-{name.number:03}{name.sub}"


def append(project: Project, kind: str, /, **fields: object) -> None:
    """Add one row. Call it under the lock."""
    row = json.dumps({"ts": clock.utc_stamp(), "type": kind, **fields}, separators=(",", ":"), ensure_ascii=False)
    files.append_line(project.writable(paths.state_file(project, FILENAME)), row.encode("utf-8", "replace"))


def rows(project: Project, kind: str) -> list[dict[str, Any]]:
    """The rows of one type. Bad lines are skipped."""
    found = []
    for line in (files.read_optional(paths.state_file(project, FILENAME)) or b"").splitlines():
        if kind.encode() in line:
            with suppress(ValueError, RecursionError):
                row = json.loads(line.decode("utf-8-sig", "replace"))
                if isinstance(row, dict) and row.get("type") == kind:
                    found.append(row)
    return found

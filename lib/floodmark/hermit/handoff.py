"""What follows an acceptance: the plan now, a queued task, manual work, or the question of which."""

from pathlib import Path
from typing import NamedTuple

from floodmark.hermit import asks, ledger
from floodmark.project import Project
from floodmark.records.markups import markdown
from floodmark.records.store import Record
from floodmark.support import files
from floodmark.support.encoding import plain

ANSWERS = {"implement now": "now", "queued task": "queue", "manual": "manual"}
WAYS = (*ANSWERS.values(), "ask")


class Handoff(NamedTuple):
    said: str = ""
    obstacle: str = ""


def hand_off(project: Project, record: Record, text: str, how: str) -> Handoff:
    """Call it under the lock."""
    if how == "ask":
        question = f"How should {record.id} ({record.title}) be implemented?"
        rows = ledger.rows(project, "micro-resolved") if record.metadata.status == "accepted" else []
        if answers := [row["answer"] for row in rows if row.get("question") == question and row.get("answer")]:
            return Handoff(f"Already asked, and answered: {answers[-1]}")
        ask = asks.queue(
            project, question, 1, list(ANSWERS), f"floodmark act accept {record.id} --answer {{answer}}", record
        )
        return Handoff(f"Asked as {ask['id']}: {question}")
    if how == "queue":
        return _queue(project, record, text)
    return Handoff(_brief(record, text) if how == "now" else "")


def note_if_still_queued(project: Project, record: Record) -> None:
    if f"Implement {record.id}:" in plain(files.read_optional(_slot(project)) or b""):
        project.note(f"{project.display(_slot(project))} still queues {record.id}; delete it if that work is off")


def _slot(project: Project) -> Path:
    return (project.host.folder or project.state) / "sessions" / "NEXT-TASK.md"


def _brief(record: Record, text: str) -> str:
    parts = {
        "Task": f"Implement {record.id}: {record.title}",
        "Context": "\n\n".join(filter(None, (markdown.section(text, name) for name in ("context", "problem")))),
        "Suggested Plan": markdown.section(text, "proposed solution"),
        "Verification": markdown.section(text, "verification"),
    }
    shown = {name: said or f"See {record.path}." for name, said in parts.items() if said or name != "Verification"}
    return "\n\n".join(f"## {name}\n{said}" for name, said in shown.items())


def _queue(project: Project, record: Record, text: str) -> Handoff:
    slot = project.writable(_slot(project))
    heading = f"# Next Task (from {ledger.short_id(record.name)})"
    try:
        files.create(slot, f"{heading}\n\n{_brief(record, text)}\n".encode())
    except FileExistsError:
        waiting = plain(files.read(slot))
        if not (waiting.startswith(heading) and record.id in waiting):
            first_line = waiting.strip().partition("\n")[0]
            return Handoff(
                obstacle=f"{project.display(slot)} is occupied by another task ({first_line}), so it was not queued"
            )
    return Handoff(f"Queued in {project.display(slot)}.")

"""What follows an acceptance: the plan now, a queued task, manual work, or the question of which."""

from pathlib import Path
from typing import NamedTuple

from floodmark.changes import applying
from floodmark.changes.changeset import plan_file
from floodmark.errors import RefusalError
from floodmark.hermit import asks, ledger, paths
from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.records.store import Record
from floodmark.support.encoding import plain

# The first of each is what we offer. claude-code-hermit says "session task" where hermitd says "queued task".
_SPELLINGS = {"now": ("implement now",), "queue": ("queued task", "session task"), "manual": ("manual",)}
ANSWERS = {answer: way for way, answers in _SPELLINGS.items() for answer in answers}
WAYS = (*_SPELLINGS, "ask")


class Handoff(NamedTuple):
    said: str = ""
    obstacle: str = ""


def check(project: Project, record: Record, how: str) -> None:
    """Refuse a hand-off that nothing would ever pick up."""
    if how == "queue" and paths.is_hermitd(project):
        raise RefusalError(
            "hermitd keeps its own queue of tasks, which floodmark does not write to",
            f"accept it without that, and ask hermitd to queue {ledger.short_id(record.name)}; or use --how now",
        )


def hand_off(project: Project, record: Record, document: Document, how: str) -> Handoff:
    """Call it under the lock."""
    if not how:
        return Handoff()
    if how == "ask":
        return _ask(project, record)
    outcome = Handoff()
    if how == "queue":
        outcome = _queue(project, record, document)
    elif how == "now":
        outcome = Handoff(_brief(record, document))
    if not outcome.obstacle:
        asks.settle(project, record, _SPELLINGS[how])
    return outcome


def call_off(project: Project, record: Record) -> None:
    """The proposal is no longer to be worked on. Call it under the lock."""
    asks.retire(project, record)
    slot = _slot(project)
    if f"Implement {record.id}:" in plain(project.read_optional(slot) or b""):
        project.note(f"{project.display(slot)} still queues {record.id}; delete it if that work is off")


def _ask(project: Project, record: Record) -> Handoff:
    text = f"How should {record.id} ({record.title}) be implemented?"
    if record.metadata.status == "accepted" and (answer := asks.last_answer(project, text)):
        return Handoff(f"Already asked, and answered: {answer}")
    resume = f"floodmark act accept {record.id} --answer {{answer}}"
    options = [answers[0] for way, answers in _SPELLINGS.items() if way != "queue" or not paths.is_hermitd(project)]
    ask = asks.enqueue(project, asks.Question(text, options=options, on_resolve=resume, about=record))
    return Handoff(f"Asked as {ask.get('id')}: {text}")


def _slot(project: Project) -> Path:
    return (project.host.folder or project.state) / "sessions" / "NEXT-TASK.md"


def _brief(record: Record, document: Document) -> str:
    see_record = f"See {record.path}."
    background = [document.section("context"), document.section("problem")]
    parts = {
        "Task": f"Implement {record.id}: {record.title}",
        "Context": "\n\n".join(filter(None, background)) or see_record,
        "Suggested Plan": document.section("proposed solution") or see_record,
        "Verification": document.section("verification"),
    }
    return "\n\n".join(f"## {name}\n{said}" for name, said in parts.items() if said)


def _queue(project: Project, record: Record, document: Document) -> Handoff:
    slot = _slot(project)
    shown = project.display(slot)
    heading = f"# Next Task (from {ledger.short_id(record.name)})"
    waiting = plain(project.read_optional(slot) or b"")
    if not waiting:
        applying.save(project, plan_file(project, slot, None, f"{heading}\n\n{_brief(record, document)}\n".encode()))
    elif not (waiting.startswith(heading) and record.id in waiting):
        first_line = waiting.strip().partition("\n")[0]
        return Handoff(obstacle=f"{shown} is occupied by another task ({first_line}), so it was not queued")
    return Handoff(f"Queued in {shown}.")

"""What an action does to a proposal's own file."""

import re
from datetime import date, timedelta

from floodmark.errors import RefusalError, UsageError
from floodmark.lifecycle import patching, predicates, seen
from floodmark.project import Project
from floodmark.records.frontmatter import Header, Settable
from floodmark.records.markups import markdown
from floodmark.records.schemes import PROPOSAL, Transition
from floodmark.records.store import Record

TRANSITIONS = PROPOSAL.transitions


def check(record: Record, transition: Transition, force: bool) -> None:
    status = record.metadata.status
    if status == transition.status or force:
        return
    if status in PROPOSAL.closed:
        raise RefusalError(f"{record.id} is already {status}", "reopen it with --force")
    if transition.status == "proposed" and status not in ("drafting", "draft"):
        raise RefusalError(
            f"{record.id} is {status or 'without a status'}, not a draft", "propose it again with --force"
        )


def changes(record: Record, head: Header, transition: Transition, stamp: str) -> dict[str, Settable]:
    """On a repeat, only what a killed or older run left unset."""
    is_repeat = record.metadata.status == transition.status
    found: dict[str, Settable] = {}
    if not is_repeat:
        found["status"] = transition.status
        outdated = ("deferred_until", "dismissed_date", "resolved_date")
        found |= {key: None for key in outdated if head.text(key)}
    found |= {key: stamp for key in transition.dates if not (is_repeat and head.text(key))}
    if transition.is_response and not record.metadata.responded:
        found["responded"] = True
    return found


def entry(record: Record, text: str, transition: Transition, stamp: str, note: str) -> str:
    """The line for Operator Decision; nothing if there is none to write, or this very one is there already."""
    said = patching.quoted(note) if note.strip() else ""
    if not (said or transition.always_noted):
        return ""
    word, reason = transition.status.capitalize(), f" Reason:{'' if said[:1] == chr(10) else ' '}{said}" if said else ""
    ending = re.escape(reason.rstrip()) + r"\s*(?:\n[A-Z][a-z]+ on [0-9]{4}-|\n##? |\Z)" if said else ""
    if record.metadata.status == transition.status and re.search(rf"(?m)^{word} on \S+\.{ending}", text):
        return ""
    return f"{word} on {stamp}.{reason}"


def success_signal(project: Project, record: Record, text: str) -> str | None:
    """The predicate in the Success Signal section. A bad one only warns."""
    lines = [line.strip().strip("-*+` ") for line in markdown.section(text, "success signal").split("\n")]
    written = [line for line in lines if line and line != "text"]
    try:
        return (
            str(predicates.parse(next((line for line in written if line.startswith("avg_")), written[0])))
            if written
            else None
        )
    except RefusalError as error:
        project.note(f"the success signal of {record.id} is ignored: {error.message}")
        return None


def wake_date(project: Project, record: Record, until: str) -> str:
    today, most = project.now().date(), project.config.max_sleep_days
    try:
        span = re.fullmatch(r"([0-9]{1,5})([dw])", until.strip().lower())
        day = (
            today + timedelta(int(span[1]) * (7 if span[2] == "w" else 1))
            if span
            else date.fromisoformat(until.strip())
        )
    except ValueError as error:
        raise UsageError(
            f"--until takes a date such as {today + timedelta(7)}, or a span such as 7d, not '{until}'"
        ) from error
    if not 0 < (day - today).days <= most:
        raise RefusalError(
            f"--until must be after today, and at most {most} days ahead", "max_sleep_days sets that limit"
        )
    if not (record.metadata.responded or record.id in seen.load(project)):
        raise RefusalError(
            f"{record.id} has not been seen or responded to, so it cannot be put to sleep",
            f"once you have read it: floodmark status --seen {record.id}",
        )
    return day.isoformat()

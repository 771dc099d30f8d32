"""Pending work in a few lines: for status, and for a new agent session."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from floodmark.checks.groups import FindingGroup, number_label
from floodmark.commands.status import DRAFT, Item, Overview
from floodmark.output import BOLD, RED, Reply, coloured, joined, of_json, printable
from floodmark.output.decisions import mail_warnings, message_text
from floodmark.output.verdict import finding_json
from floodmark.records import layouts
from floodmark.support.words import at_most, counted, days, shortened, some, to_run

if TYPE_CHECKING:
    from floodmark.checks.rule import Holder
    from floodmark.commands.all_projects import Briefing, Known
    from floodmark.hooks.events import Event
    from floodmark.proposals.mail import Message

EVERYTHING = f"{to_run('list')}, and {to_run('ask list')}"
_SHOWN = 5
_LONGEST_TITLE = 100

_BUDGET = 8500
"""Characters. Agents cut a hook's output at about 10,000."""
_WIDEST = 300
_MOST_TROUBLES = 5
_MOST_ITEMS = 3
_MOST_MESSAGES = 3


class Place(NamedTuple):
    """One file of an entry. `said` is empty if the entry's own message covers it."""

    path: str
    label: str
    said: str


def count_findings(entries: Sequence[FindingGroup]) -> int:
    return sum(len(entry.findings) for entry in entries)


def severity_noun(overview: Overview, severity: str) -> str:
    """doctor counts collisions among its errors and warnings. Beside one, the rest are therefore the `other` ones."""
    if any(entry.severity == severity for entry in (*overview.collisions, *overview.dormant)):
        return f"other {severity}"
    return severity


def fate_of(holder: Holder) -> str:
    """What becomes of a record in a collision. One on a branch that will never be merged keeps nothing."""
    return holder.idle or ("moves" if holder.moves else "keeps it")


def places_of(entry: FindingGroup) -> list[Place]:
    found = []
    for finding in entry.findings:
        said = "" if finding.message == entry.message else finding.message
        for position, path in enumerate(finding.paths):
            label = f"{path}:{finding.line}" if finding.line and position == 0 else path
            found.append(Place(path, label, said))
        if said and not finding.paths:
            found.append(Place("", "", said))
    return found


def status_here(overview: Overview, mail: int, seen: list[str]) -> Reply:
    return Reply(
        _as_text(overview, mail), {**_as_json(overview), "mail": mail}, details=[f"seen: {one}" for one in seen]
    )


def status_everywhere(known: list[Known], mail: dict[str, int], seen: list[str]) -> Reply:
    lines, projects = [], []
    for root, overview, trouble in known:
        lines.append(f"{root}: {headline(overview)}" if overview else f"{root}: cannot be read: {trouble}")
        projects.append({"root": str(root), "problem": trouble or None, **(_as_json(overview) if overview else {})})
    lines += [f"mail for {name}: {counted(count, 'message')}" for name, count in mail.items()]
    if any(project.trouble for project in known):
        lines.append(f"drop a project from this list with: {to_run('status --forget <PATH>')}")
    if not lines:
        lines.append("No projects yet. init, or any verb that writes, adds one.")
    data = {"projects": projects, "mail": mail}
    return Reply(lines, data, details=[f"seen: {one}" for one in seen], refresh=bool(seen))


def forgotten(roots: list[Path]) -> Reply:
    return Reply([f"forgot {root}" for root in roots], {"forgotten": [str(root) for root in roots]}, refresh=False)


def headline(overview: Overview, mail: int = 0) -> str:
    items = (*overview.waiting, *overview.woken)
    unseen = sum(item.unseen for item in items)
    stale = sum(item.stale for item in items)
    phrases = {
        counted(len(overview.collisions), "collision"): overview.collisions,
        counted(len(overview.outliers), "outlier"): overview.outliers,
        counted(count_findings(overview.other_errors), severity_noun(overview, "error")): overview.other_errors,
        f"{len(overview.waiting):,} waiting": overview.waiting,
        f"{len(overview.woken):,} woken": overview.woken,
        f"{unseen:,} unseen": unseen,
        f"{stale:,} stale": stale,
        f"{len(overview.accepted):,} accepted and not done": overview.accepted,
        f"{counted(len(overview.elsewhere), 'number')} held elsewhere": overview.elsewhere,
        counted(len(overview.dormant), "dormant collision"): overview.dormant,
        counted(mail, "message"): mail,
        "not everything could be checked": overview.is_incomplete,
    }
    said = [phrase for phrase, applies in phrases.items() if applies]
    if not (overview.is_pending or mail):
        said.insert(0, "nothing waits" if overview.verdict.examined else "no numbered records")
    return ", ".join(said)


def trouble_lines(overview: Overview) -> Iterator[str]:
    """A line for each collision, outlier and error, in that order."""
    yield from map(_collision_line, overview.collisions)
    for jump in overview.outliers:
        fix = f"add {jump.number} to ignore_numbers in the config, or go on from it: {jump.accept}"
        yield joined(coloured(f"outlier {jump.id}", RED), f": {jump.where}; fix: {fix}")
    for entry in overview.other_errors:
        where = some(dict.fromkeys(place.label for place in places_of(entry) if place.label), 2) or entry.rule
        yield joined(coloured("error", RED), f": {where}: {entry.message}; fix: {entry.fix}")


def marks(item: Item) -> list[str]:
    return [word for word in ("pinned", "unseen", "stale") if getattr(item, word)]


def item_line(item: Item) -> str:
    return f"{item.id}: {shortened(item.title, _LONGEST_TITLE)} ({facts_of(item)})"


def facts_of(item: Item) -> str:
    return ", ".join(filter(None, (item.series, item.why, item.relations, days(item.age_days), *marks(item))))


def _collision_line(entry: FindingGroup) -> str:
    holders = [
        f"{layouts.identity(one.path)} on {some(one.refs, 2)}".removesuffix(" on ") + f" ({fate_of(one)})"
        for one in entry.holders
    ]
    said = "; ".join(holders) or entry.message
    where = f"{entry.series} {number_label(entry.findings[0])}".lstrip()
    return joined(coloured(f"collision at {where}", RED), f": {said}; fix: {'; and: '.join(map(str, entry.fixes))}")


def _as_text(overview: Overview, mail: int) -> list[str]:
    items = [*overview.waiting[:_SHOWN], *overview.woken[:_SHOWN]]
    lines = [*trouble_lines(overview), *map(item_line, items)]
    if left_out := len(overview.waiting) + len(overview.woken) - len(items):
        lines.append(f"and {left_out:,} more: {EVERYTHING}")
    if actions := next((item.actions for item in items if item.path), ()):
        lines.append(f"decide with: {to_run('act <ACTION> <ID>')} ({', '.join(action.words for action in actions)})")
    lines += map(_collision_line, overview.dormant)
    if overview.accepted:
        lines.append(f"accepted, and not done yet: {some([item.id for item in overview.accepted])}")
    if mail:
        lines.append(f"read the mail with: {to_run('mail read')}")
    opening = joined(coloured(overview.name, BOLD), f": {headline(overview, mail)}")
    return [opening, *(joined("  ", line) for line in lines)]


def _as_json(overview: Overview) -> dict[str, object]:
    return {
        "name": overview.name,
        "records": overview.verdict.records,
        "collisions": [finding_json(entry.findings[0]) for entry in (*overview.collisions, *overview.dormant)],
        "outliers": [
            {"series": jump.series.name, "number": jump.number, "where": jump.where} for jump in overview.outliers
        ],
        "errors": [finding_json(finding) for finding in overview.verdict.findings if finding.severity == "error"],
        "waiting": list(map(_item_json, overview.waiting)),
        "woken": list(map(_item_json, overview.woken)),
        "accepted": list(map(_item_json, overview.accepted)),
        "elsewhere": [{"series": held.series.name, **held.claim._asdict()} for held in overview.elsewhere],
    }


def _item_json(item: Item) -> dict[str, object]:
    keys = ("id", "title", "status", "age_days", "why", "path", "unseen", "stale", "pinned")
    actions = [{"label": action.words, "command": action.command} for action in item.actions]
    return {**{key: getattr(item, key) for key in keys}, "command": item.command.command, "actions": actions}


def briefing_text(briefing: Briefing) -> tuple[list[str], list[Message]]:
    """The lines, and the messages that they show in full."""
    here, trouble, _, delivery, other_projects, other_messages = briefing
    lines = [f"floodmark cannot read this project: {trouble}"] if trouble else []
    if here and here.is_pending:
        # Drafts wait for their writers, not for a decision, so the first line only counts them.
        undecided = [item_line(item) for item in here.waiting + here.woken if item.why != DRAFT]
        lines.append(f"floodmark: {here.name}: {headline(here)}")
        lines += at_most(list(trouble_lines(here)), _MOST_TROUBLES, f": {to_run('doctor')}")
        lines += at_most(undecided, _MOST_ITEMS, f": {EVERYTHING}")
    lines = [
        shortened(line, _WIDEST) for line in lines + at_most(mail_warnings(delivery), 2, f": {to_run('mail read')}")
    ]
    shown = list["Message"]()
    for message in sorted(delivery.messages, key=lambda message: message.to is not None):  # broadcasts come only once
        longer = lines + message_text(message)
        if len(shown) < _MOST_MESSAGES and len("\n".join(map(printable, longer))) < _BUDGET - _WIDEST:
            lines, shown = longer, [*shown, message]
    unshown = len(delivery.messages) - len(shown)
    elsewhere = [counted(other_projects, "other project")] * bool(other_projects)
    elsewhere += [f"{counted(other_messages, 'message')} in other mailboxes"] * bool(other_messages)
    rest = [f"{counted(unshown, 'more message')} here ({to_run('mail read')})"] * bool(unshown)
    rest += [f"{' and '.join(elsewhere)} ({to_run('status --all')})"] * bool(elsewhere)
    if rest and (lines or unshown or other_messages):  # that there are other projects is no news
        lines.append(f"floodmark: also {'; '.join(rest)}")
    return lines, shown


def for_agent(lines: list[str], event: Event) -> list[str]:
    if not (lines and event.wants_json):
        return lines
    context = {"additionalContext": "\n".join(map(printable, lines))}
    answer: dict[str, object] = {"hookSpecificOutput": {"hookEventName": "SessionStart", **context}}
    if event.is_copilots:
        answer |= context
    return [of_json(answer)]

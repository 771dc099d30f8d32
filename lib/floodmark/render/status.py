"""status's answers: one project's overview in a few lines, or a line for each project."""

from pathlib import Path

from floodmark.checks.entries import Entry, label
from floodmark.records import layouts
from floodmark.render import problems
from floodmark.render.lines import BOLD, RED, coloured, joined
from floodmark.render.reply import Reply
from floodmark.render.verdict import finding_json
from floodmark.render.wording import counted, days, shortened
from floodmark.status.all_projects import Known
from floodmark.status.items import Item
from floodmark.status.number_map import NumberMap
from floodmark.status.pending import Jump, Overview
from floodmark.support.commands import to_run
from floodmark.support.words import some

EVERYTHING = f"{to_run('list')}, and {to_run('ask list')}"
_SHOWN = 5
_LONGEST_TITLE = 100


def here(overview: Overview, mail: int, seen: list[str]) -> Reply:
    return Reply(_as_text(overview, mail), {**_as_json(overview), "mail": mail}, details=_seen(seen))


def everywhere(known: list[Known], mail: dict[str, int], seen: list[str]) -> Reply:
    lines = [_project_line(project) for project in known] + _mailbox_lines(mail)
    if any(project.trouble for project in known):
        lines.append(f"drop a project from this list with: {to_run('status --forget <PATH>')}")
    if not lines:
        lines.append("No projects yet. init, or any verb that writes, adds one.")
    data = {"projects": [_project_json(project) for project in known], "mail": mail}
    return Reply(lines, data, details=_seen(seen), refresh=bool(seen))


def forgotten(roots: list[Path]) -> Reply:
    return Reply([f"forgot {root}" for root in roots], {"forgotten": [str(root) for root in roots]}, refresh=False)


def headline(overview: Overview, mail: int = 0) -> str:
    items = (*overview.waiting, *overview.woken)
    unseen = sum(item.unseen for item in items)
    stale = sum(item.stale for item in items)
    phrases = {
        counted(len(overview.collisions), "collision"): overview.collisions,
        counted(len(overview.outliers), "outlier"): overview.outliers,
        counted(problems.count(overview.other_errors), problems.noun(overview, "error")): overview.other_errors,
        f"{len(overview.waiting):,} waiting": overview.waiting,
        f"{len(overview.woken):,} woken": overview.woken,
        f"{unseen:,} unseen": unseen,
        f"{stale:,} stale": stale,
        f"{len(overview.accepted):,} accepted and not done": overview.accepted,
        f"{counted(len(overview.elsewhere), 'number')} held elsewhere": overview.elsewhere,
        counted(mail, "message"): mail,
        "not everything could be checked": overview.is_incomplete,
    }
    said = [phrase for phrase, applies in phrases.items() if applies]
    if not (overview.is_pending or mail):
        said.insert(0, "nothing waits" if overview.verdict.examined else "no numbered records")
    return ", ".join(said)


def next_words(numbers: NumberMap) -> str:
    if not numbers.series.options.sequential:
        return "its numbers come from elsewhere"
    if not numbers.next_id:
        return "allocate stops at an outlier"
    return f"next is {numbers.next_id}"


def trouble_lines(overview: Overview) -> list[str]:
    """A line for each collision, outlier and error, in that order."""
    return [
        *map(_collision_line, overview.collisions),
        *map(_outlier_line, overview.outliers),
        *map(_error_line, overview.other_errors),
    ]


def marks(item: Item) -> list[str]:
    return [word for word in ("pinned", "unseen", "stale") if getattr(item, word)]


def item_line(item: Item) -> str:
    facts = ", ".join(filter(None, (item.why, days(item.age_days), *marks(item))))
    return f"{item.id}: {shortened(item.title, _LONGEST_TITLE)} ({facts})"


def _project_line(known: Known) -> str:
    if known.overview is None:
        return f"{known.root}: cannot be read: {known.trouble}"
    return f"{known.root}: {headline(known.overview)}"


def _mailbox_lines(mail: dict[str, int]) -> list[str]:
    return [f"mail for {name}: {counted(count, 'message')}" for name, count in mail.items()]


def _collision_line(entry: Entry) -> str:
    holders = []
    for holder in entry.holders:
        where = f" on {some(list(holder.refs), 2)}" if holder.refs else ""
        holders.append(f"{layouts.identity(holder.path)}{where} ({problems.fate(holder)})")
    said = "; ".join(holders) or entry.message
    return joined(coloured(f"collision at {label(entry.findings[0])}", RED), f": {said}; fix: {entry.fix}")


def _outlier_line(jump: Jump) -> str:
    fix = f"add {jump.number} to ignore_numbers in the config, or go on from it: {jump.accept}"
    return joined(coloured(f"outlier {jump.id}", RED), f": {jump.where}; fix: {fix}")


def _error_line(entry: Entry) -> str:
    labels = dict.fromkeys(place.label for place in problems.places(entry) if place.label)
    where = some(list(labels), 2) or entry.rule
    return joined(coloured("error", RED), f": {where}: {entry.message}; fix: {entry.fix}")


def _as_text(overview: Overview, mail: int) -> list[str]:
    items = [*overview.waiting[:_SHOWN], *overview.woken[:_SHOWN]]
    lines = [*trouble_lines(overview), *map(item_line, items)]
    if left_out := len(overview.waiting) + len(overview.woken) - len(items):
        lines.append(f"and {left_out:,} more: {EVERYTHING}")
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
        "collisions": [finding_json(entry.findings[0]) for entry in overview.collisions],
        "outliers": [_outlier_json(jump) for jump in overview.outliers],
        "errors": [finding_json(finding) for finding in overview.errors],
        "waiting": list(map(_item_json, overview.waiting)),
        "woken": list(map(_item_json, overview.woken)),
        "accepted": list(map(_item_json, overview.accepted)),
        "elsewhere": [{"series": held.series.name, **held.claim._asdict()} for held in overview.elsewhere],
    }


def _outlier_json(jump: Jump) -> dict[str, object]:
    return {"series": jump.series.name, "number": jump.number, "where": jump.where}


def _item_json(item: Item) -> dict[str, object]:
    return {
        "id": item.id,
        "title": item.title,
        "status": item.status,
        "age_days": item.age_days,
        "why": item.why,
        "command": item.command.command,
        "actions": [{"label": action.words, "command": action.command} for action in item.actions],
        "path": item.path,
        "unseen": item.unseen,
        "stale": item.stale,
        "pinned": item.pinned,
    }


def _project_json(known: Known) -> dict[str, object]:
    data: dict[str, object] = {"root": str(known.root), "problem": known.trouble or None}
    if known.overview:
        data |= _as_json(known.overview)
    return data


def _seen(ids: list[str]) -> list[str]:
    return [f"seen: {marked}" for marked in ids]

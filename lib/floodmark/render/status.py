"""status's answers: one project's overview in a few lines, or a line for each project."""

from pathlib import Path

from floodmark.checks.findings import Finding
from floodmark.render.reply import Reply
from floodmark.render.verdict import finding_json
from floodmark.render.wording import counted, days, shortened
from floodmark.status.all_projects import Known
from floodmark.status.pending import Item, Overview

EVERYTHING = "floodmark list, and floodmark ask list"
_SHOWN = 5
_LONGEST_TITLE = 100


def here(overview: Overview, mail: int, seen: list[str]) -> Reply:
    return Reply(_as_text(overview, mail), {**_as_json(overview), "mail": mail}, details=_seen(seen))


def everywhere(known: list[Known], mail: dict[str, int], seen: list[str]) -> Reply:
    lines = [project_line(project) for project in known] + mailbox_lines(mail)
    if any(project.trouble for project in known):
        lines.append("drop a project from this list with: floodmark status --forget PATH")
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
        counted(len(overview.errors), "error"): overview.errors,
        f"{len(overview.waiting):,} waiting": overview.waiting,
        f"{len(overview.woken):,} woken": overview.woken,
        f"{unseen:,} unseen": unseen,
        f"{stale:,} stale": stale,
        f"{counted(len(overview.elsewhere), 'number')} held elsewhere": overview.elsewhere,
        counted(mail, "message"): mail,
    }
    said = [phrase for phrase, applies in phrases.items() if applies]
    if not (overview.is_pending or mail):
        said.insert(0, "nothing waits" if overview.verdict.examined else "no numbered records")
    return ", ".join(said)


def marks(item: Item) -> list[str]:
    return [word for word in ("pinned", "unseen", "stale") if getattr(item, word)]


def error_line(finding: Finding) -> str:
    return f"error: {', '.join(finding.paths) or finding.rule}: {finding.message}; fix: {finding.fix}"


def item_line(item: Item) -> str:
    facts = ", ".join(filter(None, (item.why, days(item.age_days), *marks(item))))
    return f"{item.id}: {shortened(item.title, _LONGEST_TITLE)} ({facts})"


def project_line(known: Known) -> str:
    if known.overview is None:
        return f"{known.root}: cannot be read: {known.trouble}"
    return f"{known.root}: {headline(known.overview)}"


def mailbox_lines(mail: dict[str, int]) -> list[str]:
    return [f"mail for {name}: {counted(count, 'message')}" for name, count in mail.items()]


def _as_text(overview: Overview, mail: int) -> list[str]:
    items = [*overview.waiting[:_SHOWN], *overview.woken[:_SHOWN]]
    lines = [*map(error_line, overview.errors), *map(item_line, items)]
    if left_out := len(overview.waiting) + len(overview.woken) - len(items):
        lines.append(f"and {left_out:,} more: {EVERYTHING}")
    if mail:
        lines.append("read the mail with: floodmark mail read")
    return [f"{overview.name}: {headline(overview, mail)}", *(f"  {line}" for line in lines)]


def _as_json(overview: Overview) -> dict[str, object]:
    return {
        "name": overview.name,
        "records": overview.verdict.records,
        "errors": [finding_json(finding) for finding in overview.errors],
        "waiting": [item._asdict() for item in overview.waiting],
        "woken": [item._asdict() for item in overview.woken],
        "elsewhere": [{"series": held.series, **held.claim._asdict()} for held in overview.elsewhere],
    }


def _project_json(known: Known) -> dict[str, object]:
    data: dict[str, object] = {"root": str(known.root), "problem": known.trouble or None}
    if known.overview:
        data |= _as_json(known.overview)
    return data


def _seen(ids: list[str]) -> list[str]:
    return [f"seen: {marked}" for marked in ids]

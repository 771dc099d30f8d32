"""The overview in a few terminal lines, mail, and the briefing for a new session."""

from floodmark.hooks.session_start import Briefing
from floodmark.render import tables
from floodmark.render.tables import counted, printable
from floodmark.render.verdict import finding_json
from floodmark.status.all_projects import Known
from floodmark.status.mail import Delivery, Message
from floodmark.status.pending import Item, Overview

_EVERYTHING = "floodmark list, and floodmark ask list"
_SHOWN = 5
_BUDGET = 8500
_WIDEST = 300


def headline(overview: Overview, mail: int = 0) -> str:
    items = (*overview.waiting, *overview.woken)
    counts = {
        counted(len(overview.errors), "error"): overview.errors,
        f"{len(overview.waiting):,} waiting": overview.waiting,
        f"{len(overview.woken):,} woken": overview.woken,
        f"{(unseen := sum(item.unseen for item in items)):,} unseen": unseen,
        f"{(stale := sum(item.stale for item in items)):,} stale": stale,
        f"{counted(len(overview.elsewhere), 'number')} held elsewhere": overview.elsewhere,
        counted(mail, "message"): mail,
    }
    said = [text for text, present in counts.items() if present]
    calm = "nothing waits" if overview.verdict.examined else "no numbered records"
    return ", ".join(said if overview.is_pending or mail else [calm, *said])


def marks(item: Item) -> list[str]:
    return [word for word in ("pinned", "unseen", "stale") if getattr(item, word)]


def as_text(overview: Overview, mail: int) -> str:
    items = [*overview.waiting[:_SHOWN], *overview.woken[:_SHOWN]]
    left_out = len(overview.waiting) + len(overview.woken) - len(items)
    lines = [*_errors(overview), *map(_item, items)]
    lines += [f"and {left_out:,} more: {_EVERYTHING}"] if left_out else []
    lines += ["read the mail with: floodmark mail read"] if mail else []
    return "\n  ".join((f"{overview.name}: {headline(overview, mail)}", *lines))


def as_json(overview: Overview) -> dict[str, object]:
    return {
        "name": overview.name,
        "records": overview.verdict.records,
        "errors": [finding_json(finding) for finding in overview.errors],
        "waiting": [item._asdict() for item in overview.waiting],
        "woken": [item._asdict() for item in overview.woken],
        "elsewhere": [{"series": held.series, **held.claim._asdict()} for held in overview.elsewhere],
    }


def everywhere_text(known: list[Known], mail: dict[str, int]) -> str:
    lines = [_project(project) for project in known] + _mailboxes(mail)
    if any(project.trouble for project in known):
        lines.append("drop a project from this list with: floodmark status --forget PATH")
    return "\n".join(lines) or "No projects yet. init, or any verb that writes, adds one."


def everywhere_json(known: list[Known], mail: dict[str, int]) -> dict[str, object]:
    projects = [
        {"root": str(one.root), "problem": one.trouble or None, **(as_json(one.overview) if one.overview else {})}
        for one in known
    ]
    return {"projects": projects, "mail": mail}


def mail_text(delivery: Delivery) -> str:
    return "\n".join([*(f"warning: {text}" for text in delivery.warnings), *map(_message, delivery.messages)])


def message_json(message: Message) -> dict[str, object]:
    return {"id": message.id, "from": message.sender, "to": message.to, "sent": message.sent, "text": message.text}


def briefing_text(briefing: Briefing) -> tuple[str, list[Message]]:
    """The text, within what a hook may print, and the messages that it shows in full."""
    here, delivery = briefing.here, briefing.delivery
    opening = [f"floodmark cannot read this project: {briefing.trouble}"] if briefing.trouble else []
    opening += [f"floodmark: {here.name}: {headline(here)}"] if here and here.is_pending else []
    items = [*here.waiting, *here.woken] if here else []
    others = [_project(one) for one in briefing.others if one.overview is None or one.overview.is_pending]
    elsewhere = [f"elsewhere: {line}" for line in (*others, *_mailboxes(briefing.others_mail))]
    lines = _fitting([*opening, *(f"warning: {text}" for text in delivery.warnings)], 1000, "floodmark mail read")
    lines += _fitting(_errors(here) if here else [], 1500, "floodmark doctor")
    ending = _fitting(elsewhere, 800, "floodmark status --all")
    room = _BUDGET - sum(len(line) + 1 for line in (*lines, *ending))
    shown = []
    for message in sorted(delivery.messages, key=lambda message: message.to is not None):  # broadcasts come only once
        if len(text := _message(message)) < room - min(len(items) * _WIDEST, 800):
            lines.append(text)
            shown.append(message)
            room -= len(text) + 1
    if len(shown) < len(delivery.messages):
        lines.append(f"and {counted(len(delivery.messages) - len(shown), 'more message')}: floodmark mail read")
    lines += _fitting([_item(item) for item in items], room, _EVERYTHING)
    return "\n".join([*lines, *ending]), shown


def _fitting(lines: list[str], room: int, command: str) -> list[str]:
    kept: list[str] = []
    for line in lines:
        short = printable(line if len(line) <= _WIDEST else f"{line[:_WIDEST]}…")
        if (room := room - len(short) - 1) < 0:
            return [*kept, f"and {len(lines) - len(kept):,} more: {command}"]
        kept.append(short)
    return kept


def _errors(overview: Overview) -> list[str]:
    return [printable(f"error: {', '.join(f.paths) or f.rule}: {f.message}; fix: {f.fix}") for f in overview.errors]


def _item(item: Item) -> str:
    facts = ", ".join(filter(None, (item.why, tables.days(item.age_days), *marks(item))))
    return printable(f"{item.id}: {item.title if len(item.title) <= 100 else f'{item.title[:99]}…'} ({facts})")


def _project(known: Known) -> str:
    return f"{known.root}: {headline(known.overview) if known.overview else f'cannot be read: {known.trouble}'}"


def _mailboxes(mail: dict[str, int]) -> list[str]:
    return [f"mail for {name}: {counted(count, 'message')}" for name, count in mail.items()]


def _message(message: Message) -> str:
    """Indented, so that no message can pass for another, or for our own words."""
    kind = f"pending until: floodmark mail done {message.id}" if message.to else "to every repository"
    heading = f"mail {message.id} from {message.sender}, {message.sent} ({kind})"
    return "\n  ".join(map(printable, (heading, *message.text.splitlines())))

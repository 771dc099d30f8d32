"""What a new agent session is told, within what a hook may print."""

from floodmark.hooks.session_start import Briefing
from floodmark.render import mail, status
from floodmark.render.lines import shown
from floodmark.render.wording import counted, shortened
from floodmark.status.mail import Message

_BUDGET = 8500
_WIDEST = 300


def as_text(briefing: Briefing) -> tuple[list[str], list[Message]]:
    """The lines, and the messages that they show in full."""
    errors: list[str] = []
    items: list[str] = []
    if here := briefing.here:
        errors = [status.error_line(finding) for finding in here.errors]
        items = [status.item_line(item) for item in (*here.waiting, *here.woken)]
    lines = _fitting(_opening(briefing), 1000, "floodmark mail read")
    lines += _fitting(errors, 1500, "floodmark doctor")
    ending = _fitting(_elsewhere(briefing), 800, "floodmark status --all")

    kept_for_items = min(len(items) * _WIDEST, 800)
    messages = _messages_that_fit(briefing.delivery.messages, _BUDGET - _size(lines + ending) - kept_for_items)
    for message in messages:
        lines += mail.message_text(message)
    if left_out := len(briefing.delivery.messages) - len(messages):
        lines.append(f"and {counted(left_out, 'more message')}: floodmark mail read")

    lines += _fitting(items, _BUDGET - _size(lines + ending), status.EVERYTHING)
    return lines + ending, messages


def _opening(briefing: Briefing) -> list[str]:
    lines = []
    if briefing.trouble:
        lines.append(f"floodmark cannot read this project: {briefing.trouble}")
    if briefing.here and briefing.here.is_pending:
        lines.append(f"floodmark: {briefing.here.name}: {status.headline(briefing.here)}")
    return lines + mail.warnings(briefing.delivery)


def _elsewhere(briefing: Briefing) -> list[str]:
    notable = [one for one in briefing.others if one.overview is None or one.overview.is_pending]
    lines = [*map(status.project_line, notable), *status.mailbox_lines(briefing.others_mail)]
    return [f"elsewhere: {line}" for line in lines]


def _messages_that_fit(messages: list[Message], room: int) -> list[Message]:
    fitting = []
    for message in sorted(messages, key=lambda message: message.to is not None):  # broadcasts come only once
        size = _size(mail.message_text(message))
        if size <= room:
            fitting.append(message)
            room -= size
    return fitting


def _fitting(lines: list[str], room: int, command: str) -> list[str]:
    """As many of the lines as there is room for, and then the command that shows the rest."""
    kept: list[str] = []
    for line in lines:
        short = shortened(line, _WIDEST)
        room -= _size([short])
        if room < 0:
            return [*kept, f"and {len(lines) - len(kept):,} more: {command}"]
        kept.append(short)
    return kept


def _size(lines: list[str]) -> int:
    return sum(len(shown(line)) + 1 for line in lines)

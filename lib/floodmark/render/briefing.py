"""What a new agent session is told: a few lines, this project's trouble first."""

from floodmark.hooks.events import Event
from floodmark.hooks.session_start import Briefing
from floodmark.render import mail, status
from floodmark.render.lines import of_json, shown
from floodmark.render.wording import counted, shortened
from floodmark.status.items import DRAFT
from floodmark.status.mail import Message
from floodmark.status.pending import Overview
from floodmark.support.words import at_most

_BUDGET = 8500
"""Characters. Agents cut a hook's output at about 10,000."""
_WIDEST = 300
_MOST_TROUBLES = 5
_MOST_ITEMS = 3
_MOST_MESSAGES = 3


def as_text(briefing: Briefing) -> tuple[list[str], list[Message]]:
    """The lines, and the messages that they show in full."""
    lines = []
    if briefing.trouble:
        lines.append(f"floodmark cannot read this project: {briefing.trouble}")
    if briefing.here and briefing.here.is_pending:
        lines += _this_project(briefing.here)
    lines += at_most(mail.warnings(briefing.delivery), 2, ": floodmark mail read")
    lines = [shortened(line, _WIDEST) for line in lines]
    messages = _messages_that_fit(briefing.delivery.messages, _BUDGET - _size(lines) - _WIDEST)[:_MOST_MESSAGES]
    for message in messages:
        lines += mail.message_text(message)
    unshown = len(briefing.delivery.messages) - len(messages)
    if not (lines or unshown or briefing.other_messages):  # that there are other projects is no news
        return [], []
    return lines + _the_rest(briefing, unshown), messages


def for_agent(lines: list[str], event: Event) -> list[str]:
    if not (lines and event.wants_json):
        return lines
    context = {"additionalContext": "\n".join(map(shown, lines))}
    answer: dict[str, object] = {"hookSpecificOutput": {"hookEventName": "SessionStart", **context}}
    if event.is_copilots:
        answer |= context
    return [of_json(answer)]


def _this_project(here: Overview) -> list[str]:
    """Drafts wait for their writers, not for a decision, so the first line only counts them."""
    troubles = status.trouble_lines(here)
    undecided = [item for item in (*here.waiting, *here.woken) if item.why != DRAFT]
    return [
        f"floodmark: {here.name}: {status.headline(here)}",
        *at_most(troubles, _MOST_TROUBLES, ": floodmark doctor"),
        *at_most([status.item_line(item) for item in undecided], _MOST_ITEMS, f": {status.EVERYTHING}"),
    ]


def _the_rest(briefing: Briefing, unshown: int) -> list[str]:
    """One line of counts, if there is anything to count."""
    counts = []
    if unshown:
        counts.append(f"{counted(unshown, 'more message')} here (floodmark mail read)")
    elsewhere = []
    if briefing.other_projects:
        elsewhere.append(counted(briefing.other_projects, "other project"))
    if briefing.other_messages:
        elsewhere.append(f"{counted(briefing.other_messages, 'message')} in other mailboxes")
    if elsewhere:
        counts.append(f"{' and '.join(elsewhere)} (floodmark status --all)")
    if not counts:
        return []
    return [f"floodmark: also {'; '.join(counts)}"]


def _messages_that_fit(messages: list[Message], room: int) -> list[Message]:
    fitting = []
    for message in sorted(messages, key=lambda message: message.to is not None):  # broadcasts come only once
        size = _size(mail.message_text(message))
        if size <= room:
            fitting.append(message)
            room -= size
    return fitting


def _size(lines: list[str]) -> int:
    return sum(len(shown(line)) + 1 for line in lines)

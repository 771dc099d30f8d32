"""mail's answers."""

from collections.abc import Callable

from floodmark.render.reply import Reply
from floodmark.status.mail import Delivery, Message
from floodmark.support.commands import to_run


def delivered(delivery: Delivery, on_shown: Callable[[], None]) -> Reply:
    lines = warnings(delivery)
    for message in delivery.messages:
        lines += message_text(message)
    data = {"messages": [_message_json(one) for one in delivery.messages], "warnings": delivery.warnings}
    return Reply(lines, data, on_shown=on_shown)


def sent(message: Message, *, has_reader: bool) -> Reply:
    remarks = []
    if not has_reader:
        remarks.append(f"note: no repository named '{message.to}' has read its mail yet; the message waits for one")
    return Reply([message.id], _message_json(message), remarks=remarks)


def settled(message_id: str) -> Reply:
    return Reply([f"OK|{message_id}"], {"id": message_id})


def warnings(delivery: Delivery) -> list[str]:
    return [f"warning: {text}" for text in delivery.warnings]


def message_text(message: Message) -> list[str]:
    """Indented, so that no message can pass for another, or for our own words."""
    kind = f"pending until: {to_run('mail done')} {message.id}" if message.to else "to every repository"
    heading = f"mail {message.id} from {message.sender}, {message.sent} ({kind})"
    return [heading, *(f"  {line}" for line in message.text.splitlines())]


def _message_json(message: Message) -> dict[str, object]:
    return {"id": message.id, "from": message.sender, "to": message.to, "sent": message.sent, "text": message.text}

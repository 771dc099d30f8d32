"""ask's answers."""

from floodmark.hermit.ask_queue import Ask
from floodmark.hermit.asks import Answer, options_of
from floodmark.render import tables
from floodmark.render.reply import Reply


def added(ask: Ask) -> Reply:
    return Reply([str(ask.get("id"))], {"id": ask.get("id"), "ask": ask})


def answered(done: Answer) -> Reply:
    lines = [f"OK|{done.id}|{done.action}"]
    if done.on_resolve:
        lines.append(f"on_resolve: {done.on_resolve}")
    return Reply(lines, done._asdict())


def listed(waiting: list[Ask]) -> Reply:
    rows = [
        (ask.get("id"), ask.get("tier"), ask.get("question"), " | ".join(options_of(ask)), ask.get("on_resolve"))
        for ask in waiting
    ]
    table = tables.terminal(("id", "tier", "question", "options", "on_resolve"), rows)
    return Reply(table, {"pending": waiting}, refresh=False)

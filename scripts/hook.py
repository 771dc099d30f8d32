"""example:
  floodmark hook pre-write < event.json

pre-write exits 2 to block the write, and 1 if it could not judge it. session-start prints what is pending, and always
exits 0. `floodmark init --claude` wires up both.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.context import Context
from floodmark.hooks import events
from floodmark.render.reply import Reply

BLOCK = 2


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("event", choices=("pre-write", "session-start"))


def run(args: Namespace, context: Context) -> Reply:
    if args.event == "pre-write":
        return pre_write(args, context)
    return session_start(args, context)


def failure_code(words: list[str]) -> int:
    """To Claude Code, 2 means "block this write", so no mere failure may exit with it."""
    return 0 if "session-start" in words else 1


def pre_write(args: Namespace, context: Context) -> Reply:
    write = events.write_of(events.parse(context.stdin.read()))
    if write is None or not write.may_be_a_record:
        return Reply()
    from floodmark.hooks.pre_write import objections  # most writes never pay for these imports
    from floodmark.render import blocked_write

    found = objections(write, args.root, args.dir)
    if not found:
        return Reply()
    return Reply(code=BLOCK, remarks=blocked_write.as_text(write.path, found))


def session_start(args: Namespace, context: Context) -> Reply:
    from floodmark.hooks.session_start import gather
    from floodmark.render import briefing
    from floodmark.status import mail

    start = None if context.stdin.isatty() else events.cwd_of(context.stdin.read())
    found = gather(start, args.root)
    if found is None:
        return Reply()
    lines, messages = briefing.as_text(found)
    return Reply(lines, on_shown=lambda: mail.delivered(found.me, messages))

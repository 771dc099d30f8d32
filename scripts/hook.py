"""example:
  floodmark hook pre-write < event.json

pre-write exits 2 to block the write, also if it cannot judge a numbered document. session-start prints what is
pending, and always exits 0. `init --agent NAME` wires up both. merge-rows is for the merge driver of `init --all`.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.dispatch import Context
from floodmark.hooks import events
from floodmark.output import Reply

FAILURE_CODE = 0
"""Copilot CLI takes any other code for a refusal, and a broken hook must not stop every edit."""


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("event", choices=("pre-write", "session-start", "merge-rows"))
    parser.add_argument("file", nargs="?", default="", metavar="FILE", help="merge-rows: what git could not merge")


def run(args: Namespace, context: Context) -> Reply:
    if args.event == "pre-write":
        return pre_write(args, context)
    if args.event == "merge-rows":
        from floodmark.hooks.git_hooks import merge_rows

        merge_rows(args.file)
        return Reply()
    return session_start(args, context)


def pre_write(args: Namespace, context: Context) -> Reply:
    event = events.Event(context.read_stdin(events.MAX_BYTES))
    writes = [write for write in event.writes() if write.may_be_a_record]
    if not writes:
        return Reply()
    from floodmark import output
    from floodmark.hooks.pre_write import objections  # most writes never pay for these imports

    found = objections(writes, args.root, args.dir)
    return output.blocked_write(found, for_copilot=event.is_copilots) if found else Reply()


def session_start(args: Namespace, context: Context) -> Reply:
    from floodmark.commands.all_projects import briefing_for
    from floodmark.output.status import briefing_text, for_agent
    from floodmark.proposals import mail

    event = events.Event(b"" if context.stdin.isatty() else context.read_stdin(events.MAX_BYTES))
    found = briefing_for(event.cwd, args.root)
    if found is None:
        return Reply()
    lines, messages = briefing_text(found)
    return Reply(for_agent(lines, event), on_shown=lambda: mail.delivered(found.me, messages))

"""example:
  floodmark hook pre-write < event.json

pre-write exits 2 to block the write, and 1 if it could not judge it. session-start prints what is pending, and always
exits 0. `floodmark init --claude` wires up both.
"""

import sys
from argparse import ArgumentParser, Namespace

from floodmark.cli import console
from floodmark.hooks import events


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("event", choices=("pre-write", "session-start"))


def run(args: Namespace) -> int:
    return pre_write(args) if args.event == "pre-write" else session_start(args)


def pre_write(args: Namespace) -> int:
    write = events.write_of(events.parse(sys.stdin.buffer.read()))
    if write is None or not write.may_be_a_record:
        return 0
    from floodmark.hooks.pre_write import objections  # most writes never pay for this import

    found = objections(write, args.root, args.dir)
    if found:
        advice = "Never number a record by hand. Run `floodmark allocate SLUG`, and fill in the file that it creates."
        console.say("\n".join((f"floodmark blocked this write to {write.path}:", *found, advice)))
    return console.BLOCK if found else 0


def session_start(args: Namespace) -> int:
    from floodmark.hooks import session_start
    from floodmark.render.status import briefing_text
    from floodmark.status import mail

    if found := session_start.gather(None if sys.stdin.isatty() else events.cwd_of(sys.stdin.buffer.read()), args.root):
        text, shown = briefing_text(found)
        console.out(text)  # this flushes, or raises
        if found.me:
            mail.delivered(found.me, shown)
    return 0

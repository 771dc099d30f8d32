"""example:
  floodmark hook pre-write < event.json

pre-write exits 2 to block the write, and 1 if it could not judge it. `init --claude` wires it up.
"""

import sys
from argparse import ArgumentParser, Namespace

from floodmark import console, events


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("event", choices=("pre-write",))


def run(args: Namespace) -> int:
    write = events.write_of(events.parse(sys.stdin.buffer.read()))
    if write is None or not write.may_be_a_record:
        return 0
    from floodmark.checks.prewrite import objections  # most writes never pay for this import

    found = objections(write, args.root, args.dir)
    if found:
        advice = "Never number a record by hand. Run `floodmark allocate SLUG`, and fill in the file that it creates."
        console.say("\n".join((f"floodmark blocked this write to {write.path}:", *found, advice)))
    return console.BLOCK if found else 0

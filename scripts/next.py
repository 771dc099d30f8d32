"""examples:
  floodmark next
  floodmark next --remote origin --format json

Someone else may take the number a moment later: only allocate claims one.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli import console, options
from floodmark.numbering.next_number import next_number
from floodmark.render import next_number as view


def declare(parser: ArgumentParser) -> None:
    options.base(parser)
    options.remote(parser)


def run(args: Namespace) -> int:
    outlook = next_number(console.project(args), base=args.base, remote=args.remote, offline=args.offline)
    console.result(args, view.as_text(outlook), view.as_json(outlook))
    return 0

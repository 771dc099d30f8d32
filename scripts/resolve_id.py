"""example:
  floodmark resolve-id prop-19

It prints one of these lines, and exits 0:
  MATCH|<filename>   AMBIGUOUS|<JSON array of {file, title}>   NONE|no-match   NONE|not-a-prop-id
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli import console
from floodmark.records.lookup import resolve_id
from floodmark.render import listing as view


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="an id, or a number with part of the slug or time")


def run(args: Namespace) -> int:
    console.result(args, *view.resolution(resolve_id(console.project(args), " ".join(args.text))))
    return 0

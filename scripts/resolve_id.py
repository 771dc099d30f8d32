"""example:
  floodmark resolve-id prop-19

It prints one of these lines, and exits 0:
  MATCH|<filename>   AMBIGUOUS|<JSON array of {file, title}>   NONE|no-match   NONE|not-a-prop-id
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.dispatch import Context
from floodmark.output import Reply
from floodmark.output.records import resolved_id
from floodmark.records.lookup import resolve_id


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="an id, or a number with part of the slug or time")


def run(args: Namespace, context: Context) -> Reply:
    return resolved_id(resolve_id(context.project, " ".join(args.text)))

"""example:
  floodmark resolve-id prop-19

It prints one of these lines, and exits 0:
  MATCH|<filename>   AMBIGUOUS|<JSON array of {file, title}>   NONE|no-match   NONE|not-a-prop-id
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.context import Context
from floodmark.records.lookup import resolve_id
from floodmark.render import resolution as view
from floodmark.render.reply import Reply


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="an id, or a number with part of the slug or time")


def run(args: Namespace, context: Context) -> Reply:
    return view.reply(resolve_id(context.project, " ".join(args.text)))

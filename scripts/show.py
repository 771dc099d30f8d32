"""example:
  floodmark show ADR-12

A citation is under "perhaps by" if it may mean another record with this number, or none.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.context import Context
from floodmark.lifecycle.showing import show
from floodmark.render import showing as view
from floodmark.render.reply import Reply


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")


def run(args: Namespace, context: Context) -> Reply:
    return view.reply(show(context.project, args.id))

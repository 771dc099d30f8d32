"""example:
  floodmark show ADR-12

A citation is under "perhaps by" if it may mean another record with this number, or none.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.dispatch import Context
from floodmark.commands.show import show
from floodmark.output import Reply
from floodmark.output.records import shown_record


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")


def run(args: Namespace, context: Context) -> Reply:
    return shown_record(show(context.project, args.id))

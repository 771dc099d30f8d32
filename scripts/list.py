"""examples:
  floodmark list
  floodmark list --status accepted --tag cost

A ! marks a duplicate or unreadable record; those are never hidden.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.dispatch import Context
from floodmark.commands.list_records import list_records
from floodmark.output import Reply
from floodmark.output.records import listed


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="show dismissed and resolved records too")
    parser.add_argument("--status", action="append", default=[], help="only this status; may be repeated")
    parser.add_argument("--tag", action="append", default=[], help="only records with this tag; may be repeated")


def run(args: Namespace, context: Context) -> Reply:
    return listed(list_records(context.project, everything=args.all, statuses=args.status, tags=args.tag))

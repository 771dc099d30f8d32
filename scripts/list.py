"""examples:
  floodmark list
  floodmark list --status accepted --tag cost

A ! marks a duplicate or unreadable record; those are never hidden.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli import console
from floodmark.lifecycle.listing import list_records
from floodmark.render import listing as view


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="show dismissed and resolved records too")
    parser.add_argument("--status", action="append", default=[], help="only this status; may be repeated")
    parser.add_argument("--tag", action="append", default=[], help="only records with this tag; may be repeated")


def run(args: Namespace) -> int:
    listing = list_records(console.project(args), everything=args.all, statuses=args.status, tags=args.tag)
    console.result(args, view.as_text(listing), view.as_json(listing))
    console.say(view.warnings(listing))
    return 0

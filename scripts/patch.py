"""example:
  floodmark patch PROP-19 --set category=bug reviewed=@now --decision "Seen again on staging."

It prints OK|<id>, or ERROR|<reason> with exit 1 and nothing changed.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli import options
from floodmark.cli.context import Context
from floodmark.errors import RefusalError
from floodmark.lifecycle.patching import parse_assignments, patch
from floodmark.render import decisions as view
from floodmark.render import refusal
from floodmark.render.reply import Reply


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--set", action="extend", nargs="+", default=[], metavar="KEY=VALUE", help="@now is the time")
    parser.add_argument("--decision", default="", metavar="TEXT", help="append this to ## Operator Decision")
    options.dry_run(parser)


def run(args: Namespace, context: Context) -> Reply:
    project = context.project
    try:
        edit = patch(project, args.id, parse_assignments(args.set), decision=args.decision, dry_run=args.dry_run)
    except (RefusalError, OSError) as error:
        return refusal.as_error_line(error)
    return view.patched(edit, dry_run=args.dry_run)

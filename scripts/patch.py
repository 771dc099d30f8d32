"""example:
  floodmark patch PROP-19 --set category=bug reviewed=@now --decision "Seen again on staging."

In a pipe it prints OK|<id>, or ERROR|<reason> with exit 1 and nothing changed.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.arguments import dry_run_option
from floodmark.cli.dispatch import Context
from floodmark.output import Reply, as_error_line
from floodmark.output.decisions import patched
from floodmark.proposals.patch import parse_assignments, patch
from floodmark.support.errors import RefusalError


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--set", action="extend", nargs="+", default=[], metavar="KEY=VALUE", help="@now is the time")
    parser.add_argument("--decision", default="", metavar="TEXT", help="append this to ## Operator Decision")
    dry_run_option(parser)


def run(args: Namespace, context: Context) -> Reply:
    project = context.project
    try:
        edit = patch(project, args.id, parse_assignments(args.set), decision=args.decision, dry_run=args.dry_run)
    except (RefusalError, OSError) as error:
        return as_error_line(error)
    return patched(edit, dry_run=args.dry_run)

"""examples:
  floodmark status
  floodmark status --seen PROP-19 MP-20260131-0
  floodmark status --all

It refreshes the reports that exist, and marks nothing as seen unless asked.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.dispatch import Context
from floodmark.commands import all_projects
from floodmark.commands.status import mark_seen, overview_of
from floodmark.output import Reply
from floodmark.output.status import forgotten, status_everywhere, status_here
from floodmark.proposals import mail


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="every project and mailbox of yours, from anywhere")
    parser.add_argument(
        "--seen", action="extend", nargs="+", metavar="ID", help="mark as seen; they stay pending until decided"
    )
    parser.add_argument(
        "--forget", action="extend", nargs="*", metavar="PATH", help="drop these projects, or else those that are gone"
    )


def run(args: Namespace, context: Context) -> Reply:
    if args.forget is not None:
        context.takes_only("--forget", "forget")
        return forgotten(all_projects.forget(args.forget))
    seen = mark_seen(context.project, args.seen) if args.seen else []
    if args.all:
        known = all_projects.known_projects()
        return status_everywhere(known, all_projects.mail_counts(known), seen)
    return status_here(overview_of(context.project), mail.count(mail.identify_quietly(context.project.root)), seen)

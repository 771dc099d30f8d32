"""examples:
  floodmark status
  floodmark status --seen PROP-19 MP-20260131-0
  floodmark status --all

It refreshes the reports that exist, and marks nothing as seen unless asked.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.context import Context
from floodmark.render import status as view
from floodmark.render.reply import Reply
from floodmark.status import all_projects, mail, pending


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
        return view.forgotten(all_projects.forget(args.forget))
    seen = pending.mark_seen(context.project, args.seen) if args.seen else []
    if args.all:
        known = all_projects.projects()
        return view.everywhere(known, all_projects.mail_counts(known), seen)
    return view.here(pending.gather(context.project), mail.count(context.project.root), seen)

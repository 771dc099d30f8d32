"""examples:
  floodmark status
  floodmark status --seen PROP-19 MP-20260131-0
  floodmark status --all

It refreshes the reports that exist, and marks nothing as seen unless asked.
"""

from argparse import ArgumentParser, Namespace

from floodmark import reporting
from floodmark.cli import console
from floodmark.render import status as view
from floodmark.status import all_projects, mail, pending


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="every project and mailbox of yours, from anywhere")
    parser.add_argument("--seen", nargs="+", metavar="ID", help="mark as seen; they stay pending until decided")
    parser.add_argument("--forget", nargs="*", metavar="PATH", help="drop these projects, or else those that are gone")


def run(args: Namespace) -> int:
    if args.forget is not None:
        dropped = [str(root) for root in all_projects.forget(args.forget)]
        console.result(args, "\n".join(f"forgot {root}" for root in dropped), {"forgotten": dropped})
        return 0
    if args.seen:
        console.say("\n".join(f"seen: {marked}" for marked in pending.mark_seen(console.project(args), args.seen)))
    if args.all:
        console.show_progress()
        known = all_projects.projects()
        counts = all_projects.mail_counts(known)
        console.result(args, view.everywhere_text(known, counts), view.everywhere_json(known, counts))
        return 0
    project = console.project(args)
    here, messages = pending.gather(project), mail.count(project.root)
    console.result(args, view.as_text(here, messages), {**view.as_json(here), "mail": messages})
    reporting.refresh(project)
    return 0

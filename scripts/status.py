"""examples:
  floodmark status
  floodmark status --seen PROP-19 MP-20260131-0
  floodmark status --all

It refreshes the reports that exist, and marks nothing as seen unless asked.
"""

from argparse import ArgumentParser, Namespace

from floodmark import console
from floodmark.attention import everywhere, mail, overview
from floodmark.render import reports
from floodmark.render import status as view


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="every project and mailbox of yours, from anywhere")
    parser.add_argument("--seen", nargs="+", metavar="ID", help="mark as seen; they stay pending until decided")
    parser.add_argument("--forget", nargs="*", metavar="PATH", help="drop these projects, or else those that are gone")


def run(args: Namespace) -> int:
    if args.forget is not None:
        dropped = [str(root) for root in everywhere.forget(args.forget)]
        console.result(args, "\n".join(f"forgot {root}" for root in dropped), {"forgotten": dropped})
        return 0
    if args.seen:
        console.say("\n".join(f"seen: {marked}" for marked in overview.mark_seen(console.project(args), args.seen)))
    if args.all:
        console.show_progress()
        known = everywhere.projects()
        counts = everywhere.mail_counts(known)
        console.result(args, view.everywhere_text(known, counts), view.everywhere_json(known, counts))
        return 0
    project = console.project(args)
    here, messages = overview.gather(project), mail.count(project.root)
    console.result(args, view.as_text(here, messages), {**view.as_json(here), "mail": messages})
    reports.refresh(project)
    return 0

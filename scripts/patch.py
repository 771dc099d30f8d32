"""example:
  floodmark patch PROP-19 --set category=bug reviewed=@now --decision "Seen again on staging."

It prints OK|<id>, or ERROR|<reason> with exit 1 and nothing changed.
"""

from argparse import ArgumentParser, Namespace

from floodmark import reporting
from floodmark.cli import console, options
from floodmark.errors import RefusalError, describe
from floodmark.lifecycle.patching import parse_assignments, patch
from floodmark.render import diff
from floodmark.support.encoding import one_line


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--set", action="extend", nargs="+", default=[], metavar="KEY=VALUE", help="@now is the time")
    parser.add_argument("--decision", default="", metavar="TEXT", help="append this to ## Operator Decision")
    options.deciding(parser)


def run(args: Namespace) -> int:
    project = console.project(args)
    try:
        edit = patch(project, args.id, parse_assignments(args.set), decision=args.decision, dry_run=args.dry_run)
    except (RefusalError, OSError) as error:
        reason = one_line(describe(error))
        console.result(args, f"ERROR|{reason}", {"ok": False, "error": reason})
        console.say(getattr(error, "hint", ""))
        return 1
    done = {"ok": True, "id": edit.place.stem, "changed": edit.before != edit.after, "dry_run": args.dry_run}
    console.result(args, diff.of([edit]) if args.dry_run else f"OK|{edit.place.stem}", done)
    if args.artifacts and not args.dry_run:
        reporting.refresh(project)
    return 0

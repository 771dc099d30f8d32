"""examples:
  floodmark allocate token-report
  floodmark allocate token-report --title "Report token use" --body-file body.md --tag cost

exit codes: 0 done, 1 refused with no number spent, 2 a source could not be surveyed
"""

from argparse import ArgumentParser, Namespace

from floodmark import console, options
from floodmark.numbering.allocation import allocate


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("slug", nargs="*", help="a slug, or words to make one from")
    parser.add_argument("--title", default="", help="default: the words typed")
    parser.add_argument("--body-file", metavar="FILE", help="the sections, or - for stdin; with --title it is proposed")
    parser.add_argument("--source", default="", help="manual (default), auto-detected, or your own word")
    parser.add_argument("--category", default="", help="improvement (default), routine, capability, constraint or bug")
    parser.add_argument("--tag", action="append", default=[], help="may be repeated")
    parser.add_argument("--reserve", action="store_true", help="claim the id, but make no file yet")
    options.claiming(parser)
    parser.add_argument("--dry-run", action="store_true", help="print the id, but claim and write nothing")


def run(args: Namespace) -> int:
    made = allocate(
        console.project(args),
        " ".join(args.slug),
        title=args.title,
        body=console.read_input(args.body_file) if args.body_file else "",
        source=args.source,
        category=args.category,
        tags=args.tag,
        reserve=args.reserve,
        remote=args.remote,
        offline=args.offline,
        accept_jump=args.accept_jump,
        dry_run=args.dry_run,
    )
    console.result(args, made.id, made._asdict())
    return 0

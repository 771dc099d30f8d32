"""examples:
  floodmark migrate --dry-run
  floodmark migrate
  floodmark migrate --rename

exit codes: 0 done, 1 a file was left as it was (or, with --check, there is work)
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.dispatch import Context
from floodmark.output import Reply
from floodmark.output.changes import migrated
from floodmark.proposals.migrate import migrate


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--rename", action="store_true", help="also fix names, with what cites them, and frontmatter")
    parser.add_argument("--dry-run", action="store_true", help="show the diff, and write nothing")
    parser.add_argument("--check", action="store_true", help="write nothing, and exit 1 if there is work")


def run(args: Namespace, context: Context) -> Reply:
    done = context.call(migrate, dry_run=args.dry_run or args.check)
    return migrated(done, dry_run=args.dry_run, check=args.check, rename=args.rename)

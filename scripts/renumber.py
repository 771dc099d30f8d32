"""examples:
  floodmark renumber docs/adr/0044-cache-layer.md --dry-run
  floodmark renumber PROP-022-token-report
  floodmark renumber --follow src/cache.py:12   settle a line that the last move left alone
  floodmark renumber --all                      every later claimant, and every NNNN- draft
  floodmark renumber                            finish one that was interrupted

Citations that could mean either record are left alone, and listed as file:line.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.arguments import base_option, claim_options
from floodmark.cli.dispatch import Context
from floodmark.commands.renumber import renumber
from floodmark.output import Reply
from floodmark.output.changes import renumbered


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("record", nargs="?", metavar="PATH_OR_ID")
    parser.add_argument(
        "--to", type=int, metavar="N", help="a number above the mark, or your own reserved or former one"
    )
    parser.add_argument("--below-mark", action="store_true", help="let --to take a lower number that was never used")
    parser.add_argument("--dry-run", action="store_true", help="show the whole diff; claim and write nothing")
    base_option(parser)
    claim_options(parser)

    lines = parser.add_argument_group("settling citations (each may be repeated)")
    lines.add_argument("--follow", action="append", default=[], metavar="FILE[:LINE]", help="it means this record")
    lines.add_argument("--keep", action="append", default=[], metavar="FILE[:LINE]", help="leave it as it was")
    lines.add_argument("--exclude", action="append", default=[], metavar="GLOB", help="list these files, not edit them")

    instead = parser.add_argument_group("in place of a record")
    instead.add_argument(
        "--all", dest="all_records", action="store_true", help="move every later claimant, and number every draft"
    )
    instead.add_argument("--catch-up", action="store_true", help="fix this branch's citations of records that moved")
    instead.add_argument("--undo", action="store_true", help="put the last move back")
    instead.add_argument("--abort", action="store_true", help="take back a change that was interrupted")


def run(args: Namespace, context: Context) -> Reply:
    return renumbered(context.call(renumber, args.record), dry_run=args.dry_run)

"""examples:
  floodmark renumber docs/adr/0044-cache-layer.md --dry-run
  floodmark renumber PROP-022-token-report
  floodmark renumber                       finish one that was interrupted

Citations that could mean either record are left alone, and listed as file:line.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli import options
from floodmark.cli.context import Context
from floodmark.render import renumbering as view
from floodmark.render.reply import Reply
from floodmark.repair.renumbering import renumber


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("record", nargs="?", metavar="PATH_OR_ID")
    parser.add_argument("--to", type=int, metavar="N", help="a number above the mark, or one that you reserved")
    parser.add_argument("--dry-run", action="store_true", help="show the whole diff; claim and write nothing")
    options.base(parser)
    options.claiming(parser)


def run(args: Namespace, context: Context) -> Reply:
    plan = renumber(
        context.project,
        args.record,
        to=args.to,
        base=args.base,
        remote=args.remote,
        offline=args.offline,
        accept_jump=args.accept_jump,
        dry_run=args.dry_run,
    )
    return view.reply(plan, dry_run=args.dry_run)

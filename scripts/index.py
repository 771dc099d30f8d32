"""examples:
  floodmark index                      fix the table or list in the folder's README or index
  floodmark index --start              write one, if there is none
  floodmark index --file README.md     the index is somewhere else

Run it after a merge that conflicts in the index, too.
exit codes: 0 done, 1 something wrong was left for you (or, with --check, there is work)
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.arguments import dry_run_option
from floodmark.cli.dispatch import Context
from floodmark.commands.index import index
from floodmark.output import Reply
from floodmark.output.changes import indexed


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--file", default="", metavar="PATH", help="the index, from the root (default: the config's)")
    parser.add_argument("--start", action="store_true", help="if there is no index, write one between markers")
    parser.add_argument("--check", action="store_true", help="write nothing, and exit 1 if there is work")
    dry_run_option(parser)


def run(args: Namespace, context: Context) -> Reply:
    done = context.call(index, dry_run=args.dry_run or args.check)
    return indexed(done, dry_run=args.dry_run, check=args.check)

"""examples:
  floodmark doctor
  floodmark doctor --all-refs --format json

exit codes: 0 clean, 1 findings, 2 no series or wrong usage
"""

from argparse import ArgumentParser, Namespace

from floodmark.checks.run import doctor
from floodmark.cli import options
from floodmark.cli.context import Context
from floodmark.render import verdict as view
from floodmark.render.reply import Reply

FORMATS = ("text", "json", "github")


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    options.base(parser)
    parser.add_argument("--all-refs", action="store_true", help="also compare the other refs with each other")
    parser.add_argument("--new-only", action="store_true", help="leave out the faults that the base has already")
    parser.add_argument("--staged", action="store_true", help="judge the index instead of the files on disk")


def run(args: Namespace, context: Context) -> Reply:
    verdict = doctor(
        context.project,
        base=args.base,
        strict=args.strict,
        all_refs=args.all_refs,
        new_only=args.new_only,
        staged=args.staged,
    )
    return view.reply(verdict, args.format, context.project.git_prefix)

"""examples:
  floodmark next
  floodmark next --remote origin --format json

Someone else may take the number a moment later: only allocate claims one.
"""

from argparse import ArgumentParser, Namespace

from floodmark import console
from floodmark.numbering.outlook import next_number
from floodmark.render import outlook as view


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--base", metavar="REF", help="the branch that this one will be merged into")
    parser.add_argument("--remote", metavar="NAME", help="also fetch this git remote's branches and claims")
    parser.add_argument("--offline", action="store_true", help="do not contact the remote")


def run(args: Namespace) -> int:
    outlook = next_number(console.project(args), base=args.base, remote=args.remote, offline=args.offline)
    console.result(args, view.as_text(outlook), view.as_json(outlook))
    return 0

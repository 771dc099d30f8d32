"""example:
  floodmark report

It exits 0 once the files are written, whatever they say.
"""

from argparse import ArgumentParser, Namespace

from floodmark import console
from floodmark.render.reports import report


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--base", metavar="REF", help="the branch that this one will be merged into")


def run(args: Namespace) -> int:
    paths = report(console.project(args), base=args.base)
    console.result(args, "\n".join(paths), {"written": paths})
    return 0

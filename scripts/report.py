"""example:
  floodmark report

It exits 0 once the files are written, whatever they say.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli import console, options
from floodmark.reporting import report


def declare(parser: ArgumentParser) -> None:
    options.base(parser)


def run(args: Namespace) -> int:
    paths = report(console.project(args), base=args.base)
    console.result(args, "\n".join(paths), {"written": paths})
    return 0

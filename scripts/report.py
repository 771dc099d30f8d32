"""example:
  floodmark report

It exits 0 once the files are written, whatever they say.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.arguments import base_option
from floodmark.cli.dispatch import Context
from floodmark.output import Reply
from floodmark.output.reports import report


def declare(parser: ArgumentParser) -> None:
    base_option(parser)


def run(args: Namespace, context: Context) -> Reply:
    paths = report(context.project, base=args.base)
    return Reply(paths, {"written": paths})

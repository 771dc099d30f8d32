"""example:
  floodmark report

It exits 0 once the files are written, whatever they say.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli import options
from floodmark.cli.context import Context
from floodmark.render.reply import Reply
from floodmark.reporting import report


def declare(parser: ArgumentParser) -> None:
    options.base(parser)


def run(args: Namespace, context: Context) -> Reply:
    paths = report(context.project, base=args.base)
    return Reply(paths, {"written": paths})

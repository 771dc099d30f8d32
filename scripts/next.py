"""examples:
  floodmark next
  floodmark next --remote origin --format json
  floodmark next --fetch upstream --pull-requests

Someone else may take the number a moment later: only allocate claims one.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli import options
from floodmark.cli.context import Context
from floodmark.numbering.next_number import next_number
from floodmark.render import next_number as view
from floodmark.render.reply import Reply


def declare(parser: ArgumentParser) -> None:
    options.base(parser)
    options.remote(parser)


def run(args: Namespace, context: Context) -> Reply:
    return view.reply(context.call(next_number))

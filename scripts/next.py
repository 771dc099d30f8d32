"""examples:
  floodmark next
  floodmark next --remote origin --format json
  floodmark next --fetch upstream --pull-requests

Someone else may take the number a moment later: only allocate claims one.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.arguments import base_option, remote_options
from floodmark.cli.dispatch import Context
from floodmark.commands.next_number import next_number
from floodmark.output import Reply
from floodmark.output.numbers import next_reply


def declare(parser: ArgumentParser) -> None:
    base_option(parser)
    remote_options(parser)


def run(args: Namespace, context: Context) -> Reply:
    return next_reply(context.call(next_number))

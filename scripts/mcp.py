"""example:
  claude mcp add floodmark -- floodmark mcp

An agent starts it in the project, and speaks the Model Context Protocol on its stdin and stdout.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.dispatch import Context
from floodmark.output import Reply
from floodmark.support.errors import UsageError

FORMATS = ("text",)


def declare(parser: ArgumentParser) -> None:
    """It has only the common options."""


def run(args: Namespace, context: Context) -> Reply:
    if args.dir or args.series:
        raise UsageError("mcp serves a whole project", "each tool takes `dir` and `series` itself")
    try:
        from floodmark.cli.mcp_server import serve
    except ImportError as error:
        hint = 'install it from a checkout: pip install ".[mcp]"'
        raise UsageError(f"mcp needs floodmark's `mcp` extra: {error}", hint) from error
    serve(context.project.root)
    return Reply()

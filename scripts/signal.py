"""examples:
  floodmark signal --validate "avg_session_cost_usd < 0.50 over 5 sessions"
  floodmark signal --resolve

It prints MET, UNMET, INSUFFICIENT_DATA or INVALID for each proposal.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli import options
from floodmark.cli.context import Context
from floodmark.errors import RefusalError
from floodmark.lifecycle import predicates, signals
from floodmark.render import decisions as view
from floodmark.render import refusal
from floodmark.render.reply import Reply


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="default: every accepted proposal that has a signal")
    parser.add_argument("--validate", metavar="TEXT", help="only check a predicate: exit 0, or 1 with the reason")
    parser.add_argument("--resolve", action="store_true", help="resolve the proposals whose signal is met")
    options.dry_run(parser)


def run(args: Namespace, context: Context) -> Reply:
    if args.validate is not None:
        context.takes_only("--validate", "validate", "dry_run")
        return validate(args.validate)
    return view.judged(context.call(signals.evaluate, args.id))


def validate(text: str) -> Reply:
    try:
        return view.valid_predicate(str(predicates.parse(text)))
    except RefusalError as error:
        return refusal.as_error_line(error)

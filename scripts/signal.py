"""examples:
  floodmark signal --validate "avg_session_cost_usd < 0.50 over 5 sessions"
  floodmark signal --resolve

It prints MET, UNMET, INSUFFICIENT_DATA or INVALID for each proposal.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.arguments import dry_run_option
from floodmark.cli.dispatch import Context
from floodmark.output import Reply, as_error_line
from floodmark.output.decisions import judged, valid_predicate
from floodmark.proposals import signals
from floodmark.proposals.transitions import parse_predicate
from floodmark.support.errors import RefusalError


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="default: every accepted proposal that has a signal")
    parser.add_argument("--validate", metavar="TEXT", help="only check a predicate: exit 0, or 1 with the reason")
    parser.add_argument("--resolve", action="store_true", help="resolve the proposals whose signal is met")
    dry_run_option(parser)


def run(args: Namespace, context: Context) -> Reply:
    if args.validate is not None:
        context.takes_only("--validate", "validate", "dry_run")
        return validate(args.validate)
    return judged(context.call(signals.evaluate, args.id))


def validate(text: str) -> Reply:
    try:
        return valid_predicate(str(parse_predicate(text)))
    except RefusalError as error:
        return as_error_line(error)

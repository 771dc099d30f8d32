"""examples:
  floodmark signal --validate "avg_session_cost_usd < 0.50 over 5 sessions"
  floodmark signal --resolve

It prints MET, UNMET, INSUFFICIENT_DATA or INVALID for each proposal.
"""

from argparse import ArgumentParser, Namespace

from floodmark import reporting
from floodmark.cli import console, options
from floodmark.errors import RefusalError
from floodmark.lifecycle import predicates, signals


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="default: every accepted proposal that has a signal")
    parser.add_argument("--validate", metavar="TEXT", help="only check a predicate: exit 0, or 1 with the reason")
    parser.add_argument("--resolve", action="store_true", help="resolve the proposals whose signal is met")
    options.deciding(parser)


def run(args: Namespace) -> int:
    if args.validate is not None:
        return validate(args)
    project = console.project(args)
    judged = signals.evaluate(project, args.id, resolve=args.resolve, dry_run=args.dry_run)
    lines = [f"{one.verdict}|{one.id}|{one.reason}{'; resolved' if one.resolved else ''}" for one in judged]
    console.result(args, "\n".join(lines), {"signals": [one._asdict() for one in judged]})
    if not judged:
        console.note("no accepted proposal has a success signal")
    if args.artifacts and any(one.resolved for one in judged):
        reporting.refresh(project)
    return 0


def validate(args: Namespace) -> int:
    try:
        predicate = str(predicates.parse(args.validate))
    except RefusalError as error:
        console.result(args, f"ERROR|{error.message}", {"ok": False, "error": error.message})
        console.say(error.hint)
        return 1
    console.result(args, f"OK|{predicate}", {"ok": True, "predicate": predicate})
    return 0

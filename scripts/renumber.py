"""examples:
  floodmark renumber docs/adr/0044-cache-layer.md --dry-run
  floodmark renumber PROP-022-token-report
  floodmark renumber                       finish one that was interrupted

Citations that could mean either record are left alone, and listed as file:line.
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli import console, options
from floodmark.render import diff
from floodmark.render.tables import counted
from floodmark.repair.renumbering import renumber


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("record", nargs="?", metavar="PATH_OR_ID")
    parser.add_argument("--to", type=int, metavar="N", help="a number above the mark, or one that you reserved")
    parser.add_argument("--dry-run", action="store_true", help="show the whole diff; claim and write nothing")
    options.base(parser)
    options.claiming(parser)


def run(args: Namespace) -> int:
    plan = renumber(
        console.project(args),
        args.record,
        to=args.to,
        base=args.base,
        remote=args.remote,
        offline=args.offline,
        accept_jump=args.accept_jump,
        dry_run=args.dry_run,
    )
    data = {
        "id": plan.new_id,
        "old_id": plan.old_id,
        "number": plan.number,
        "dry_run": args.dry_run,
        "moved": plan.moves,
        "changed": [plan.moves.get(edit.path, edit.path) for edit in plan.edits],
        "ambiguous": [doubt._asdict() for doubt in plan.ambiguous],
    }
    console.result(args, diff.of(plan.edits, plan.moves) if args.dry_run else plan.new_id, data)
    outcome = "would become" if args.dry_run else "is now"
    console.say(f"{plan.old_id} {outcome} {plan.new_id}, changing {counted(len(plan.edits), 'file')}")
    for doubt in plan.ambiguous:
        console.say(f"{doubt.path}:{doubt.line}: left alone, as {doubt.reason}: {doubt.text}")
    return 0

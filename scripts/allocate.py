"""examples:
  floodmark allocate token-report
  floodmark allocate token-report --title "Report token use" --body-file body.md --tag cost

It leaves the reports as they are, to stay quick: `floodmark status` refreshes them.
exit codes: 0 done, 1 refused with no number spent, 2 a source could not be surveyed
"""

from argparse import ArgumentParser, Namespace
from typing import Any

from floodmark.cli import options
from floodmark.cli.context import Context
from floodmark.numbering.allocation import allocate
from floodmark.render import allocation as view
from floodmark.render.reply import Reply


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("slug", nargs="*", help="a slug, or words to make one from")
    parser.add_argument("--title", default="", help="default: the words typed")
    parser.add_argument("--body-file", metavar="FILE", help="the sections, or - for stdin; with --title it is proposed")
    parser.add_argument("--source", default="", help="manual (default), auto-detected, or your own word")
    parser.add_argument("--category", default="", help="improvement (default), routine, capability, constraint or bug")
    parser.add_argument("--tag", action="append", default=[], help="may be repeated")
    parser.add_argument("--reserve", action="store_true", help="claim the id, but make no file yet")
    options.claiming(parser)
    parser.add_argument("--dry-run", action="store_true", help="print the id, but claim and write nothing")
    triage = parser.add_argument_group("triage options")
    triage.add_argument("--triage", action="store_true", help="run triage first, and go on only if it says CREATE")
    triage.add_argument("--evidence-source", default="", metavar="SOURCE", help="as in a candidate's block")
    triage.add_argument("--evidence-origin", default="", metavar="ORIGIN", help="as in a candidate's block")
    options.judging(triage)


def run(args: Namespace, context: Context) -> Reply:
    if args.triage or args.judge or args.embeddings:
        return run_after_triage(args, context)
    return view.reply(allocate(context.project, " ".join(args.slug), **wanted(args, context)))


def run_after_triage(args: Namespace, context: Context) -> Reply:
    from floodmark.render.triage import filed  # a plain allocate does not pay for these imports
    from floodmark.triage.filing import allocate_if_new

    filing = allocate_if_new(
        context.project,
        " ".join(args.slug),
        judge=args.judge,
        judge_timeout=args.judge_timeout,
        embeddings=args.embeddings,
        evidence_source=args.evidence_source,
        evidence_origin=args.evidence_origin,
        **wanted(args, context),
    )
    return filed(filing)


def wanted(args: Namespace, context: Context) -> dict[str, Any]:
    """The keywords of `allocate`."""
    return {
        "title": args.title,
        "body": context.read(args.body_file) if args.body_file else "",
        "source": args.source,
        "category": args.category,
        "tags": args.tag,
        "reserve": args.reserve,
        "remote": args.remote,
        "offline": args.offline,
        "accept_jump": args.accept_jump,
        "dry_run": args.dry_run,
    }

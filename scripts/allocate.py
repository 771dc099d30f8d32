"""examples:
  floodmark allocate token-report
  floodmark allocate token-report --title "Report token use" --body-file body.md --tag cost
  floodmark allocate redesign --reserve      prints an id; later, `floodmark allocate ID` makes its record
  floodmark allocate login --number 1234     the number of an issue or a pull request
  floodmark allocate postgres --supersedes 7 updates both records, with links both ways

It leaves the reports as they are, to stay quick: `status` refreshes them.
exit codes: 0 done, 1 refused with no number spent, 2 a source could not be surveyed
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.arguments import claim_options, judge_options
from floodmark.cli.dispatch import Context
from floodmark.commands.allocate import allocate, release
from floodmark.output import Reply
from floodmark.output.numbers import allocated, released
from floodmark.support.errors import UsageError


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("slug", nargs="*", help="a slug, words to make one from, or a reserved id to fill")
    parser.add_argument("--title", default="", help="default: the words typed")
    parser.add_argument("--body-file", metavar="FILE", help="the sections, or - for stdin; with --title it is proposed")
    parser.add_argument("--status", default="", help="default: the status that the series' records open with")
    parser.add_argument("--source", default="", help="manual (default), auto-detected, or your own word")
    parser.add_argument("--category", default="", help="improvement (default), routine, capability, constraint or bug")
    parser.add_argument("--tag", dest="tags", metavar="TAG", action="append", default=[], help="may be repeated")
    parser.add_argument("--reserve", action="store_true", help="claim the id, but make no file yet")
    parser.add_argument("--release", metavar="ID", help="give up a reservation; its number stays spent")
    parser.add_argument("--number", type=int, metavar="N", help="take this number, not the next")
    parser.add_argument("--below-mark", action="store_true", help="let --number be a lower one that was never used")
    parser.add_argument(
        "--supersedes", action="append", metavar="ID", help="a record that it replaces; may be repeated"
    )
    claim_options(parser)
    parser.add_argument("--dry-run", action="store_true", help="print the id, but claim and write nothing")
    triage = parser.add_argument_group("triage options")
    triage.add_argument("--triage", action="store_true", help="run triage first, and go on only if it says CREATE")
    triage.add_argument("--evidence-source", default="", metavar="SOURCE", help="as in a candidate's block")
    triage.add_argument("--evidence-origin", default="", metavar="ORIGIN", help="as in a candidate's block")
    judge_options(triage)


def run(args: Namespace, context: Context) -> Reply:
    if args.release is not None:
        context.takes_only("--release", "release", "dry_run", "offline")
        return released(context.call(release, args.release), dry_run=args.dry_run)
    words = " ".join(args.slug)
    body = context.read(args.body_file) if args.body_file else ""
    if not (args.triage or args.judge or args.embeddings):
        if args.given.keys() & {"evidence_source", "evidence_origin", "judge_timeout"}:
            raise UsageError("--evidence-source, --evidence-origin and --judge-timeout go only with --triage")
        return make(args, context, words, body)
    from floodmark.output.decisions import filed  # a plain allocate does not pay for these imports
    from floodmark.proposals.triage import triage
    from floodmark.proposals.triage.candidates import candidate_for

    candidate = candidate_for(args.title or words, body, args.source, args.evidence_source, args.evidence_origin)
    (outcome,) = context.call(triage, [candidate], caller="allocate")
    return filed(outcome, make(args, context, words, body) if outcome.verdict == "CREATE" else None)


def make(args: Namespace, context: Context, words: str, body: str) -> Reply:
    along_with = None
    if args.supersedes:
        from floodmark.commands.act import superseding

        along_with = superseding(context.project, args.supersedes)
    return allocated(context.call(allocate, words, body=body, along_with=along_with))

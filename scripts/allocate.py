"""examples:
  floodmark allocate token-report
  floodmark allocate token-report --title "Report token use" --body-file body.md --tag cost

exit codes: 0 done, 1 refused with no number spent, 2 a source could not be surveyed
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli import console, options
from floodmark.numbering.allocation import allocate
from floodmark.project import Project


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("slug", nargs="*", help="a slug, or words to make one from")
    parser.add_argument("--title", default="", help="default: the words typed")
    parser.add_argument("--body-file", metavar="FILE", help="the sections, or - for stdin; with --title it is proposed")
    parser.add_argument("--source", default="", help="manual (default), auto-detected, or your own word")
    parser.add_argument("--category", default="", help="improvement (default), routine, capability, constraint or bug")
    parser.add_argument("--tag", action="append", default=[], help="may be repeated")
    parser.add_argument("--reserve", action="store_true", help="claim the id, but make no file yet")
    options.claiming(parser)
    parser.add_argument("--triage", action="store_true", help="run triage first, and go on only if it says CREATE")
    parser.add_argument("--evidence-source", default="", metavar="SOURCE", help="triage: as in a candidate's block")
    parser.add_argument("--evidence-origin", default="", metavar="ORIGIN", help="triage: as in a candidate's block")
    options.judging(parser)
    parser.add_argument("--dry-run", action="store_true", help="print the id, but claim and write nothing")


def run(args: Namespace) -> int:
    project, words = console.project(args), " ".join(args.slug)
    body = console.read_input(args.body_file) if args.body_file else ""
    if (args.triage or args.judge or args.embeddings) and (code := triaged(project, args, args.title or words, body)):
        return code
    made = allocate(
        project,
        words,
        title=args.title,
        body=body,
        source=args.source,
        category=args.category,
        tags=args.tag,
        reserve=args.reserve,
        remote=args.remote,
        offline=args.offline,
        accept_jump=args.accept_jump,
        dry_run=args.dry_run,
    )
    console.result(args, made.id, made._asdict())
    return 0


def triaged(project: Project, args: Namespace, title: str, body: str) -> int:
    from floodmark.render.triage import as_text  # a plain allocate does not pay for these imports
    from floodmark.triage import run

    candidate = run.candidate_of(title, body, args.source, args.evidence_source, args.evidence_origin)
    chosen = run.Options(args.judge, args.judge_timeout, args.embeddings, "allocate", args.tag, args.dry_run)
    (outcome,) = run.triage(project, [candidate], chosen)
    console.say(as_text([outcome]))
    return {"CREATE": 0, "ERROR": 2}.get(outcome.verdict, 1)

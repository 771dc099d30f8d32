"""example:
  printf 'Title: Backups skip the uploads folder\\nEvidence: Two restores came back without it.\\n' | floodmark triage

A candidate may also give `Evidence Source:` and `Evidence Origin:`. Blank lines separate candidates.
exit codes: 0 whatever the verdicts, 2 bad input or a judge that failed
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli import console, options
from floodmark.render import triage as view
from floodmark.triage import candidates
from floodmark.triage.run import Options, triage


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="default: standard input")
    options.judging(parser)
    parser.add_argument("--caller", default="floodmark", help="who is asking, for the ledger")
    parser.add_argument("--tag", action="append", default=[], help="for the ledger; may be repeated")
    parser.add_argument("--dry-run", action="store_true", help="log nothing")


def run(args: Namespace) -> int:
    chosen = Options(args.judge, args.judge_timeout, args.embeddings, args.caller, args.tag, args.dry_run)
    outcomes = triage(console.project(args), candidates.parse(console.read_input(args.file)), chosen)
    console.result(args, view.as_text(outcomes), view.as_json(outcomes))
    failed = [outcome for outcome in outcomes if outcome.verdict == "ERROR"]
    for outcome in failed:
        console.error(f"no verdict on '{outcome.candidate.title}': {outcome.reason}")
    return 2 if failed else 0

"""example:
  printf 'Title: Backups skip the uploads folder\\nEvidence: Two restores came back without it.\\n' | floodmark triage

A candidate may also give `Evidence Source:` and `Evidence Origin:`. Blank lines separate candidates.
Only the same title or a near copy is a DUPLICATE. Read the `similar:` records before you file.
exit codes: 0 whatever the verdicts, 2 bad input or a judge that failed
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.arguments import judge_options
from floodmark.cli.dispatch import Context
from floodmark.output import Reply
from floodmark.output.decisions import triaged
from floodmark.proposals.triage import candidates, triage


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="default: standard input")
    judge_options(parser)
    parser.add_argument("--caller", default="floodmark", help="who is asking, for the ledger")
    parser.add_argument(
        "--tag", dest="tags", metavar="TAG", action="append", default=[], help="for the ledger; may be repeated"
    )
    parser.add_argument("--dry-run", action="store_true", help="log nothing")


def run(args: Namespace, context: Context) -> Reply:
    return triaged(context.call(triage, candidates.parse_candidates(context.read(args.file))))

"""examples:
  floodmark doctor
  floodmark doctor --fix
  floodmark doctor --all-refs --format json
  floodmark doctor --ci

exit codes: 0 clean, 1 findings, 2 no series, wrong usage, a missing base, or --ci could not compare
"""

from argparse import ArgumentParser, Namespace
from functools import partial

from floodmark.checks.run import doctor
from floodmark.cli.arguments import base_option, fork_options
from floodmark.cli.dispatch import Context
from floodmark.commands.doctor import check_up
from floodmark.numbering.survey import RemoteOptions
from floodmark.output import Reply
from floodmark.output.verdict import doctor_reply

FORMATS = ("text", "json", "github", "gitlab")


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    base_option(parser)
    parser.add_argument("--all-refs", action="store_true", help="also compare the other refs with each other")
    parser.add_argument("--new-only", action="store_true", help="leave out the faults that the base has already")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--staged", action="store_true", help="judge the index instead of the files on disk")
    where.add_argument("--ci", action="store_true", help="find the base, fetch what is missing, and annotate the job")
    parser.add_argument("--citations", action="store_true", help="also find citations of numbers with no record")
    parser.add_argument("--fix", action="store_true", help="make the repairs that have one right answer")
    parser.add_argument("--diff", action="store_true", help="show what --fix would change, and write nothing")
    parser.add_argument("--accept-existing", metavar="REASON", help="write today's errors to the config as accepted")
    fork_options(parser)
    parser.add_argument("--drift", action="store_true", help="also warn of records that name paths which have gone")
    parser.add_argument("--offline", action="store_true", help="fetch nothing, whatever the config or --ci would")


def run(args: Namespace, context: Context) -> Reply:
    remotes = RemoteOptions(offline=args.offline, fetch=args.fetch, pull_requests=args.pull_requests, is_ci=args.ci)
    checkup = context.call(check_up, partial(context.call, doctor, remotes=remotes))
    answer = doctor_reply(checkup, args.format)
    if args.diff or (args.format in ("text", "json") and not args.ci):
        return answer
    from floodmark.output.ci import for_the_host  # a plain doctor does not pay for this import

    return for_the_host(answer, checkup, args.format, context.project)

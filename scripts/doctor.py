"""examples:
  floodmark doctor
  floodmark doctor --all-refs --format json
  floodmark doctor --ci

exit codes: 0 clean, 1 findings, 2 no series, wrong usage, a missing base, or --ci could not compare
"""

from argparse import ArgumentParser, Namespace

from floodmark.checks.run import doctor
from floodmark.cli import options
from floodmark.cli.context import Context
from floodmark.numbering.remotes.options import RemoteOptions
from floodmark.project import Project
from floodmark.render import verdict as view
from floodmark.render.reply import Reply

FORMATS = ("text", "json", "github", "gitlab")


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    options.base(parser)
    parser.add_argument("--all-refs", action="store_true", help="also compare the other refs with each other")
    parser.add_argument("--new-only", action="store_true", help="leave out the faults that the base has already")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--staged", action="store_true", help="judge the index instead of the files on disk")
    where.add_argument("--ci", action="store_true", help="find the base, fetch what is missing, and annotate the job")
    options.forks(parser)
    parser.add_argument("--offline", action="store_true", help="fetch nothing, whatever the config or --ci would")


def run(args: Namespace, context: Context) -> Reply:
    project = context.project
    remotes = RemoteOptions(offline=args.offline, fetch=args.fetch, pull_requests=args.pull_requests)
    if args.ci:
        return _in_ci(args, project, remotes)
    verdict = doctor(
        project,
        base=args.base,
        strict=args.strict,
        all_refs=args.all_refs,
        new_only=args.new_only,
        staged=args.staged,
        remotes=remotes,
    )
    return view.reply(verdict, args.format, project.git_prefix)


def _in_ci(args: Namespace, project: Project, remotes: RemoteOptions) -> Reply:
    from floodmark.checks import ci
    from floodmark.render import ci as job_view

    outcome = ci.doctor(
        project, base=args.base, strict=args.strict, all_refs=args.all_refs, new_only=args.new_only, remotes=remotes
    )
    ci.publish(project, outcome.job, job_view.job_summary(outcome))
    return job_view.reply(outcome, args.format, project.git_prefix)

"""examples:
  floodmark doctor
  floodmark doctor --fix
  floodmark doctor --all-refs --format json
  floodmark doctor --ci

exit codes: 0 clean, 1 findings, 2 no series, wrong usage, a missing base, or --ci could not compare
"""

from argparse import ArgumentParser, Namespace

from floodmark.checks.run import Verdict, doctor
from floodmark.cli import options
from floodmark.cli.context import Context
from floodmark.errors import UsageError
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
    parser.add_argument("--citations", action="store_true", help="also find citations of numbers with no record")
    parser.add_argument("--fix", action="store_true", help="make the repairs that have one right answer")
    parser.add_argument("--diff", action="store_true", help="show what --fix would change, and write nothing")
    parser.add_argument("--accept-existing", metavar="REASON", help="write today's errors to the config as accepted")
    options.forks(parser)
    parser.add_argument("--offline", action="store_true", help="fetch nothing, whatever the config or --ci would")


def run(args: Namespace, context: Context) -> Reply:
    project = context.project
    remotes = RemoteOptions(offline=args.offline, fetch=args.fetch, pull_requests=args.pull_requests)
    repairs = args.fix or args.diff or args.accept_existing is not None
    if repairs and (args.staged or args.ci):
        raise UsageError("--fix, --diff and --accept-existing work on the files on disk, not with --staged or --ci")
    if args.ci:
        reply = _in_ci(args, project, remotes)
    elif repairs:
        return _with_repairs(args, project, remotes)
    else:
        reply = view.reply(_verdict(args, project, remotes), args.format, project.git_prefix)
    reply.refresh = False
    return reply


def _verdict(args: Namespace, project: Project, remotes: RemoteOptions) -> Verdict:
    return doctor(
        project,
        base=args.base,
        strict=args.strict,
        all_refs=args.all_refs,
        new_only=args.new_only,
        staged=args.staged,
        citations=args.citations,
        remotes=remotes,
    )


def _with_repairs(args: Namespace, project: Project, remotes: RemoteOptions) -> Reply:
    """The verdict is on what is left."""
    from floodmark.render import repairs
    from floodmark.repair.accepting import accept_existing
    from floodmark.repair.fixing import fix

    if args.diff and args.accept_existing is not None:
        raise UsageError("--diff writes nothing, so it does not go with --accept-existing")
    verdict, fixes, accepted = _verdict(args, project, remotes), None, None
    if args.diff:
        return repairs.preview(fix(project, verdict, dry_run=True))
    if args.fix:
        fixes = fix(project, verdict)
        verdict = _verdict(args, project, remotes)
    if args.accept_existing is not None:
        accepted = accept_existing(project, verdict, args.accept_existing, strict=args.strict)
        verdict = _verdict(args, project, remotes)
    return repairs.added_to(view.reply(verdict, args.format, project.git_prefix), fixes, accepted)


def _in_ci(args: Namespace, project: Project, remotes: RemoteOptions) -> Reply:
    from floodmark.checks import ci
    from floodmark.render import ci as job_view

    outcome = ci.doctor(
        project,
        base=args.base,
        strict=args.strict,
        all_refs=args.all_refs,
        new_only=args.new_only,
        remotes=remotes,
        citations=args.citations,
    )
    ci.publish(project, outcome.job, job_view.job_summary(outcome))
    return job_view.reply(outcome, args.format, project.git_prefix)

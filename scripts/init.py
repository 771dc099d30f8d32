"""examples:
  floodmark init --all                      the config, hooks, a workflow and a merge driver, as they fit
  floodmark init                            write floodmark.toml, and noxfile.py if there is none
  floodmark init --dir docs/designs         add that series to the config
  floodmark init --git-hook --agent codex   install both kinds of hook
  floodmark init --uninstall                remove every hook and note again

exit codes: 0 done, 1 something is left for you to do by hand
"""

from argparse import ArgumentParser, Namespace
from contextlib import suppress

from floodmark.checks.run import doctor
from floodmark.cli.arguments import dry_run_option
from floodmark.cli.dispatch import Context
from floodmark.commands import open_project
from floodmark.hooks import install
from floodmark.hooks.agents import AGENTS
from floodmark.output import Reply
from floodmark.output.changes import installed
from floodmark.output.verdict import with_old_faults
from floodmark.records.series import NoSeriesError


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--all", dest="everything", action="store_true", help="all that fits this project")
    parser.add_argument("--git-hook", action="store_true", help="install the pre-commit and pre-merge-commit hooks")
    parser.add_argument(
        "--agent",
        dest="agents",
        action="append",
        choices=AGENTS,
        default=[],
        help="add that agent's hooks, and a note in its instructions; may be repeated",
    )
    parser.add_argument("--claude", dest="agents", action="append_const", const="claude", help="--agent claude")
    parser.add_argument(
        "--also", action="append", default=[], metavar="DIR", help="with --dir: a folder that shares its numbers"
    )
    parser.add_argument("--no-noxfile", dest="with_noxfile", action="store_false", help="write the config alone")
    parser.add_argument("--uninstall", action="store_true", help="remove the hooks and notes named, or else all")
    dry_run_option(parser)


def run(args: Namespace, context: Context) -> Reply:
    reply = installed(context.call(install.uninstall if args.uninstall else install.init), dry_run=args.dry_run)
    if args.everything and not args.uninstall:
        with suppress(NoSeriesError):  # nothing is wrong with no records
            verdict = doctor(open_project(context.project.root, notify=context.note), require_base=False)
            return with_old_faults(reply, verdict)
    return reply

"""examples:
  floodmark init                            write floodmark.toml, and noxfile.py if there is none
  floodmark init --dir docs/designs         add that series to the config
  floodmark init --git-hook --agent codex   install both kinds of hook
  floodmark init --uninstall                remove every hook and note again

exit codes: 0 done, 1 something is left for you to do by hand
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.dispatch import Context
from floodmark.hooks import install
from floodmark.hooks.agents import AGENTS
from floodmark.output import Reply
from floodmark.output.changes import installed


def declare(parser: ArgumentParser) -> None:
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


def run(args: Namespace, context: Context) -> Reply:
    return installed(context.call(install.uninstall if args.uninstall else install.init))

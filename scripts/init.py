"""examples:
  floodmark init                       write floodmark.toml, and noxfile.py if there is none
  floodmark init --git-hook --claude   install both kinds of hook

exit codes: 0 done, 1 someone else's hook is in the way
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli.context import Context
from floodmark.hooks.install import init
from floodmark.render import wiring as view
from floodmark.render.reply import Reply


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--git-hook", action="store_true", help="install the pre-commit and pre-merge-commit hooks")
    parser.add_argument("--claude", action="store_true", help="add the Claude Code hooks, and a note in CLAUDE.md")


def run(args: Namespace, context: Context) -> Reply:
    return view.reply(init(context.project, git_hook=args.git_hook, claude=args.claude))

"""examples:
  floodmark init                       write floodmark.toml, and noxfile.py if there is none
  floodmark init --git-hook --claude   install both kinds of hook

exit codes: 0 done, 1 someone else's hook is in the way
"""

from argparse import ArgumentParser, Namespace

from floodmark.cli import console
from floodmark.hooks.install import init


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--git-hook", action="store_true", help="install the pre-commit and pre-merge-commit hooks")
    parser.add_argument("--claude", action="store_true", help="add the Claude Code hooks, and a note in CLAUDE.md")


def run(args: Namespace) -> int:
    steps = init(console.project(args), git_hook=args.git_hook, claude=args.claude)
    lines = [f"{step.outcome}: {step.path}" + (f": {step.advice}" if step.advice else "") for step in steps]
    console.result(args, "\n".join(lines), {"steps": [step._asdict() for step in steps]})
    return 1 if any(step.outcome == "refused" for step in steps) else 0

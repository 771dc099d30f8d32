"""From the words typed to a verb's script and its arguments, with the options that several verbs share."""

from __future__ import annotations

import argparse
import os
import re
from importlib import import_module

from floodmark import __version__
from floodmark.cli.verbs import EXTRAS, GROUPS, GUESSES, REFRESHING, TABLE
from floodmark.support.errors import FloodmarkError, UsageError
from floodmark.support.words import to_run

TYPE_CHECKING = False  # importing typing would slow the write hook
if TYPE_CHECKING:
    from argparse import ArgumentParser, _ArgumentGroup
    from types import ModuleType
    from typing import NoReturn


def _common_options(parser: ArgumentParser, formats: tuple[str, ...], *, refreshes: bool) -> None:
    group = parser.add_argument_group("common options")
    group.add_argument("--root", metavar="DIR", help="the project's folder (default: found from here)")
    group.add_argument("--dir", metavar="PATH", help="work on this one folder, inferring its scheme")
    group.add_argument("--series", metavar="NAME", help="work on this one series")
    group.add_argument("--format", action="store", choices=formats, default="text")
    if refreshes:
        group.add_argument(
            "--no-artifacts", "--no-artifact", dest="artifacts", action="store_false", help="do not refresh reports/"
        )


def base_option(parser: ArgumentParser) -> None:
    parser.add_argument("--base", metavar="REF", help="the branch that this one will be merged into")


def remote_options(parser: ArgumentParser) -> None:
    parser.add_argument("--remote", metavar="NAME", help="share claims through this git remote")
    parser.add_argument("--offline", action="store_true", help="do without the remote, with a warning")
    fork_options(parser)


def fork_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--fetch",
        metavar="REMOTE",
        action="append",
        default=[],
        help="also survey this remote's branches and claims, pushing nothing; may be repeated",
    )
    parser.add_argument("--pull-requests", action="store_true", help="also survey the remotes' pull or merge requests")


def claim_options(parser: ArgumentParser) -> None:
    remote_options(parser)
    parser.add_argument("--accept-jump", action="store_true", help="go on from an outlier")


def dry_run_option(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show what would change, and write nothing")


def judge_options(parser: ArgumentParser | _ArgumentGroup) -> None:
    parser.add_argument("--judge", default="", metavar="COMMAND", help="let this command judge each candidate")
    parser.add_argument("--judge-timeout", type=int, default=60, metavar="SECONDS", help="for the judge (default: 60)")
    parser.add_argument("--embeddings", action="store_true", help="compare meanings too (an optional extra)")


class HelpWanted(Exception):  # noqa: N818
    """The words ask for this text, and for no verb to run."""


class _StoreOnce(argparse.Action):
    """argparse's own action would keep the last value, and drop the others."""

    def __call__(
        self, parser: argparse.ArgumentParser, args: argparse.Namespace, value: object, flag: str | None = None
    ) -> None:
        if flag and getattr(args, self.dest) not in (self.default, value):
            parser.error(f"{flag} is given twice, and takes only one value")
        setattr(args, self.dest, value)


class _Parser(argparse.ArgumentParser):
    def print_help(self, file: object = None) -> NoReturn:
        raise HelpWanted(self.format_help().rstrip())

    def error(self, message: str) -> NoReturn:
        raise UsageError(message, f"see the options with: {self.prog} --help")


def parse(words: list[str]) -> argparse.Namespace:
    """The arguments of the verb that the words begin with."""
    verb = words[0]
    if verb in ("-h", "--help"):
        raise HelpWanted(overview())
    if verb == "--version":
        raise HelpWanted(f"floodmark {__version__}")
    if verb.startswith("-"):
        raise UsageError(f"unknown verb '{verb}'", "options go after the verb")
    if verb not in TABLE:
        from floodmark.config import suggestion

        meant = (f"you may mean: {to_run(ours)}" for theirs, ours in GUESSES.items() if verb in theirs.split())
        raise UsageError(f"unknown verb '{verb}'", next(meant, "") or suggestion(verb, TABLE))
    parser = parser_of(verb)
    args, left_over = parser.parse_known_args(words[1:])
    if left_over:  # perhaps words on both sides of an option. Only then is the slower way needed
        args = parser.parse_intermixed_args(words[1:])
    args.given = {}
    for action in parser._actions:
        if getattr(args, action.dest, action.default) not in (action.default, [], None):
            args.given[action.dest] = next(iter(action.option_strings), action.metavar or action.dest)
    return args


def module_name(verb: str) -> str:
    return f"floodmark.scripts.{verb.replace('-', '_')}"


def script_of(verb: str) -> ModuleType:
    return import_module(module_name(verb))


def parser_of(verb: str) -> argparse.ArgumentParser:
    script = script_of(verb)
    start = to_run(f"{verb} _").removesuffix(" _")  # what comes before its arguments
    parser = _Parser(
        prog=start,
        description=TABLE[verb],
        epilog=str(script.__doc__).replace(f"floodmark {verb}", start),
        formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, width=100, max_help_position=30),
        allow_abbrev=False,
    )
    parser.register("action", None, _StoreOnce)
    _common_options(parser, getattr(script, "FORMATS", ("text", "json")), refreshes=verb in REFRESHING)
    script.declare(parser)
    return parser


def asks_for_json(words: list[str]) -> bool:
    """For words that could not be parsed. As in argparse, the last `--format` counts, and none after `--`."""
    options = "\0".join(["", *words, ""]).partition("\0--\0")[0]
    return re.findall(r"\0--format[=\0]([^\0]*)", options)[-1:] == ["json"]


def overview() -> str:
    lines = ["usage: floodmark VERB [options]", "", "Keeps records uniquely numbered across branches and clones."]
    for heading, verbs in GROUPS.items():
        lines += ["", f"{heading}:", *(f"  {verb:<12}{summary}" for verb, summary in verbs.items())]
    lines += ["", f"for proposals: {', '.join(EXTRAS)}"]
    lines += ["", "`floodmark VERB --help` shows a verb's options and an example."]
    return "\n".join(lines)


def complete() -> None:
    """Answer the shell, which has asked for completions through argcomplete. This ends the process."""
    import argcomplete

    top = argparse.ArgumentParser()
    typed = os.environ.get("COMP_LINE", "").split()
    verbs = top.add_subparsers()
    for name, summary in TABLE.items():
        parents = [parser_of(name)] if name in typed[1:2] else []
        for action in verbs.add_parser(name, help=summary, parents=parents, add_help=False)._actions:
            if action.metavar in ("ID", "PATH_OR_ID"):
                vars(action)["completer"] = _record_ids
    argcomplete.autocomplete(top)


def _record_ids(parsed_args: argparse.Namespace, **_: object) -> list[str]:
    from floodmark.commands import open_project
    from floodmark.records import store

    try:
        project = open_project(parsed_args.root, folder=parsed_args.dir, series=parsed_args.series)
        return [record.id for record in store.all_records(store.load_all(project))]
    except (FloodmarkError, OSError):
        return []

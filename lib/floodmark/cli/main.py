"""The `floodmark` command. This is the only place where errors become exit codes."""

import argparse
import gc
import os
import sys
from importlib import import_module

from floodmark import __version__
from floodmark.cli import console
from floodmark.cli.verbs import VERBS
from floodmark.errors import FloodmarkError, UsageError, describe

BUG, INTERRUPTED = 3, 130


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    gc.set_threshold(100_000)  # records are many small tuples with no cycles, so frequent collection finds nothing
    console.prepare()
    code = _guarded(words)
    if words[:1] != ["hook"] or code == 0:
        return 2 if code == console.BLOCK else code
    # To Claude Code, 2 means "block this write", so no mere failure may exit with it.
    return 2 if code == console.BLOCK else 0 if "session-start" in words else 1


def _guarded(words: list[str]) -> int:
    try:
        try:
            code = _run(words)
        except SystemExit as stop:  # argparse has printed its help or its complaint
            code = int(stop.code or 0)
        sys.stdout.flush()
    except FloodmarkError as error:
        console.error(error.message, error.hint)
        return error.exit_code
    except OSError as error:
        _abandon_stdout()
        closed = isinstance(error, BrokenPipeError)
        console.error("the output was closed before all of it was written" if closed else describe(error))
        return 2
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:
        import traceback

        console.error(f"this is a bug in floodmark {__version__}; please report it, with what follows")
        traceback.print_exc()
        return BUG
    return code


def _run(words: list[str]) -> int:
    if not words or words[0] in ("-h", "--help"):
        (console.out if words else console.say)(_overview())
        return 0 if words else 2
    verb = words[0]
    if verb == "--version":
        console.out(f"floodmark {__version__}")
        return 0
    if verb not in VERBS:
        from floodmark.config import suggestion

        raise UsageError(
            f"unknown verb '{verb}'", "options go after the verb" if verb[:1] == "-" else suggestion(verb, VERBS)
        )
    script = import_module(f"floodmark.scripts.{verb.replace('-', '_')}")
    parser = argparse.ArgumentParser(
        prog=f"floodmark {verb}",
        description=VERBS[verb],
        epilog=script.__doc__,
        formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, width=100, max_help_position=30),
        allow_abbrev=False,
    )
    script.declare(parser)
    common = parser.add_argument_group("common options")
    common.add_argument("--root", metavar="DIR", help="the project's folder (default: found from here)")
    common.add_argument("--dir", metavar="PATH", help="work on this one folder, inferring its scheme")
    common.add_argument("--series", metavar="NAME", help="work on this one series")
    common.add_argument("--format", choices=getattr(script, "FORMATS", ("text", "json")), default="text")
    return int(script.run(parser.parse_intermixed_args(words[1:])))


def _overview() -> str:
    verbs = "\n".join(f"  {verb:<12}{summary}" for verb, summary in VERBS.items())
    return (
        f"usage: floodmark VERB [options]\n\n{verbs}\n\n`floodmark VERB --help` shows a verb's options and an example."
    )


def _abandon_stdout() -> None:
    """If stdout is what failed, stop Python from failing on it again at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

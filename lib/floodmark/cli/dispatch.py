"""One run of a verb, for every door but the Python API.

This is the only place where errors become exit codes, a result becomes JSON, and the reports are refreshed.
"""

from __future__ import annotations

import sys

from floodmark import __version__
from floodmark.cli import parsing
from floodmark.cli.context import Context
from floodmark.cli.verbs import TABLE
from floodmark.errors import FloodmarkError, describe
from floodmark.render import lines, refusal
from floodmark.render.reply import Reply

TYPE_CHECKING = False  # importing typing would slow the write hook
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Callable
    from typing import BinaryIO

BUG = 3
_SCHEMA = 1


def answer(words: list[str], stdin: BinaryIO, note: Callable[[str], None]) -> Reply:
    """Run `VERB ARGS...`. It prints nothing, and every failure comes back as a reply.

    `note` hears of what is not a result, as it happens. The door shows the reply's lines through `lines.shown`, and
    then calls its `on_shown`.
    """
    try:
        reply = _run(words, stdin, note)
    except parsing.HelpWanted as wanted:
        return Reply(lines.split(wanted.text))
    except Exception as error:
        reply = failure(words, error)
    if reply.data is not None and parsing.asks_for_json(words):
        reply.data = {"schema": _SCHEMA, **reply.data}
        reply.lines = [lines.of_json(reply.data)]
    return reply


def failure(words: list[str], error: Exception) -> Reply:
    if isinstance(error, FloodmarkError):
        reply = refusal.as_reply(error.message, error.hint, error.exit_code)
    elif isinstance(error, BrokenPipeError):
        reply = refusal.as_reply("the output was closed before all of it was written", "", 2)
    elif isinstance(error, OSError):
        reply = refusal.as_reply(describe(error), "", 2)
    else:
        reply = _bug(error)
    reply.code = failure_code(words, reply.code)
    return reply


def failure_code(words: list[str], usual: int) -> int:
    """A script whose caller reads exit codes in its own way says which one a failure has."""
    script = sys.modules.get(parsing.module_name(words[0])) if words else None
    if script and hasattr(script, "failure_code"):
        return int(script.failure_code(words))
    return usual


def _run(words: list[str], stdin: BinaryIO, note: Callable[[str], None]) -> Reply:
    if not words:
        return Reply(code=2, remarks=lines.split(parsing.overview()))
    args = parsing.parse(words)
    context = Context(args, stdin, note)
    reply: Reply = parsing.script_of(words[0]).run(args, context)
    if _should_refresh(words[0], args, reply):
        from floodmark import reporting

        reporting.refresh(context.project)
    return reply


def _should_refresh(verb: str, args: Namespace, reply: Reply) -> bool:
    is_preview = getattr(args, "dry_run", False)
    return TABLE[verb].refreshes and args.artifacts and reply.refresh and not is_preview


def _bug(error: Exception) -> Reply:
    import traceback

    trace = "".join(traceback.format_exception(error)).rstrip()
    message = f"this is a bug in floodmark {__version__}; please report it, with what follows"
    remarks = [*refusal.as_text(message), *lines.split(trace)]
    return Reply([], refusal.as_json(message, trace), code=BUG, remarks=remarks)

"""The `floodmark` command: the door that prints."""

import atexit
import gc
import sys

from floodmark.cli import console, dispatch

INTERRUPTED = 130


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    gc.set_threshold(100_000)  # records are many small tuples with no cycles, so frequent collection finds nothing
    atexit.register(gc.freeze)  # nor need Python collect every module on its way out
    console.prepare()
    try:
        reply = dispatch.answer(words, sys.stdin.buffer, console.note)
        console.show(reply)
        reply.on_shown()
    except KeyboardInterrupt:
        return dispatch.failure_code(words, INTERRUPTED)
    except Exception as error:
        reply = dispatch.failure(words, error)
        console.last_words(reply.remarks)
    return reply.code

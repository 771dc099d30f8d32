"""Runs floodmark with a fault at its Nth step: `python faults.py kill|edit N VERB ARGS...`.

A step is any moment at which the process is about to change a file or the index, as Python's audit hooks see it.
"""

import os
import signal
import sys
import threading

from floodmark.cli import main

fault, target = sys.argv[1], sys.argv[2]
steps = 0
readers = set()


def changes_something(event, args):
    if event == "open":
        return bool(args[2] & (os.O_WRONLY | os.O_RDWR))
    if event == "subprocess.Popen":
        return "update-index" in args[1]
    return event in ("os.rename", "os.remove", "os.link")


def kill_at_step(event, args):
    global steps  # noqa: PLW0603
    if changes_something(event, args):
        steps += 1
        if steps == int(target):
            os.kill(os.getpid(), signal.SIGKILL)


def edit_after_reading(event, args):
    """Append to the target once the verb has read it and begun to write its replacement."""
    global steps  # noqa: PLW0603
    if event == "open" and str(args[0]) == target:
        readers.add(threading.get_ident())
    is_replacing = event == "os.chmod" and os.path.dirname(str(args[0])) == os.path.dirname(target)
    if is_replacing and not steps and threading.get_ident() in readers:  # migrate writes several files at once
        steps = 1
        with open(target, "a") as stream:
            stream.write("Someone else's line.\n")


sys.dont_write_bytecode = True
sys.addaudithook(kill_at_step if fault == "kill" else edit_after_reading)
sys.exit(main(sys.argv[3:]))

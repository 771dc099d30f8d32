"""Values for PATH: a machine that has the floodmark command, and one that lacks it."""

import os
import shlex
import shutil
import sys

from helpers import LIB


def path_without_floodmark():
    return os.pathsep.join(folder for folder in os.get_exec_path() if not shutil.which("floodmark", path=folder))


def path_with_floodmark(tmp_path):
    command = tmp_path / "bin" / "floodmark"
    command.parent.mkdir(exist_ok=True)
    python = f"PYTHONPATH={shlex.quote(str(LIB))} exec {shlex.quote(sys.executable)}"
    command.write_text(f'#!/bin/sh\n{python} -m floodmark "$@"\n')
    command.chmod(0o755)
    return os.pathsep.join([str(command.parent), path_without_floodmark()])

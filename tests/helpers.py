"""Real repositories, and two ways to run floodmark in them: in this process, and as a new one."""

import contextlib
import io
import itertools
import json
import os
import random
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from floodmark import cli
from floodmark.cli.dispatch import BUG

CHECKOUT = Path(__file__).resolve().parent.parent
LIB = CHECKOUT / "lib"
CORPORA = Path(os.environ.get("FLOODMARK_CORPORA", CHECKOUT.parent / "shared" / "corpora"))
COMMAND = [sys.executable, "-m", "floodmark"]
FAULTY = [sys.executable, str(CHECKOUT / "tests" / "faults.py")]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, modes or special files")


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def prose(seed, words=80):
    chance = random.Random(seed)
    return " ".join(f"word{chance.randrange(5000)}" for _ in range(words))


def proposal(stem, body="", **fields):
    fields = {"id": stem, "title": "A title", "status": "proposed", "responded": "false", **fields}
    lines = "".join(f"{key}: {value}\n" for key, value in fields.items() if value is not None)
    return f"---\n{lines}---\n# Proposal: {stem} — A title\n\n{body}"


class Repo:
    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def init(cls, path, *options):
        path.mkdir(parents=True)
        made = cls(path)
        made.git("init", "-q", *options)
        return made

    @classmethod
    def corpus(cls, name, into, *, pulls=False):
        bundle = CORPORA / f"{name}.bundle"
        if not bundle.exists():
            pytest.skip(f"{bundle.name} is not in {CORPORA}; the corpora are not part of this repository")
        branch = "develop" if name == "madr" else "main"
        made = cls(bundle).clone(into / name, "-b", branch)
        made.git("remote", "set-head", "origin", branch)
        if pulls:
            made.git("fetch", "-q", "origin", "refs/pull/*:refs/pull/*")
        return made

    @staticmethod
    def adr(number, slug, text=""):
        return {f"docs/adr/{number:04}-{slug}.md": f"# {number}. {slug}\n\nStatus: Accepted\n\n## Context\n\n{text}\n"}

    def try_git(self, *args):
        done = subprocess.run(["git", *map(str, args)], cwd=self.path, capture_output=True, text=True)
        return Result(done.returncode, done.stdout, done.stderr)

    def git(self, *args):
        done = self.try_git(*args)
        assert done.code == 0, done
        return done.out.strip()

    def write(self, contents):
        for name, content in contents.items():
            path = self.path / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def commit(self, contents=None):
        self.write(contents or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", f"Change {os.urandom(4).hex()}")

    def branch(self, name, contents, start="main"):
        """Commit on a new branch, and come back."""
        self.git("checkout", "-q", "-b", name, start)
        self.commit(contents)
        self.git("checkout", "-q", "-")

    def worktree(self, name):
        self.git("worktree", "add", "-q", "-b", name, self.path.parent / name)
        return Repo(self.path.parent / name)

    def clone(self, path, *options):
        Repo(path.parent).git("clone", "-q", *options, self.path if self.path.is_file() else self.path.as_uri(), path)
        return Repo(path)

    def snapshot(self):
        found = (path for path in self.path.rglob("*") if path.is_file())
        named = {path.relative_to(self.path).as_posix(): path for path in found}
        return {name: path.read_bytes() for name, path in named.items() if name.split("/")[0] != ".git"}

    def run(self, *args, stdin=""):
        out, err, real_stdin = io.StringIO(), io.StringIO(), sys.stdin
        sys.stdin = io.TextIOWrapper(io.BytesIO(stdin.encode()))
        try:
            with contextlib.chdir(self.path), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
                code = cli.main([str(arg) for arg in args])
        finally:
            sys.stdin = real_stdin
        assert code != BUG, err.getvalue()
        return Result(code, out.getvalue(), err.getvalue())

    def ok(self, *args, stdin=""):
        done = self.run(*args, stdin=stdin)
        assert done.code == 0, done
        return done.out.strip()

    def json(self, *args, stdin=""):
        return self.run(*args, "--format", "json", stdin=stdin).json

    def findings(self, *args):
        return [(finding["rule"], finding["number"]) for finding in self.json("doctor", *args)["findings"]]

    def start(self, *args, command=COMMAND, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
        return subprocess.Popen([*command, *map(str, args)], cwd=self.path, encoding="utf-8", **(pipes | options))

    def spawn(self, *args, **options):
        return finish(self.start(*args, **options))


def finish(process):
    out, err = process.communicate(timeout=300)
    return Result(process.returncode, out, err)


def killed_at_each_step(original, *args, stride=1):
    """Copies of a repository, in each of which this command was killed `stride` steps later than in the last."""
    for step in itertools.count(random.Random(str(args)).randint(1, stride), stride):
        copy = Repo(shutil.copytree(original.path, original.path.with_name(f"killed-{step}"), symlinks=True))
        done = copy.spawn("kill", step, *args, command=FAULTY)
        if done.code != -signal.SIGKILL:
            assert done.code == 0, done
            assert step > 1, done
            return
        yield copy

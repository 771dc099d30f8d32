"""Some projects and a remote, before floodmark has touched them and as each release left them."""

import json
import os
import re
import shutil
import subprocess
import sys
import zlib
from functools import cache
from pathlib import Path

from helpers import Repo, prose

PINS = Path(__file__).with_name("pins")
NOW = "2026-01-31T10:20:30+00:00"
LATEST = "1a3f413"
# shop has no hermit and shares its claims; desk has a hermit; in halted, a renumber was killed;
# in moved, one was completed; kiosk has husky, every agent, an index and reports.
PROJECTS = {"26da1a8": ("shop", "desk", "halted"), LATEST: ("shop", "desk", "halted", "moved", "kiosk")}
AGENTS = ("claude", "codex", "gemini", "copilot")
CI_VARIABLES = ("GITHUB_", "GITLAB_", "CI_")
# One commit brings both records, so nothing tells which of the two the bare number means.
UNCLEAR = {**Repo.adr(1, "first", prose(1)), **Repo.adr(1, "rival", prose(11)), "C.md": "See ADR-0001.\n"}
# What kiosk's people wrote, in files that floodmark adds to.
OWN_FILES = {
    ".claude/settings.json": '{\n  "hooks": {}\n}\n',
    ".husky/pre-commit": "echo linted\n",
    "AGENTS.md": "# Agents\n\nBe brief.\n",
    "docs/adr/README.md": "# Decisions\n\nRead these first.\n",
}


@cache
def pinned(name):
    return json.loads((PINS / f"{name}.json").read_text(encoding="utf-8"))


def settings(world):
    dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), NOW)
    return {"FLOODMARK_NOW": NOW, "FLOODMARK_DATA_DIR": str(world / "data"), **dates}


def commit(project, contents):
    """Under `settings` it has the same id each time, which a journal relies on."""
    project.write(contents)
    project.git("add", *contents)
    project.git("commit", "-q", "--no-verify", "-m", "Add records")


def build(world, release):
    """What git alone makes."""
    Repo.init(world / "origin.git", "--bare", "--template=")
    shop, desk, halted, *others = (Repo.init(world / name, "--template=") for name in PROJECTS[release])

    records = Repo.adr(1, "first", prose(1)) | Repo.adr(2, "second", prose(2)) | Repo.adr(4, "fourth", prose(4))
    commit(shop, {**records, "README.md": "See ADR-0003, and [the second](docs/adr/0002-second.md).\n"})
    shop.git("checkout", "-q", "-b", "side")
    commit(shop, Repo.adr(5, "aside", prose(5)))
    shop.git("checkout", "-q", "main")
    shop.git("remote", "add", "origin", "../origin.git")
    shop.git("push", "-q", "origin", "main")

    commit(desk, {".gitignore": ".hermit/\n"})
    desk.write({".hermit/config.json": '{"timezone": "Asia/Kolkata", "routines": []}\n'})

    citing = dict.fromkeys(("A.md", "B.md"), "See [it](docs/adr/0001-first.md).\n")
    commit(halted, Repo.adr(1, "first", prose(1)) | citing)

    if others:
        moved, kiosk = others
        commit(moved, UNCLEAR | {"A.md": "See [it](docs/adr/0001-rival.md).\n"})
        commit(kiosk, records | OWN_FILES | {"rfcs/0001-ask.md": "# 1. ask\n"})
        kiosk.git("config", "core.hooksPath", ".husky/_")


class World:
    """A copy of what `build` made, with what the release stored. Copying is slow, so a folder comes when asked for."""

    def __init__(self, path, untouched, release):
        self.path, self.untouched, self.state = path, untouched, pinned(f"state-{release}")
        self._restore("data")
        for entry in list(path.glob("data/projects/*.json")):
            entry.rename(entry.with_name(_enrolment_name(json.loads(entry.read_bytes()))))

    def open(self, folder):
        if not (self.path / folder).exists():
            shutil.copytree(self.untouched / folder, self.path / folder)
            self._restore(folder)
        return Repo(self.path / folder)

    def _restore(self, folder):
        for name in self.state.get("removed", []):
            if name.startswith(f"{folder}/"):
                (self.path / name).unlink()
        for name, lines in self.state["files"].items():
            if name.startswith(f"{folder}/"):
                text = "".join(lines).replace("{world}", self.path.as_posix())
                text = text.replace("{python}", Path(sys.executable).as_posix())
                Repo(self.path).write({name.replace("{original}", original_name(self.path)): text})
                if "/.git/hooks/" in name:
                    (self.path / name).chmod(0o755)


def restore_claim_chain(world, release):
    state, origin = pinned(f"state-{release}"), Repo(world / "origin.git")
    _store_object(origin, "tree", "")
    for claim in state["claim_commits"]:
        tip = _store_object(origin, "commit", claim)
    origin.git("update-ref", state["claim_ref"], tip)


def _store_object(repo, kind, text):
    command = ["git", "hash-object", "-w", "-t", kind, "--stdin"]
    return (
        subprocess.run(command, cwd=repo.path, input=text.encode(), capture_output=True, check=True)
        .stdout.decode()
        .strip()
    )


def _enrolment_name(entry):
    """The release named this file after the project's path, which is another in each test."""
    key = os.fsencode(f"{entry['root']}\0{entry['dir']}")
    return f"{zlib.crc32(key):08x}{zlib.adler32(key):08x}.json"


def original_name(world):
    """The file in `originals/` is named after a whole path too."""
    key = str(world / "kiosk/.claude/settings.json")
    return f"{re.sub('[^A-Za-z0-9]+', '-', key).strip('-')[-60:]}-{zlib.crc32(os.fsencode(key)):08x}"

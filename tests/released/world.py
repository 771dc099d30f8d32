"""Three projects and a remote, before floodmark has touched them and as the release left them."""

import json
import os
import subprocess
import sys
import zlib
from pathlib import Path

from helpers import Repo, prose

PINS = Path(__file__).with_name("pins")
NOW = "2026-01-31T10:20:30+00:00"
# shop has no hermit and shares its claims; desk has a hermit; in halted, a renumber was killed.
PROJECTS = ("shop", "desk", "halted")


def pinned(name):
    return json.loads((PINS / f"{name}.json").read_text(encoding="utf-8"))


def settings(world):
    return {"FLOODMARK_NOW": NOW, "FLOODMARK_DATA_DIR": str(world / "data")}


def build(world):
    """What git alone makes."""
    Repo.init(world / "origin.git", "--bare", "--template=")
    shop, desk, halted = (Repo.init(world / name, "--template=") for name in PROJECTS)

    records = Repo.adr(1, "first", prose(1)) | Repo.adr(2, "second", prose(2)) | Repo.adr(4, "fourth", prose(4))
    shop.commit({**records, "README.md": "See ADR-0003, and [the second](docs/adr/0002-second.md).\n"})
    shop.branch("side", Repo.adr(5, "aside", prose(5)))
    shop.git("remote", "add", "origin", "../origin.git")
    shop.git("push", "-q", "origin", "main")

    desk.commit({".gitignore": ".hermit/\n"})
    desk.write({".hermit/config.json": '{"timezone": "Asia/Kolkata", "routines": []}\n'})

    citing = dict.fromkeys(("A.md", "B.md"), "See [it](docs/adr/0001-first.md).\n")
    halted.commit(Repo.adr(1, "first", prose(1)) | citing)


def restore(world):
    """Put what the release stored into a world that `build` made."""
    state = pinned("state-26da1a8")
    for name, lines in state["files"].items():
        text = "".join(lines).replace("{world}", world.as_posix()).replace("{python}", Path(sys.executable).as_posix())
        Repo(world).write({name: text})
        if "/.git/hooks/" in name:
            (world / name).chmod(0o755)
    for entry in list(world.glob("data/projects/*.json")):
        entry.rename(entry.with_name(_enrolment_name(json.loads(entry.read_bytes()))))


def restore_claim_chain(world):
    state, origin = pinned("state-26da1a8"), Repo(world / "origin.git")
    _store_object(origin, "tree", "")
    for commit in state["claim_commits"]:
        tip = _store_object(origin, "commit", commit)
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

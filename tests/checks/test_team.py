"""Six people write records, push, rebase, and squash-merge once CI has passed. They only paste what `fix` says.

As on a host, a check runs when its branch is pushed, and is not run again when another branch moves.
For a longer run, with its count of renumbers: FLOODMARK_TEAM_SEEDS=30 pytest -s tests/checks/test_team.py
"""

import os
import random
import shlex
from datetime import UTC, datetime

import pytest

from checks.hosts import Host
from helpers import prose

PEOPLE = 6
MOST_STEPS = 400
SEEDS = range(int(os.environ.get("FLOODMARK_TEAM_SEEDS", "1")))


class Person:
    def __init__(self, host, name, allocates):
        self.host, self.name, self.allocates = host, name, allocates
        self.clone = host.bare.clone(host.folder / name)
        self.written = self.check = None
        self.has_landed = False
        self.moved_for = []

    def choices(self):
        if self.written is None:
            return [self.write, self.write, self.fetch]
        if self.check is None:
            return [self.push, self.push, self.look]
        return [self.merge, self.merge, self.rebase] if self.check["ok"] else [self.obey]

    def fetch(self):
        self.clone.git("fetch", "-q", "--prune")

    def write(self):
        """By hand it is one above the highest in the folder, however old this clone is."""
        self.clone.git("switch", "-q", "--no-track", "-c", self.name, "origin/main")
        if self.allocates:
            self.clone.ok("allocate", self.name)
        else:
            number = max(numbers(os.listdir(self.clone.path / "docs/adr"))) + 1
            self.clone.write(self.clone.adr(number, self.name, prose(self.name)))
        self.clone.commit()
        self.written = os.environ["FLOODMARK_NOW"]

    def push(self):
        self.clone.git("push", "-q", "--force", "origin", self.name)
        self.check = self.host.pull_request(self.name).doctor("--format", "json").json

    def rebase(self):
        self.fetch()
        self.clone.git("rebase", "-q", "origin/main")
        self.check = None

    def look(self):
        self.fetch()
        self.follow(self.clone.json("doctor"))

    def obey(self):
        assert self.follow(self.check), self.check

    def follow(self, answer):
        """A fix that switches branches is for the other branch's owner."""
        errors = [one for one in answer["findings"] if one["severity"] == "error" and self.name in one["fix"]]
        for finding in errors[:1]:
            self.clone.ok(*shlex.split(finding["fix"].partition("floodmark ")[2]))
            self.clone.commit()
            self.moved_for.append([path[14:-3] for path in finding["paths"] if self.name not in path])
            self.check = None
        return errors

    def merge(self):
        scratch = self.host.pull_request(self.name).checkout
        scratch.git("fetch", "-q", "--unshallow")
        squashed = scratch.git("commit-tree", "HEAD^{tree}", "-p", "HEAD^", "-m", self.name)
        scratch.git("push", "-q", "origin", f"{squashed}:refs/heads/main", f":refs/heads/{self.name}")
        self.has_landed = True


def numbers(filenames):
    return [int(filename[:4]) for filename in filenames]


@pytest.mark.parametrize("with_claims", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_main_never_holds_a_duplicate_and_every_branch_lands(adrs, tmp_path, monkeypatch, seed, with_claims):
    adrs.commit({"floodmark.toml": 'remote = "origin"\n' * with_claims})
    chance, host = random.Random(seed), Host(adrs, tmp_path)
    people = {name: Person(host, name, with_claims and name[-1] in "ace") for name in (f"by-{x}" for x in "abcdef")}
    for step in range(MOST_STEPS):
        waiting = [person for person in people.values() if not person.has_landed]
        if not waiting:
            break
        now = datetime.fromtimestamp(2_000_000_000 + 60 * step, UTC).isoformat()
        for variable in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE", "FLOODMARK_NOW"):
            monkeypatch.setenv(variable, now)
        chance.choice(chance.choice(waiting).choices())()
        on_main = host.bare.git("ls-tree", "--name-only", "main:docs/adr").split()
        assert len(on_main) == len(set(numbers(on_main))) == len({name[5:] for name in on_main})
    assert len(on_main) == 2 + PEOPLE
    for person in (person for person in people.values() if person.allocates):
        assert all(any(people[rival].written < person.written for rival in rivals) for rivals in person.moved_for)
    print(f"\nseed {seed}: {sum(len(person.moved_for) for person in people.values())} renumbers in {step} steps")

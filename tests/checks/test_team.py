"""Six people number by hand, push, rebase, and squash-merge when CI is green. They do only what `fix` tells them to.

For a longer run, with its count of renumbers: FLOODMARK_TEAM_SEEDS=30 pytest -s tests/checks/test_team.py
"""

import os
import random
import shlex

import pytest

from checks.hosts import Host
from checks.pasting import fixes
from helpers import prose

PEOPLE = 6
MOST_STEPS = 400
SEEDS = range(int(os.environ.get("FLOODMARK_TEAM_SEEDS", "1")))


class Person:
    def __init__(self, host, name):
        self.host, self.name = host, name
        self.clone = host.bare.clone(host.folder / name)
        self.has_written = self.has_pushed = self.has_landed = False
        self.renumbers = 0

    def choices(self):
        if not self.has_written:
            return [self.write, self.write, self.fetch]
        if not self.has_pushed:
            return [self.push, self.push, self.check]
        return [self.merge, self.merge, self.rebase, self.check]

    def fetch(self):
        self.clone.git("fetch", "-q", "--prune")

    def write(self):
        """One above the highest in the folder, however old this clone is."""
        self.clone.git("switch", "-q", "--no-track", "-c", self.name, "origin/main")
        number = max(numbers(os.listdir(self.clone.path / "docs/adr"))) + 1
        self.clone.commit(self.clone.adr(number, f"by-{self.name}", prose(self.name)))
        self.has_written = True

    def push(self):
        self.clone.git("push", "-q", "--force", "origin", self.name)
        self.has_pushed = True

    def rebase(self):
        self.fetch()
        self.clone.git("rebase", "-q", "origin/main")
        self.has_pushed = False

    def check(self):
        self.fetch()
        self.follow(fixes(self.clone))

    def follow(self, told):
        for fix in told:
            if not fix.startswith("git switch"):  # that one is for the other branch's owner
                self.clone.ok(*shlex.split(fix.removeprefix("floodmark ")))
                self.clone.commit()
                self.renumbers += 1
                self.has_pushed = False

    def merge(self):
        job = self.host.pull_request(self.name)
        done = job.doctor("--format", "json")
        assert done.code in (0, 1), done
        if done.code == 1:
            self.fetch()
            self.follow({finding["fix"] for finding in done.json["findings"]})
            return
        squashed = job.checkout.git("commit-tree", "HEAD^{tree}", "-p", "HEAD^", "-m", self.name)
        job.checkout.git("push", "-q", "origin", f"{squashed}:refs/heads/main", f":refs/heads/{self.name}")
        self.has_landed = True


def numbers(filenames):
    return [int(filename[:4]) for filename in filenames]


@pytest.mark.parametrize("seed", SEEDS)
def test_main_never_holds_a_duplicate_and_every_branch_lands(adrs, tmp_path, monkeypatch, seed):
    chance, host = random.Random(seed), Host(adrs, tmp_path)
    people = [Person(host, f"person-{letter}") for letter in "abcdef"[:PEOPLE]]
    for step in range(MOST_STEPS):
        waiting = [person for person in people if not person.has_landed]
        if not waiting:
            break
        for role in ("AUTHOR", "COMMITTER"):
            monkeypatch.setenv(f"GIT_{role}_DATE", f"{2_000_000_000 + 60 * step} +0000")
        chance.choice(chance.choice(waiting).choices())()
        on_main = numbers(host.bare.git("ls-tree", "--name-only", "main:docs/adr").split())
        assert len(on_main) == len(set(on_main))
    assert len(on_main) == 2 + PEOPLE
    print(f"\nseed {seed}: {sum(person.renumbers for person in people)} renumbers in {step} steps")

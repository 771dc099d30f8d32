"""Seeded histories in which two branches take one number, and every citing line is known to mean one of the two.

`nox -s bench -- histories [--count N] [--first SEED]` renumbers one record in each, and counts what became of the lines.
"""

import argparse
import os
import random
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import floodmark

TOPICS = [
    "cache",
    "queue",
    "token",
    "schema",
    "retry",
    "shard",
    "tenant",
    "ledger",
    "replica",
    "webhook",
    "session",
    "quota",
    "index",
    "audit",
    "locale",
]
FILLER = [
    "keep",
    "this",
    "order",
    "limit",
    "the",
    "batch",
    "never",
    "block",
    "here",
    "check",
    "early",
    "fail",
    "loudly",
    "small",
    "steps",
    "read",
    "once",
    "value",
]
CATCHING_UP = ("none", "merge", "rebase", "rebase twice", "squash and rebase")
LANDINGS = ("merge", "squash", "rebase")
# How a line is worded, and how often. `misleading` has a word of the other record's title, and none of its own.
STYLES = {"bare": 50, "with a title word": 30, "with a link": 15, "misleading": 5}
ABOUT_THE_OTHER_RECORD = 0.3
HOUR = 3600


class Truth(NamedTuple):
    side: str
    when: str


class History:
    """Half end with no reflog. The side `first` reaches main first. The side `second` is the branch that finds the collision."""

    def __init__(self, folder, seed):
        self.folder, self.chance, self.clock = folder, random.Random(seed), 1_700_000_000
        self.lines, self.files = {}, []
        words = self.chance.sample(TOPICS, 5)
        shared = self.chance.random() < 0.3
        self.titles = {"first": words[:2], "second": [words[0] if shared else words[2], *words[3:]]}
        self.authors = {"first": "a", "second": self.chance.choice("ab")}
        self.catching_up = self.chance.choice(CATCHING_UP)
        self.landing = self.chance.choice((*LANDINGS, "none"))
        self.mover = "first" if self.landing != "none" and self.chance.random() < 0.25 else "second"

    def path(self, side):
        return f"docs/adr/0003-{'-'.join(self.titles[side])}.md"

    def git(self, *args, author="a"):
        self.clock += HOUR
        stamp, email = f"{self.clock} +0000", f"{author}@example.invalid"
        who = {"NAME": author, "EMAIL": email, "DATE": stamp}
        env = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in who.items()}
        subprocess.run(["git", *args], cwd=self.folder, env=os.environ | env, check=True, capture_output=True)

    def append(self, path, text):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        with open(self.folder / path, "a") as stream:
            stream.write(text)

    def commit(self, side, *options):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Change", *options, author=self.authors[side])

    def cite(self, side, when):
        """One more line about a side's record, in a new file or in one that already has such lines."""
        chance, other = self.chance, "second" if side == "first" else "first"
        style = chance.choices(list(STYLES), list(STYLES.values()))[0]
        extra = {
            "bare": "",
            "with a title word": chance.choice(self.titles[side]),
            "with a link": f"({self.path(side)})",
            "misleading": chance.choice(self.titles[other]),
        }[style]
        tag = f"<L{len(self.lines):x}L>".translate(str.maketrans("0123456789", "ghijklmnop"))
        self.lines[tag] = Truth(side, when)
        here = [path for path in self.files if (self.folder / path).exists()]
        path = chance.choice(here) if here and chance.random() < 0.4 else f"src/{tag[1:-1]}.txt"
        self.files.append(path)
        self.append(path, f"# {' '.join(chance.sample(FILLER, 4))}, per ADR-0003 {extra} {tag}\n\n")

    def reword_a_line(self):
        """Whichever record it cites, it goes on meaning that one."""
        here = sorted({path for path in self.files if (self.folder / path).exists()})
        if here:
            place = self.folder / self.chance.choice(here)
            place.write_text(place.read_text().replace("# ", "# now ", 1))

    def start_branch(self, side):
        """The record usually comes in the branch's first commit, but a citation may come before it."""
        self.git("checkout", "-q", "-b", side, "start")
        if self.chance.random() < 0.2:
            self.work_alone(side)
        title = " ".join(self.titles[side])
        self.append(self.path(side), f"# 3. {title}\n\nStatus: Accepted\n")
        self.work_alone(side)

    def work_alone(self, side):
        for _ in range(self.chance.randint(1, 2)):
            self.cite(side, "before the two met")
        self.commit(side)

    def work_with_both_in_view(self):
        for _ in range(self.chance.randint(0, 3)):
            is_about_the_other = self.chance.random() < ABOUT_THE_OTHER_RECORD
            self.cite("first" if is_about_the_other else "second", "on the branch, after it caught up")
            if self.chance.random() < 0.2:
                self.reword_a_line()
            self.commit("second", *(["--amend"] if self.chance.random() < 0.1 else []))

    def work_on_main(self, side, when):
        self.git("checkout", "-q", "main")
        self.cite(side, when)
        self.commit("first")

    def catch_up(self):
        self.git("checkout", "-q", "second")
        if self.catching_up == "merge":
            self.git("merge", "-q", "--no-edit", "main", author=self.authors["second"])
        elif self.catching_up == "squash and rebase":
            self.git("reset", "-q", "--soft", "start")
            self.commit("second")
        if "rebase" in self.catching_up:
            self.git("rebase", "-q", "main")
        if self.catching_up != "none":
            self.work_with_both_in_view()
        if self.catching_up == "rebase twice":
            self.work_on_main("first", "on main, with one record")
            self.git("rebase", "-q", "main", "second")

    def land(self, side, how):
        if how == "rebase":
            self.git("rebase", "-q", "--force-rebase", "main", side)
        self.git("checkout", "-q", "main")
        manner = {"merge": "--no-ff", "squash": "--squash", "rebase": "--ff-only"}[how]
        self.git("merge", "-q", "--no-edit", manner, side)
        if how == "squash":
            self.commit(side)
        self.git("branch", "-q", "-D", side)

    def build(self):
        chance = self.chance
        self.git("init", "-q", "-b", "main")
        self.append(".gitattributes", "*.txt merge=union\n")
        for number in (1, 2):
            self.append(f"docs/adr/000{number}-earlier-{'ab'[number - 1]}.md", f"# {number}. Earlier\n")
        self.commit("first")
        self.git("tag", "start")
        for side in chance.sample(("first", "second"), 2):
            self.start_branch(side)
        self.land("first", chance.choice(LANDINGS))
        self.work_on_main("first", "on main, with one record")
        self.git("checkout", "-q", "second")
        if chance.random() < 0.5:
            self.work_alone("second")
        self.catch_up()
        if self.landing != "none":
            self.land("second", self.landing)
            for _ in range(chance.randint(0, 2)):
                self.work_on_main(chance.choice(("first", "second")), "on main, with both")
        if chance.random() < 0.5:  # as in CI, or on someone else's machine
            self.git("reflog", "expire", "--expire=all", "--all")


def outcomes(folder, seed):
    """For each line in the tree: when it was written, whether it means the moved record, and what became of it."""
    history = History(folder, seed)
    history.build()
    plan = floodmark.renumber(floodmark.open_project(folder), history.path(history.mover))
    inferred, listed = ({(line.path, line.line) for line in lines} for lines in (plan.inferred, plan.ambiguous))
    for place in sorted(folder.glob("src/*")):
        for number, text in enumerate(place.read_text().split("\n"), 1):
            if text:
                truth, key = history.lines[text.split()[-1]], (f"src/{place.name}", number)
                yield truth.when, truth.side == history.mover, _fate(text, key in inferred, key in listed)


def _fate(text, is_inferred, is_listed):
    if "0003" in text and "0004" in text:
        return "two numbers"
    if "0004" in text:
        return "inferred" if is_inferred else "followed"
    return "listed" if is_listed else "stayed"


def main():
    from tabulate import tabulate

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=400)
    parser.add_argument("--first", type=int, default=0)
    args = parser.parse_args()
    counts = Counter()
    for seed in range(args.first, args.first + args.count):
        with tempfile.TemporaryDirectory() as scratch:
            os.environ.update(FLOODMARK_DATA_DIR=f"{scratch}/data", GIT_CONFIG_GLOBAL=os.devnull)
            os.mkdir(f"{scratch}/project")
            counts.update(outcomes(Path(scratch, "project"), seed))
    fates = ("followed", "inferred", "listed", "stayed", "two numbers")
    rows = [
        ("the moved record" if is_ours else "its rival", when, *(counts[when, is_ours, fate] for fate in fates))
        for is_ours in (True, False)
        for when in sorted({when for when, _, _ in counts})
    ]
    print(tabulate(rows, ("a line about", "written", *fates), tablefmt="github"))
    wrong = sum(count for (_, is_ours, fate), count in counts.items() if not is_ours and fate in fates[:2])
    changed = sum(count for (_, _, fate), count in counts.items() if fate in fates[:2])
    print(
        f"\n{wrong} wrong: {wrong / counts.total():.2%} of {counts.total()} lines, {wrong / changed:.2%} of those changed"
    )


if __name__ == "__main__":
    main()

"""Seeded walks through everything that people do to a series, checked against a model that knows only file sets."""

import random
import shutil
from collections import Counter

import pytest

from floodmark.records import snapshots

FOLDER = "docs/adr"


def number_of(filename):
    return int(filename[:4])


class Clone:
    """What one repository, with all its worktrees, could see."""

    def __init__(self, first):
        self.trees = [first]
        self.issued = set()

    def visible(self):
        """By brute force: every file on disk, and in every commit that any ref or HEAD reaches."""
        first = self.trees[0]
        objects = first.git("rev-list", "--all", "--objects").splitlines()
        folders = [line.split()[0] for line in objects if line.endswith(f" {FOLDER}")]
        committed = [name for tree in folders for name in first.git("ls-tree", "--name-only", tree).split()]
        return self.issued | set(map(number_of, [*committed, *(name for tree in self.trees for name in on_disk(tree))]))


def on_disk(tree):
    return sorted(path.name for path in (tree.path / FOLDER).glob("*.md"))


class World:
    def __init__(self, repo, seed):
        self.chance, self.clones, self.count = random.Random(seed), [Clone(repo)], 0

    def name(self):
        self.count += 1
        return f"n{self.count}"

    def issue(self, clone, tree, *words):
        visible = clone.visible()
        number = number_of(tree.ok(*words))
        assert number == max(visible) + 1
        clone.issued.add(number)

    def allocate(self, clone, tree):
        self.issue(clone, tree, "allocate", self.name())

    def by_hand(self, clone, tree):
        tree.write(tree.adr(number_of(on_disk(tree)[-1]) + self.chance.choice((0, 1, 1, 3)), self.name()))

    def delete(self, clone, tree):
        if len(names := on_disk(tree)) > 2:
            tree.write({f"{FOLDER}/{self.chance.choice(names[-2:])}": None})

    def renumber(self, clone, tree):
        self.issue(clone, tree, "renumber", f"{FOLDER}/{self.chance.choice(on_disk(tree)[1:] or on_disk(tree))}")

    def commit(self, clone, tree):
        tree.commit()

    def branch(self, clone, tree):
        tree.commit()
        tree.git("checkout", "-q", "-b", self.name(), self.some_ref(tree))

    def drop_branch(self, clone, tree):
        tree.try_git("branch", "-D", self.some_ref(tree))

    def combine(self, tree, verb, *options):
        tree.commit()
        if tree.try_git(verb, *options, self.some_ref(tree)).code:
            tree.git(verb, "--abort")

    def merge(self, clone, tree):
        self.combine(tree, "merge", "--no-edit")

    def rebase(self, clone, tree):
        self.combine(tree, "rebase")

    def worktree(self, clone, tree):
        clone.trees.append(tree.worktree(self.name()))

    def clone(self, clone, tree):
        self.clones.append(Clone(tree.clone(tree.path.parent / self.name())))

    def fetch(self, clone, tree):
        tree.try_git("fetch", "--prune", "origin")

    def some_ref(self, tree):
        return self.chance.choice(tree.git("for-each-ref", "--format=%(refname:short)").split())

    def step(self):
        common = (self.allocate, self.by_hand, self.commit, self.branch, self.merge)
        rare = (self.delete, self.renumber, self.rebase, self.drop_branch, self.fetch, self.worktree, self.clone)
        clone = self.chance.choice(self.clones[:2])
        tree = self.chance.choice(clone.trees)
        self.chance.choice(common * 2 + rare)(clone, tree)
        return clone, tree


@pytest.mark.parametrize("seed", range(4))
def test_no_visible_number_is_issued_again_and_doctor_knows_the_duplicates(adrs, seed):
    world = World(adrs, seed)
    for _ in range(60):
        _, tree = world.step()
        expected = sorted(number for number, count in Counter(map(number_of, on_disk(tree))).items() if count > 1)
        assert [number for rule, number in tree.findings() if rule == "duplicate-number"] == expected


@pytest.mark.parametrize("seed", range(10, 12))
def test_cached_answers_equal_uncached_ones(adrs, seed, monkeypatch):
    monkeypatch.setattr(snapshots, "_SETTLED_NS", 30_000_000)  # or no file here would ever be old enough to cache
    world, chance = World(adrs, seed), random.Random(seed)

    def answers(tree):
        return [
            tree.json(*words) for words in (["doctor", "--all-refs"], ["doctor", "--staged", "--new-only"], ["next"])
        ]

    for _ in range(25):
        clone, tree = world.step()
        cache = clone.trees[0].path / ".git/floodmark/cache"
        if chance.random() < 0.2 and (stored := sorted(cache.glob("*.json"))):
            victim = chance.choice(stored)
            victim.write_bytes(
                chance.choice((b"", victim.read_bytes()[:-9], victim.read_bytes().replace(b"000", b"007")))
            )
        cached = answers(tree)
        aside = cache.rename(cache.with_name("aside"))
        assert answers(tree) == cached
        shutil.rmtree(cache)
        aside.rename(cache)

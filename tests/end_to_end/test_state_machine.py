"""Seeded walks through everything that people do to a series, checked against a model that knows only file sets."""

import random
import shutil
from collections import Counter

import pytest

from helpers import FAULTY, finish, posix_only

FOLDERS = ("docs/adr", "docs/decisions")
COMMON = ("allocate", "by_hand", "commit", "branch", "merge")
RARE = ("delete", "renumber", "rebase", "drop_branch", "fetch", "worktree", "clone")
EVERYDAY = COMMON * 2 + RARE
UPHEAVALS = ("move", "by_hand", "allocate_sparse", "allocate_shared", "push", "kill_and_reset")


def number_of(path):
    return int(path.rpartition("/")[2][:4])


def committed(repo, refs="--all"):
    """By brute force: the number of every file in every commit that any ref or HEAD reaches."""
    objects = [line.partition(" ") for line in repo.git("rev-list", refs, "--objects").splitlines()]
    folders = [oid for oid, _, path in objects if path in FOLDERS]
    return {number_of(name) for oid in folders for name in repo.git("ls-tree", "--name-only", oid).split()}


def users_refs(repo):
    return [line for line in repo.git("for-each-ref").splitlines() if "\trefs/floodmark/" not in line]


def on_disk(tree):
    found = [f"{folder}/{path.name}" for folder in FOLDERS for path in (tree.path / folder).glob("*.md")]
    return sorted(found, key=lambda path: (number_of(path), path))


def folder_of(tree):
    return on_disk(tree)[0].rpartition("/")[0]


class Clone:
    """What one repository, with all its worktrees, could see."""

    def __init__(self, first, hub, origin=None):
        self.trees, self.origin = [first], origin
        self.issued = set()
        first.git("remote", "add", "hub", hub.path)
        first.git("config", "merge.directoryRenames", "true")

    def visible(self):
        in_trees = {number_of(path) for tree in self.trees for path in on_disk(tree)}
        on_origin = committed(self.origin, "--branches") if self.origin else set()
        return self.issued | committed(self.trees[0]) | in_trees | on_origin


class World:
    def __init__(self, repo, seed, actions):
        self.hub = repo.clone(repo.path.parent / "hub.git", "--bare")
        self.clones = [Clone(repo, self.hub)]
        self.shared, self.moved = set(), set()
        self.chance, self.actions, self.count = random.Random(seed), actions, 0

    def name(self):
        self.count += 1
        return f"n{self.count}"

    def issue(self, clone, tree, *words, also_visible=frozenset()):
        visible, refs = clone.visible() | also_visible, users_refs(tree)
        number = number_of(tree.ok(*words))
        assert users_refs(tree) == refs
        assert number == max(visible) + 1
        clone.issued.add(number)
        return number

    def allocate(self, clone, tree):
        self.issue(clone, tree, "allocate", self.name(), "--dir", folder_of(tree))

    def allocate_sparse(self, clone, tree):
        tree.commit()
        tree.git("sparse-checkout", "set", "src")
        self.issue(clone, tree, "allocate", self.name())
        tree.git("sparse-checkout", "disable")

    def allocate_shared(self, clone, tree):
        options = ("--remote", "hub", "--dir", folder_of(tree))
        reader = tree.start("next", *options)
        elsewhere = self.shared | committed(self.hub)
        self.shared.add(self.issue(clone, tree, "allocate", self.name(), *options, also_visible=elsewhere))
        assert finish(reader).code == 0

    def by_hand(self, clone, tree):
        number = number_of(on_disk(tree)[-1]) + self.chance.choice((0, 1, 1, 3))
        for path, text in tree.adr(number, self.name()).items():
            tree.write({path.replace(FOLDERS[0], folder_of(tree)): text})

    def delete(self, clone, tree):
        if len(paths := on_disk(tree)) > 2:
            tree.write({self.chance.choice(paths[-2:]): None})

    def renumber(self, clone, tree):
        """A record that another branch has moved gets that number again, so each is moved only once."""
        path = self.chance.choice(on_disk(tree)[1:])
        if (slug := path.rpartition("-")[2]) not in self.moved:
            self.moved.add(slug)
            self.issue(clone, tree, "renumber", path)

    def kill_and_reset(self, clone, tree):
        """A renumber that was killed and thrown away may spend its number, but changes nothing ever after."""
        tree.commit()
        number, before = max(clone.visible()) + 1, tree.snapshot()
        tree.spawn("kill", self.chance.randint(4, 16), "renumber", on_disk(tree)[-1], command=FAULTY)
        tree.git("reset", "-q", "--hard")
        tree.git("clean", "-qfd")
        if ("pending-renumber", None) in tree.findings():
            tree.ok("renumber", "--abort")
        assert tree.snapshot() == before
        assert ("pending-renumber", None) not in tree.findings()
        upcoming = tree.json("next", "--dir", folder_of(tree))["next"]
        assert upcoming in (number, number + 1)
        clone.issued.add(upcoming - 1)

    def move(self, clone, tree):
        tree.commit()
        old, new = sorted(FOLDERS, key=lambda folder: folder != folder_of(tree))
        if not (tree.path / new).exists():
            tree.git("mv", old, new)
            tree.commit()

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
        self.clones.append(Clone(tree.clone(tree.path.parent / self.name()), self.hub, tree))

    def fetch(self, clone, tree):
        tree.try_git("fetch", "--prune", "origin")

    def push(self, clone, tree):
        tree.git("push", "-q", "hub", f"HEAD:refs/heads/{self.name()}")

    def some_ref(self, tree):
        refs = tree.git("for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/remotes")
        return self.chance.choice(refs.split())

    def step(self, action=None):
        clone = self.chance.choice(self.clones[:2])
        tree = self.chance.choice(clone.trees)
        getattr(self, action or self.chance.choice(self.actions))(clone, tree)
        return clone, tree


def duplicates(tree):
    counts = Counter((path.rpartition("/")[0], number_of(path)) for path in on_disk(tree))
    return sorted(number for (_, number), count in counts.items() if count > 1)


@pytest.mark.parametrize("seed", range(3))
def test_no_visible_number_is_issued_again_and_doctor_knows_the_duplicates(adrs, seed):
    world = World(adrs, seed, EVERYDAY)
    for _ in range(60):
        _, tree = world.step()
        assert [number for rule, number in tree.findings() if rule == "duplicate-number"] == duplicates(tree)


@pytest.mark.parametrize("seed", range(30, 32))
def test_nor_one_that_is_on_origin_in_clones_that_have_no_config_and_never_fetch(adrs, seed):
    world = World(adrs, seed, (*COMMON, "push", "push", "renumber", "rebase"))
    world.clones = [Clone(world.hub.clone(adrs.path.parent / name), world.hub, world.hub) for name in "ab"]
    for _ in range(60):
        world.step()
    assert all(clone.trees[0].git("for-each-ref", "refs/floodmark/seen") for clone in world.clones)


@posix_only
@pytest.mark.parametrize("seed", range(20, 22))
def test_nor_after_moves_sparse_checkouts_remote_claims_and_kills(adrs, seed):
    world = World(adrs, seed, EVERYDAY)
    for action in ("worktree", "clone", "move"):
        world.step(action)
    for action in world.chance.sample(UPHEAVALS * 2, 2 * len(UPHEAVALS)):
        world.step()
        clone, _ = world.step(action)
        expected = max(clone.visible()) + 1
        for tree in clone.trees:
            assert tree.json("next", "--dir", folder_of(tree))["next"] == expected


@pytest.mark.parametrize("seed", range(10, 12))
def test_cached_answers_equal_uncached_ones(adrs, seed, monkeypatch):
    monkeypatch.setattr("floodmark.support.cache.SETTLED_NS", 30_000_000)  # or no file here would be old enough
    world, chance = World(adrs, seed, (*EVERYDAY, "move")), random.Random(seed)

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

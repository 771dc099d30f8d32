"""Different records that hold one number, on different refs or in this clone's other worktrees."""

import math
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from floodmark.citations.renames import RecordText, TextReader
from floodmark.markup.ids import Key
from floodmark.numbering.branches import Branches, EverHad
from floodmark.numbering.survey import Survey
from floodmark.records import layouts, names
from floodmark.records.names import Name
from floodmark.records.series.folder_names import has_given_up_its_number
from floodmark.records.store import Inventory, Record
from floodmark.support import git
from floodmark.support.tally import grouped


class Holding(NamedTuple):
    """A record, and the other refs whose tip has it, each with git's name for its document there."""

    path: str
    name: Name
    refs: dict[str, str]
    is_here: bool
    written: float | None = None
    """When it took its number. It is given only where a rival has the very same name."""


class Collision(NamedTuple):
    record: Record
    own: Holding
    rivals: list[Holding]


class StaleCopy(NamedTuple):
    record: Record
    original: str
    """The path that the base has it at."""
    is_identical: bool


class CollisionFinder:
    """What merging this tree with each other ref would hold. Each question takes a fixed number of git processes."""

    def __init__(self, branches: Branches, inventory: Inventory) -> None:
        self.branches, self._inventory = branches, inventory
        self.reader = TextReader(inventory)

    @cached_property
    def added(self) -> list[Record]:
        return [record for record in self._inventory.records if self.branches.is_added(record.name)]

    @cached_property
    def collisions(self) -> list[Collision]:
        """Each added record that has rivals."""
        return [*self.of(self.added), *self._under_one_name()]

    def of(self, records: Collection[Record]) -> list[Collision]:
        """Each of these records that has rivals on other refs."""
        groups, had = self._groups({record.key for record in records})
        found = []
        for record in records:
            group = groups.get(record.key, [])
            for own in (held for held in group if held.name == record.name):
                rivals = (other._replace(refs=self._meeting(own, other, had)) for other in group if other is not own)
                if live := [rival for rival in rivals if rival.refs and not names.are_one(own.name, rival.name)]:
                    found.append(Collision(record, own, live))
        return found

    def _meeting(self, own: Holding, other: Holding, had: EverHad) -> dict[str, str]:
        """The refs whose merge with this tree would hold both."""
        branches, identity = self.branches, own.name.filename
        is_on_base = other.name.filename in branches.base_identities
        if other.is_here and self._is_retitled(own.name):
            return {}  # they shared the number before
        found = {}
        for ref, document in other.refs.items():
            tip = branches.others[ref]
            if ref in own.refs:  # if both are here too, that tells nothing that duplicate-number does not
                holds_both = not other.is_here
            else:
                is_replaced = had(tip, identity) and all(
                    had.brought(head, identity, [tip]) is None for head in branches.heads
                )
                holds_both = not (is_replaced or self._is_ours_before_a_rewrite(ref, own, other))
            if holds_both and (ref in branches.mainlines or not is_on_base):
                found[ref] = document
        return found

    def _is_retitled(self, name: Name) -> bool:
        return not self.branches.base_identities.isdisjoint(self.branches.names_of(name)[1:])

    def _is_ours_before_a_rewrite(self, ref: str, own: Holding, other: Holding) -> bool:
        """On this branch as it was last pushed: under a former name, or in the commit that was since amended."""
        branches = self.branches
        if ref.partition("/")[2] != branches.here or ref in branches.mainlines:
            return False
        if branches.lineage.authored.get(other.name.filename, -1) == branches.lineage.authored.get(own.name.filename):
            texts = self.texts([own, other])
            return texts[own.path].is_copy_of(texts[other.path])
        return other.name.filename in branches.names_of(own.name)

    def anywhere(self, skip: Collection[Key]) -> list[list[Holding]]:
        """For each number at which any two refs collide, the records that do."""
        groups, had = self._groups({name.key for name in self._known.values()}.difference(skip))
        branches = self.branches

        def stands_beside(held: Holding, other: Holding) -> bool:
            """Somewhere, `held` is more than what `other` was replaced with."""
            tips = ((ref, branches.others[ref]) for ref in held.refs)
            return held.is_here or any(ref in other.refs or not had(tip, other.name.filename) for ref, tip in tips)

        def collide(one: Holding, other: Holding) -> bool:
            is_plain_duplicate = (one.is_here and other.is_here) or {
                one.name.filename,
                other.name.filename,
            } <= branches.base_identities
            return (
                not (is_plain_duplicate or names.are_one(one.name, other.name))
                and stands_beside(one, other)
                and stands_beside(other, one)
            )

        # Nearly always the first one tried collides, so this stays linear.
        found = (
            [one for one in group if any(collide(one, other) for other in group)] for _, group in sorted(groups.items())
        )
        return [group for group in found if group]

    def _groups(self, keys: Collection[Key]) -> tuple[dict[Key, list[Holding]], EverHad]:
        """The records in the running for each of these numbers, where that is more than one."""
        shared = self._shared_keys(keys)
        if not shared:
            return {}, self.branches.lineage.ever_had(())
        copies = self.branches.copies([path for group in shared.values() for paths in group.values() for path in paths])
        every = [
            self._holding(name, paths, copies) for group in shared.values() for name, paths in sorted(group.items())
        ]
        every = _contested([one for one in every if one.is_here or one.refs])
        had = self.branches.lineage.ever_had({one.name.filename for one in every})
        every = _contested([one for one in (self._as_merged(one, had) for one in every) if one.is_here or one.refs])
        texts = self.texts(every)
        left = self._left_by_the_base(every, texts, had)
        every = [one for one in every if not (texts[one.path].said.is_pointer or one.path in left)]
        return grouped(_contested(every), lambda one: one.name.key), had

    def _as_merged(self, held: Holding, had: EverHad) -> Holding:
        """With only the refs that would bring it. What this branch or the base has had and removed stays removed."""
        branches = self.branches
        if held.is_here:
            return held
        refs = {}
        for ref, document in held.refs.items():
            into = branches.heads + ([] if ref in branches.mainlines else branches.settled[:1])
            if had.brought(branches.others[ref], held.name.filename, into) is not None:
                refs[ref] = document
        return held._replace(refs=refs)

    def texts(self, held: Collection[Holding]) -> dict[str, RecordText]:
        elsewhere = {one.path: next(iter(one.refs.values())) for one in held if not one.is_here}
        return self.reader.here([one.path for one in held if one.is_here]) | self.reader.in_git(elsewhere)

    def _under_one_name(self) -> Iterator[Collision]:
        """Two additions may have one name: with no slug, or in two subfolders. Only their titles tell them apart."""
        branches = self.branches
        elsewhere = grouped(sorted(self._known.keys() - self._inventory.held.keys()), self._known.get)
        pairs = [
            (record, path)
            for record in self._inventory.records
            if record.number
            for path in [record.path] * (not record.name.tail) + elsewhere.get(record.name, [])
        ]
        if not (pairs and branches.settled):
            return
        before = branches.survey.members_at(branches.settled[-1])  # the merge base
        pairs = [(record, path) for record, path in pairs if record.path not in before]
        copies = branches.copies({path for _, path in pairs})
        texts = self.reader.in_git(
            {f"{ref}:{path}": name for path, refs in copies.items() for ref, name in refs.items()}
        )
        had = branches.lineage.ever_had({record.name.filename for record, _ in pairs if texts})
        for record, path in pairs:
            ours, theirs, written = {}, {}, math.inf
            for ref, document in copies[path].items():
                when = had.brought(branches.others[ref], record.name.filename, branches.heads)
                if when is not None and texts[f"{ref}:{path}"].said.title not in ("", record.metadata.title):
                    theirs[ref], written = document, min(written, when)
                else:
                    ours[ref] = document
            if theirs:
                when = had.brought(branches.heads[0], record.name.filename, ())
                own = Holding(record.path, record.name, ours, True, when or math.inf)
                yield Collision(record, own, [Holding(path, record.name, theirs, False, written)])

    def reusing(self) -> list[tuple[Record, str]]:
        """Each added record at a number that another has had on the base, and that other's path."""
        branches = self.branches
        shared = self._shared_keys({record.key for record in self.added})
        pairs = []
        for record in self.added:
            group = shared.get(record.key, {})
            beside = names.companions(group)
            for name, (path, *_) in group.items():
                is_gone = name.filename not in self._here and (
                    name.filename not in branches.base_identities or name.filename in branches.names_of(record.name)
                )
                if is_gone and name not in beside and name.filename in branches.arrivals:
                    old = f"{branches.arrivals[name.filename][1]}:{branches.survey.git_path(path)}"
                    pairs.append((record, git.Rename(path, record.path, old, "")))
        replaced = self.reader.mistaken([rename for _, rename in pairs])
        return [(record, rename.old) for record, rename in pairs if rename in replaced]

    def stale_copies(self) -> list[StaleCopy]:
        """Added records that the base has under another number, unless it is this branch that renumbered them."""
        namesakes = self._namesakes_on_base([record.name for record in self.added])
        renumbered = self.retired([original.path for _, _, original in namesakes])
        by_name, found = {record.name: record for record in self.added}, []
        ours = self.reader.here({by_name[name].path for name, _, _ in namesakes})
        for name, number, original in namesakes:
            copy = ours[by_name[name].path]
            if layouts.identity(original.path) not in renumbered and copy.is_copy_of(original, name.number, number):
                found.append(
                    StaleCopy(by_name[name], original.path, copy.is_renumbered_as(original, name.number, number))
                )
        return found

    def moved_to(self, record: Record) -> int | None:
        """The higher number that another branch has given this very record, if that is free here."""
        name, branches = record.name, self.branches
        taken = {other.key for other in (*self._inventory.held.values(), *branches.on_base.values())}
        alike = (path for path, other in self._known.items() if other.tail == name.tail and other.number > name.number)
        copies = branches.copies([path for path in alike if name.slug and self._known[path].key not in taken])
        held = [Holding(path, self._known[path], refs, False) for path, refs in copies.items() if refs]
        texts = self.texts(held) | self.reader.here([record.path])
        had = branches.lineage.ever_had([name.filename] if held else ())
        for one in sorted(held, key=lambda one: -one.name.number):
            has_had_it = any(had(branches.others[ref], name.filename) for ref in one.refs)
            if has_had_it or texts[record.path].is_copy_of(texts[one.path], name.number, one.name.number):
                return one.name.number
        return None

    def retired(self, paths: Collection[str]) -> set[str]:
        """The identities, of these paths, that the base or this branch once had and has since renamed or removed."""
        branches = self.branches
        identities = {name.filename for name in map(branches.name_of, paths) if name} - self._here.keys()
        had = branches.lineage.ever_had(identities)
        by_base = {one for one in identities - branches.base_identities if had(branches.settled_tip or "", one)}
        return by_base | {one for one in identities if any(had(head, one) for head in branches.heads)}

    def _left_by_the_base(self, held: list[Holding], texts: dict[str, RecordText], had: EverHad) -> set[str]:
        """The paths of those that the base has under another number, so that they cannot land as they are.

        What a closed pull request or a dormant branch began has often been rewritten or retitled since.
        """
        branches = self.branches
        landed = {one.name.key: texts[one.path] for one in held if one.name.filename in branches.base_identities}
        theirs = {
            one.name: one for one in held if not one.is_here and one.name.filename not in branches.base_identities
        }
        idle = {name for name, one in theirs.items() if all(map(branches.idleness, one.refs))}
        left = [
            name
            for name, number, original in self._namesakes_on_base(theirs)
            if name in idle or texts[theirs[name].path].is_copy_of(original, name.number, number)
        ]
        for name in idle:
            if name.key in landed and (
                had(branches.settled[0], name.filename) or texts[theirs[name].path].is_copy_of(landed[name.key])
            ):
                left.append(name)
        return {theirs[name].path for name in left}

    def _namesakes_on_base(self, wanted: Collection[Name]) -> list[tuple[Name, int, RecordText]]:
        """Each name with each other number under which the base has its slug, and the text there."""
        on_base = self.branches.on_base if wanted else {}
        by_slug = grouped(on_base, lambda path: on_base[path].slug)
        by_slug.pop("", None)
        pairs = [
            (name, path) for name in wanted for path in by_slug.get(name.slug, ()) if on_base[path].key != name.key
        ]
        paths = {path for _, path in pairs if on_base[path].number}
        here = paths & self._inventory.held.keys()  # which are read as this tree has them
        in_git = {path: f"{self.branches.settled[0]}:{self.branches.survey.git_path(path)}" for path in paths - here}
        texts = self.reader.here(here) | self.reader.in_git(in_git)
        return [(name, on_base[path].number, texts[path]) for name, path in pairs if path in texts]

    def _holding(self, name: Name, paths: list[str], copies: dict[str, dict[str, str]]) -> Holding:
        """One record, whichever of its paths each ref has it at."""
        paths = sorted(paths, key=lambda path: (path not in self.branches.on_base, not copies[path], path))
        refs = dict(item for path in paths for item in copies[path].items())
        return Holding(self._here.get(name.filename, paths[0]), name, refs, name.filename in self._here)

    def _shared_keys(self, keys: Collection[Key]) -> dict[Key, dict[Name, list[str]]]:
        """Every path that each name has had, for those of the keys that have had more than one name."""
        groups: dict[Key, dict[Name, list[str]]] = {}
        for path, name in self._known.items() if keys else ():
            if name.number and name.key in keys:
                groups.setdefault(name.key, {}).setdefault(name, []).append(path)
        return {key: group for key, group in groups.items() if len(group) > 1}

    @cached_property
    def _known(self) -> dict[str, Name]:
        return {**self.branches.survey.history, **self.branches.on_base, **self._inventory.held}

    @cached_property
    def _here(self) -> dict[str, str]:
        return {name.filename: path for path, name in self._inventory.held.items()}


def _contested(held: list[Holding]) -> list[Holding]:
    """Those that share their number with another, less translations and the like."""
    found = []
    for group in grouped(held, lambda one: one.name.key).values():
        beside = names.companions(one.name for one in group)
        records = [one for one in group if one.name not in beside and not has_given_up_its_number(one.path)]
        found += records if len(records) > 1 else []
    return found


class InWorktree(NamedTuple):
    root: Path
    path: str
    name: Name


def worktree_rivals(
    survey: Survey, finder: CollisionFinder | None, records: list[Record]
) -> dict[str, list[InWorktree]]:
    """The rivals of each of these records that has any, by its path."""
    keys = {record.key for record in records if record.number}
    siblings = survey.siblings.items() if keys else ()
    files = [InWorktree(root, path, name) for root, held in siblings for path, name in held.items() if name.key in keys]
    if not files:
        return {}
    known = {name.filename for name in survey.tree.values()}
    if finder:  # leave out those that were done away with, and those that are rivals on a branch already
        known |= finder.retired([file.path for file in files if file.name.filename not in known])
        known |= {rival.name.filename for collision in finder.collisions for rival in collision.rivals}
    by_key = grouped((file for file in files if file.name.filename not in known), lambda file: file.name.key)
    found = {}
    for record in records:
        others = by_key.get(record.key, [])
        beside = names.companions([record.name, *(file.name for file in others)])
        if record.name not in beside:
            found[record.path] = [file for file in others if file.name not in beside]
    return found

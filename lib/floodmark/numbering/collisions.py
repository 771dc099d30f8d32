"""Different records that hold one number, on different refs or in this clone's other worktrees."""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from floodmark.citations.renames import RecordText, TextReader
from floodmark.markup.ids import Key
from floodmark.numbering.branches import Branches, EverHad
from floodmark.numbering.survey import Survey
from floodmark.records import layouts, names
from floodmark.records.names import Name
from floodmark.records.store import Inventory, Record
from floodmark.support.tally import grouped


class Holding(NamedTuple):
    """A record, and the other refs whose tip has it, each with git's name for its document there."""

    path: str
    name: Name
    refs: dict[str, str]
    is_here: bool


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
    """This tree against the other refs. Each question takes a fixed number of git processes."""

    def __init__(self, branches: Branches, inventory: Inventory) -> None:
        self.branches, self._inventory = branches, inventory
        self._reader = TextReader(branches.repo, inventory)

    @cached_property
    def added(self) -> list[Record]:
        return [record for record in self._inventory.records if self.branches.is_added(record.name)]

    @cached_property
    def collisions(self) -> list[Collision]:
        """Each added record that has rivals."""
        return self._collisions(self.added)

    def of(self, records: Collection[Record]) -> list[tuple[Record, list[Holding]]]:
        """Each of these records that has rivals on other refs, with them."""
        return [(collision.record, collision.rivals) for collision in self._collisions(records)]

    def _collisions(self, records: Collection[Record]) -> list[Collision]:
        field = self._field({record.name.key for record in records})
        found = []
        for record in records:
            group = field.groups.get(record.name.key, [])
            own = next((held for held in group if held.name == record.name), None)
            if own and (rivals := field.rivals(own, group)):
                found.append(Collision(record, own, rivals))
        return found

    def anywhere(self, skip: Collection[Key]) -> list[list[Holding]]:
        """For each number that any two refs collision, the records that do."""
        field = self._field({name.key for name in self._known.values()}.difference(skip))
        contesting = (field.contesting(group) for _, group in sorted(field.groups.items()))
        return [group for group in contesting if group]

    def stale_copies(self) -> list[StaleCopy]:
        """Added records that the base has under another number."""
        suspects = self._namesakes_on_base()
        tip = self.branches.settled_tip
        if not suspects or tip is None:
            return []
        ours = self._reader.here({record.path for record, _ in suspects})
        theirs = self._originals(tip, {path for _, path in suspects})
        found = []
        for record, path in suspects:
            if original := theirs.get(path):
                copy, numbers = ours[record.path], (record.name.number, self.branches.on_base[path].number)
                is_identical = copy.is_renumbered_as(original, *numbers)
                if is_identical or copy.shares_most_with(original):
                    found.append(StaleCopy(record, path, is_identical))
        return found

    def retired(self, paths: Collection[str]) -> set[str]:
        """The identities, of these paths, that the base or this branch once had and has since renamed or removed."""
        identities = {name.filename for name in map(self.branches.name_of, paths) if name}
        if not identities:
            return set()
        branches = self.branches
        had = branches.lineage.ever_had(identities)
        off_base = identities - branches.base_identities
        by_base = {identity for identity in off_base if had(branches.settled_tip or "", identity)}
        return by_base | self._removed_here(identities, had)

    def left_by_the_base(self, held: Collection[Holding], texts: dict[str, RecordText]) -> set[str]:
        """The paths of those that the base has under another number: by slug, and if it may be merged, by text."""
        on_base, tip = self.branches.on_base, self.branches.settled_tip
        off_base = [one for one in held if one.name.filename not in self.branches.base_identities]
        suspects = [(one, path) for one in off_base for path in self._namesakes(one.name)]
        if not suspects or tip is None:
            return set()
        originals = self._originals(tip, {path for _, path in suspects})
        found = set()
        for one, path in suspects:
            if self._is_idle(one) or _is_copy(one, texts[one.path], on_base[path], originals.get(path)):
                found.add(one.path)
        return found

    def _is_idle(self, held: Holding) -> bool:
        """What a closed pull request began has often been rewritten since, so its text proves nothing."""
        return not held.is_here and all(map(self.branches.idleness, held.refs))

    def _namesakes(self, name: Name) -> list[str]:
        """Where the base has this slug under another number."""
        alike = self._base_by_slug.get(name.slug, []) if name.slug else []
        return [path for path, other in alike if other.key != name.key and other.number]

    def _removed_here(self, identities: set[str], had: EverHad) -> set[str]:
        absent = identities - self._here.keys()
        return {identity for identity in absent if any(had(head, identity) for head in self.branches.heads)}

    def _originals(self, tip: str, paths: set[str]) -> dict[str, RecordText]:
        """The texts of the base's records: as this tree has them, if it does."""
        here = paths & self._inventory.held.keys()
        return self._reader.here(here) | self._reader.in_git(self.branches.documents_at([tip], paths - here)[tip])

    def _namesakes_on_base(self) -> list[tuple[Record, str]]:
        """Each added record with the base's path for its slug, unless it is this branch that renumbered it."""
        pairs = [(record, path) for record in self.added for path in self._namesakes(record.name)]
        absent = {layouts.identity(path) for _, path in pairs} - self._here.keys()
        if not absent:
            return pairs
        renumbered = self._removed_here(absent, self.branches.lineage.ever_had(absent))
        return [(record, path) for record, path in pairs if layouts.identity(path) not in renumbered]

    def _field(self, keys: Collection[Key]) -> "_Field":
        """The records that are in the running for these numbers."""
        held = self._holdings(keys)
        retired = self.retired([one.path for group in held.values() for one in group])
        groups = {}
        for key, group in held.items():
            standing = _without_companions([one for one in group if one.is_here or one.name.filename not in retired])
            if len(standing) > 1:
                groups[key] = standing
        return _Field(self, groups, retired, self._reader)

    def _holdings(self, keys: Collection[Key]) -> dict[Key, list[Holding]]:
        """What this tree and the tips hold at each of these keys, where that is more than one record."""
        shared = self._shared_keys(keys)
        copies = self.branches.copies([path for group in shared.values() for paths in group.values() for path in paths])
        found = {}
        for key, group in shared.items():
            holdings = [self._holding(name, paths, copies) for name, paths in sorted(group.items())]
            held = [one for one in holdings if one.is_here or one.refs]
            if len(held) > 1:
                found[key] = held
        return found

    def _holding(self, name: Name, paths: list[str], copies: dict[str, dict[str, str]]) -> Holding:
        """One record, whichever of its paths each ref has it at."""
        paths = sorted(paths, key=lambda path: (path not in self.branches.on_base, not copies[path], path))
        refs: dict[str, str] = {}
        for path in paths:
            refs |= copies[path]
        return Holding(self._here.get(name.filename, paths[0]), name, refs, name.filename in self._here)

    def _shared_keys(self, keys: Collection[Key]) -> dict[Key, dict[Name, list[str]]]:
        """Every path that each name has had, for those of the keys that have had more than one name."""
        if not keys:
            return {}
        groups: dict[Key, dict[Name, list[str]]] = {}
        for path, name in self._known.items():
            if name.number and name.key in keys:
                groups.setdefault(name.key, {}).setdefault(name, []).append(path)
        return {key: group for key, group in groups.items() if len(group) > 1}

    @cached_property
    def _known(self) -> dict[str, Name]:
        return {**self.branches.survey.history, **self.branches.on_base, **self._inventory.held}

    @cached_property
    def _here(self) -> dict[str, str]:
        return {name.filename: path for path, name in self._inventory.held.items()}

    @cached_property
    def _base_by_slug(self) -> dict[str, list[tuple[str, Name]]]:
        return grouped(self.branches.on_base.items(), lambda item: item[1].slug)


class _Field:
    """Groups of records that share a number, and the tests of whether two of them really collide."""

    def __init__(
        self, finder: CollisionFinder, groups: dict[Key, list[Holding]], retired: set[str], reader: TextReader
    ) -> None:
        self.groups = groups
        self._finder, self._branches, self._retired, self._reader = finder, finder.branches, retired, reader
        self._everyone = [held for group in groups.values() for held in group]
        self._mentioned: set[str] = set()

    def rivals(self, own: Holding, group: list[Holding]) -> list[Holding]:
        """The rivals of a record in this tree, each on the refs where it really is one."""
        found = []
        for other in group:
            if other is own or other.name.filename in self._retired or other.path in self._renumbered:
                continue
            refs = {ref: document for ref, document in other.refs.items() if self._is_rival_on(ref, own, other)}
            if refs and self._differ(own, other):
                found.append(other._replace(refs=refs))
        return found

    def contesting(self, group: list[Holding]) -> list[Holding]:
        """Those that collide with any other. Nearly always the first one tried does, so this stays linear."""
        live = [held for held in group if held.path not in self._renumbered]
        return [one for one in live if any(self._collide(one, other) for other in live if other is not one)]

    def _is_rival_on(self, ref: str, own: Holding, other: Holding) -> bool:
        if ref in own.refs:  # where both are here, a ref with both tells nothing that duplicate-number does not
            return not other.is_here
        return not self._has_replaced(ref, own)

    def _collide(self, one: Holding, other: Holding) -> bool:
        if one.is_here and other.is_here:
            return False
        if {one.name.filename, other.name.filename} <= self._branches.base_identities:
            return False
        return self._stands_beside(one, other) and self._stands_beside(other, one) and self._differ(one, other)

    def _stands_beside(self, held: Holding, earlier: Holding) -> bool:
        """Somewhere, `held` is more than what `earlier` was replaced with."""
        return held.is_here or not all(self._has_replaced(ref, earlier) for ref in held.refs)

    def _has_replaced(self, ref: str, earlier: Holding) -> bool:
        return ref not in earlier.refs and self._had(self._branches.others[ref], earlier.name.filename)

    def _differ(self, one: Holding, other: Holding) -> bool:
        first, second = self._texts[one.path], self._texts[other.path]
        if first.is_pointer or second.is_pointer or names.are_one(one.name, other.name):
            return False
        if not first.shares_most_with(second):
            return True
        if not self._mentioned.issuperset((one.path, other.path)):
            self._mentioned.update((one.path, other.path))
            both = f"{_located(one)} and {_located(other)}"
            self._branches.survey.project.note(f"{both} share most of their text, so they count as one record")
        return False

    @cached_property
    def _renumbered(self) -> set[str]:
        return self._finder.left_by_the_base(self._everyone, self._texts)

    @cached_property
    def _had(self) -> EverHad:
        return self._branches.lineage.ever_had({held.name.filename for held in self._everyone})

    @cached_property
    def _texts(self) -> dict[str, RecordText]:
        here = [held.path for held in self._everyone if held.is_here]
        elsewhere = {held.path: next(iter(held.refs.values())) for held in self._everyone if not held.is_here}
        return self._reader.here(here) | self._reader.in_git(elsewhere)


def _is_copy(held: Holding, text: RecordText, name: Name, original: RecordText | None) -> bool:
    if original is None:
        return False
    return text.is_renumbered_as(original, held.name.number, name.number) or text.shares_most_with(original)


def _without_companions(group: list[Holding]) -> list[Holding]:
    beside = names.companions(held.name for held in group)
    return [held for held in group if held.name not in beside]


def _located(held: Holding) -> str:
    return held.path if held.is_here else f"{held.path} on {next(iter(held.refs))}"


class InWorktree(NamedTuple):
    root: Path
    path: str
    name: Name


def worktree_rivals(
    survey: Survey, finder: CollisionFinder | None, records: list[Record]
) -> dict[str, list[InWorktree]]:
    """The rivals of each of these records that has any, by its path."""
    keys = {record.name.key for record in records if record.name.number}
    files = []
    for root, held in survey.siblings.items() if keys else ():
        files += [InWorktree(root, path, name) for path, name in held.items() if name.key in keys]
    if not files:
        return {}
    known = {name.filename for name in survey.tree.values()}
    if finder:  # leave out those that were done away with, and those that are rivals on a branch already
        known |= finder.retired([file.path for file in files if file.name.filename not in known])
        known |= {rival.name.filename for collision in finder.collisions for rival in collision.rivals}
    by_key = grouped((file for file in files if file.name.filename not in known), lambda file: file.name.key)
    found = {}
    for record in records:
        others = by_key.get(record.name.key, [])
        beside = names.companions([record.name, *(file.name for file in others)])
        if record.name not in beside:
            found[record.path] = [file for file in others if file.name not in beside]
    return found

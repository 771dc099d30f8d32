"""Different records that hold one number on different refs, less the look-alikes that are no collision."""

from collections.abc import Collection
from functools import cached_property
from itertools import chain, combinations
from typing import NamedTuple

from floodmark.numbering.branches import Branches
from floodmark.numbering.likeness import share_most_text
from floodmark.records import layouts, metadata, names, templates
from floodmark.records.names import Key, Name
from floodmark.records.snapshots import read_blob
from floodmark.records.store import Inventory, Record
from floodmark.support.encoding import plain


class Holding(NamedTuple):
    """A file, and the other refs whose tip has it."""

    path: str
    name: Name
    refs: tuple[str, ...]
    is_here: bool


class Rivalry:
    def __init__(self, branches: Branches, inventory: Inventory) -> None:
        self.branches, self._inventory = branches, inventory
        self._project = branches.survey.project
        self._here = {name.filename: path for path, name in inventory.held.items()}
        self._texts: dict[str, str] = {}

    @cached_property
    def added(self) -> list[Record]:
        settled = self.branches.settled_filenames
        return [record for record in self._inventory.records if record.name.filename not in settled]

    def of(self, records: Collection[Record]) -> list[tuple[Record, list[Holding]]]:
        """Each of these records that has rivals on other refs, with them."""
        groups = self._contenders({record.name.key for record in records})
        found = []
        for record in records:
            rivals = self._rivals(record.name, groups.get(record.name.key, []))
            if rivals:
                found.append((record, rivals))
        return found

    def anywhere(self, skip: Collection[Key]) -> list[list[Holding]]:
        """For each number that any two refs contest, the records that do."""
        found = []
        for key, group in sorted(self._contenders(None).items()):
            if key not in skip and (contesting := self._contesting(group)):
                found.append(contesting)
        return found

    def stale_copies(self) -> list[tuple[Record, str]]:
        """Added records that the base has under another number, with the base's path."""
        found = []
        for record in self.added:
            for path, name in self._base_by_slug.get(record.name.slug, ()):
                if name.key != record.name.key and name.number and self._is_copy(record, path, name):
                    found.append((record, path))
        return found

    def _is_copy(self, record: Record, path: str, name: Name) -> bool:
        branches = self.branches
        if name.filename not in self._here and branches.ever_had(branches.heads, [path]):
            return False  # it is this branch that renumbered it
        theirs = self._read(branches.settled[0], path)
        return bool(theirs) and share_most_text(self._inventory.snapshot.text(record.path), theirs, self._template)

    def _rivals(self, name: Name, group: list[Holding]) -> list[Holding]:
        own = next((held for held in group if held.name == name), None)
        if own is None:
            return []
        return list(filter(None, (self._rival(own, other) for other in group)))

    def _contesting(self, group: list[Holding]) -> list[Holding]:
        live = [held for held in group if not self._moved_on_base(held.name)]
        contesting = set()
        for one, other in combinations(live, 2):
            if not (one.is_here and other.is_here) and self._contest(one, other):
                contesting |= {one, other}
        return [held for held in live if held in contesting]

    def retired(self, paths: Collection[str]) -> set[str]:
        """The filenames that the base, or this branch, once had and has since renamed or removed."""
        branches = self.branches
        off_base = [path for path in paths if layouts.identity(path) not in self._on_base]
        not_here = [path for path in paths if layouts.identity(path) not in self._here]
        return branches.ever_had(branches.settled[:1], off_base) | branches.ever_had(branches.heads, not_here)

    def _contenders(self, keys: Collection[Key] | None) -> dict[Key, list[Holding]]:
        """The files that some tip, or this tree, holds at each key that history gives more than one filename."""
        if keys is not None and not keys:
            return {}
        groups = self._shared_keys(keys)
        candidates = [path for group in groups.values() for places in group.values() for path in places]
        retired = self.retired(candidates)
        holders = self.branches.holders(candidates)
        return {key: self._holdings(group, holders, retired) for key, group in groups.items()}

    def _shared_keys(self, keys: Collection[Key] | None) -> dict[Key, dict[Name, list[str]]]:
        """Every path that each name has had, for those of the keys that have had more than one name."""
        known = {**self.branches.survey.history, **self.branches.on_base, **self._inventory.held}
        groups: dict[Key, dict[Name, list[str]]] = {}
        for path, name in known.items():
            if name.number and (keys is None or name.key in keys):
                groups.setdefault(name.key, {}).setdefault(name, []).append(path)
        return {key: group for key, group in groups.items() if len(group) > 1}

    def _holdings(
        self, group: dict[Name, list[str]], holders: dict[str, list[str]], retired: set[str]
    ) -> list[Holding]:
        found = []
        for name, places in sorted(group.items()):
            refs = tuple(dict.fromkeys(chain.from_iterable(holders[path] for path in places)))
            if name.filename in self._here:
                found.append(Holding(self._here[name.filename], name, refs, is_here=True))
            elif refs and name.filename not in retired:
                path = next(path for path in places if refs[0] in holders[path])
                found.append(Holding(path, name, refs, is_here=False))
        return _without_companions(found)

    def _rival(self, own: Holding, other: Holding) -> Holding | None:
        """`other`, on the refs where it really is a rival of a record in this tree."""
        if other is own or self._moved_on_base(other.name):
            return None
        if other.is_here and self.retired([other.path]):
            return None
        # Where both are here, a ref that has both too tells nothing that duplicate-number does not.
        refs = [ref for ref in other.refs if not (other.is_here and ref in own.refs)]
        other = other._replace(refs=self._not_replacing(own, other._replace(refs=tuple(refs))))
        return other if other.refs and self._differ(own, other) else None

    def _contest(self, one: Holding, other: Holding) -> bool:
        if one.name.filename in self._on_base and other.name.filename in self._on_base:
            return False
        stands = [held.is_here or self._not_replacing(was, held) for was, held in ((one, other), (other, one))]
        return all(stands) and self._differ(one, other)

    def _not_replacing(self, earlier: Holding, held: Holding) -> tuple[str, ...]:
        """The refs that hold `held`, less those that once had `earlier` and replaced it with that."""
        branches = self.branches
        paths = [path for path, name in branches.survey.history.items() if name == earlier.name]
        suspects = {branches.others[ref] for ref in held.refs if ref not in earlier.refs}
        replaced = self._that_had(sorted(suspects), paths)
        return tuple(ref for ref in held.refs if branches.others[ref] not in replaced)

    def _that_had(self, tips: list[str], paths: list[str]) -> set[str]:
        """The tips whose history had one of the paths. Usually none has, which one question settles."""
        if not tips or not self.branches.ever_had(tips, paths):
            return set()
        half = len(tips) // 2
        return self._that_had(tips[:half], paths) | self._that_had(tips[half:], paths) if half else set(tips)

    def _moved_on_base(self, name: Name) -> bool:
        """The base has this slug under another number, so this is that record's old name."""
        same_slug = self._base_by_slug.get(name.slug, ())
        return name.filename not in self._on_base and any(other.key != name.key for _, other in same_slug)

    def _differ(self, one: Holding, other: Holding) -> bool:
        texts = [self._text(held) for held in (one, other)]
        if any(metadata.extract(text.encode()).is_pointer for text in texts):
            return False
        if share_most_text(texts[0], texts[1], self._template):
            where = f" on {other.refs[0]}" if other.refs else ""
            self._project.note(
                f"{one.path} and {other.path}{where} share most of their text, so they count as one record"
            )
            return False
        return True

    def _text(self, held: Holding) -> str:
        if held.is_here:
            return self._inventory.snapshot.text(held.path)
        if held.path not in self._texts:
            self._texts[held.path] = self._read(self.branches.others[held.refs[0]], held.path)
        return self._texts[held.path]

    def _read(self, commit: str, path: str) -> str:
        return plain(read_blob(self.branches.repo, f"{commit}:{self._project.git_prefix}{path}"))

    @cached_property
    def _template(self) -> str:
        return templates.find(self._project, self._inventory.series)

    @cached_property
    def _on_base(self) -> set[str]:
        return {name.filename for name in self.branches.on_base.values()}

    @cached_property
    def _base_by_slug(self) -> dict[str, list[tuple[str, Name]]]:
        found: dict[str, list[tuple[str, Name]]] = {}
        for path, name in self.branches.on_base.items():
            if slug := name.slug:
                found.setdefault(slug, []).append((path, name))
        return found


def _without_companions(group: list[Holding]) -> list[Holding]:
    beside = names.companions(held.name for held in group)
    return [held for held in group if held.name not in beside]

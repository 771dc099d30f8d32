"""One sequence of numbers: where its records are, which entries hold its numbers, and how it spells its names."""

import posixpath
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from floodmark.config import SeriesConfig
from floodmark.markup import formats
from floodmark.records import layouts, names, scheme
from floodmark.records.names import Name, is_within
from floodmark.records.scheme import Scheme
from floodmark.records.series import entries, folder_names
from floodmark.records.series.entries import NumberedPath
from floodmark.records.trees import ARCHIVES, OPEN_STAGES, STAGES, Tree, files_under
from floodmark.support import cache, git
from floodmark.support.tally import commonest, grouped

_NEIGHBOURS = 9


class Naming(NamedTuple):
    lead: str
    padding: int
    separator: str | None
    """What comes between the number and the slug; None in a series without slugs."""

    def digits(self, number: int) -> str:
        return str(number).zfill(self.padding)

    def short_id(self, number: int) -> str:
        return self.lead + self.digits(number)

    def stem(self, number: int, slug: str) -> str:
        if self.separator is None:
            return self.short_id(number)
        if self.separator == "_":
            slug = slug.replace("-", "_")
        return self.short_id(number) + self.separator + slug


def latest_records(held: Mapping[str, Name]) -> list[str]:
    """The paths of a few high records that can be read, the highest first.

    In a long series they are spread out, since its very highest may be a block of their own kind.
    """
    numbers = sorted({name.number for name in held.values() if not name.too_long})
    stride = min(max(len(numbers) // (8 * _NEIGHBOURS), 1), 10)
    numbers = numbers[-3 * stride * _NEIGHBOURS :]
    if not numbers:
        return []
    high = [path for path, name in held.items() if numbers[0] <= name.number <= numbers[-1]]
    readable = [path for path in high if layouts.name_of(path) == held[path]]
    return sorted(readable or high, key=lambda path: (held[path].key, path), reverse=True)[::stride][:_NEIGHBOURS]


class Series(NamedTuple):
    """Folders other than `folder` are kept relative to it, so that they still hold when it has moved."""

    name: str
    folder: str
    key: str
    """The folder from the git top level: the same in every worktree and clone."""
    prefix: str
    labels: tuple[str, ...]
    """What citations call a record, in lower case: `adr` in `ADR 12`."""
    options: SeriesConfig
    beside: tuple[str, ...] = ()
    """The folders outside its own that share the sequence."""
    subfolders: tuple[str, ...] = ()
    """The ones that hold its records in this tree. On another branch there may be more."""
    apart: tuple[str, ...] = ()
    """Subfolders that count for themselves, or only accompany its records."""
    siblings: frozenset[str] = frozenset()
    """The prefixes of the other series in the same folder."""
    has_folders: bool = False
    """Most of its records are folders."""
    branches_hold_numbers: bool = False
    chosen_folder: str | None = None
    """The subfolder that the user named, from the root. A new record goes there."""
    is_dated: bool = False
    is_flat: bool = False
    """Only the folders that it knows hold its records: the one that it is in holds other things too."""
    is_listed: bool = False
    """The config has it, so no guess takes a subfolder from it."""
    may_share: tuple[str, ...] = ()
    """The folders beside it, from the root, whose numbers fit between or next to its own."""

    @property
    def scheme(self) -> Scheme:
        return scheme.named(self.options.scheme or ("proposal" if self.prefix == "prop" else "numbered"))

    @property
    def place(self) -> str:
        """Where it is, in words."""
        where = self.folder or "the root"
        return f"{where} ({self.prefix.upper() or 'no prefix'})" if self.siblings else where

    @property
    def folders(self) -> tuple[str, ...]:
        """Those known to hold its records, its own first."""
        return tuple(dict.fromkeys(map(self._from_root, ("", *ARCHIVES, *self.beside, *self.subfolders))))

    @property
    def folders_apart(self) -> list[str]:
        return [folder for folder in map(self._from_root, self.apart) if folder not in self.folders]

    @property
    def pathspecs(self) -> list[str]:
        """What to ask git about, to see all of its files."""
        if self.key:
            return [git.literal(self._git_prefix + top) if top else git.literal(self.key) for top in self._tops]
        return [":(glob)*[0-9]*", ":(glob)*[0-9]*/**", *map(git.literal, STAGES)]

    def moved_to(self, key: str) -> "Series":
        """The same series in another folder, with paths from git's top level."""
        is_flat = not self.folder or self.key.startswith(f"{key}/")
        return self._replace(folder=key, key=key, is_flat=is_flat)

    def admits(self, name: Name) -> bool:
        """Also a name that drops the series' prefix, or adds the one that it is cited by."""
        if name.prefix == self.prefix or name.prefix in self.labels:
            return name.prefix not in self.siblings
        return not name.prefix and not self.scheme.prefix and not self.siblings and name.digits[0] == "0"

    def may_own(self, record_id: str) -> bool:
        """Series in one folder share their claims, and tell them apart by prefix."""
        name = names.parse_stem(record_id) if self.siblings else None
        return name is None or name.prefix not in self.siblings

    def covers(self, path: str) -> bool:
        """Whether a file lies where the series keeps its records."""
        place = layouts.split(path)
        return self.reaches(place.folder if place else posixpath.dirname(path))

    def reaches(self, folder: str) -> bool:
        """Whether it keeps records in this folder."""
        if folder == self.folder or folder in self.folders:
            return True
        if any(is_within(folder, self._from_root(inner)) for inner in self.apart):
            return False
        if self.scheme.prefix and names.filename_of(folder) in OPEN_STAGES:  # a proposal gets its number when filed
            return False
        if (
            self.is_flat or not self.folder or (self.scheme.prefix and not self.is_listed)
        ):  # those hold other things too
            parts = posixpath.relpath(f"/{folder}", f"/{self.folder}").split("/")
            return all(part in STAGES or (not self.folder and part[:1] == "0") for part in parts)  # `0012-x/0012-x.md`
        inner = (folder[len(top) :] for top in self._tops if is_within(folder, top))
        return any(self.is_listed or not folder_names.is_aside(part) for part in inner)

    def listing(self, snapshot: Tree) -> list[str]:
        return [path for top in self._tops for path in snapshot.paths(top) or ()]

    def members(self, paths: Iterable[str], known: Mapping[str, Name] | None = None) -> dict[str, Name]:
        """Those of these paths that hold one of the series' numbers. Files in `known` need no second look."""
        found, rest = {}, []
        for path in paths:
            name = known.get(path) if known else None
            if name is None or name.suffix not in formats.SUFFIXES:
                name = self._in_its_own_folder(path)
            if name:
                found[path] = name
            else:
                rest.append(path)
        others = []
        for entry in self._entries_among(rest):
            if entry.is_readable and entry.name.suffix:
                found[entry.path] = entry.name
            else:
                others.append(entry)
        return found | _less_assets(others, found) if others else found

    def has_records(self, snapshot: Tree) -> bool:
        paths = self.listing(snapshot)
        return any(map(self._in_its_own_folder, paths)) or bool(self.members(paths))

    def members_under(self, root: Path) -> dict[str, Name]:
        """What holds its numbers in another checkout."""

        def is_inside(place: Path) -> bool:
            return place.resolve().is_relative_to(root.resolve())

        return self.members(path for top in self._tops for path in files_under(root / top, top, is_inside) or ())

    def members_at(
        self, repo: git.Repo, commit: str, known: Mapping[str, Name] | None = None, memo: Path | None = None
    ) -> dict[str, Name]:
        """What holds its numbers in a commit. `memo` caches the last listing, so `commit` must then be an id."""
        lead = self._git_prefix
        folders = [(lead + top).rstrip("/") for top in self._tops]
        listed = cache.remembered(memo, [commit, *folders], partial(git.files_in, repo, commit, folders))
        return self.members([path.removeprefix(lead) for path in listed] if lead else listed, known)

    def naming(self, known: Mapping[str, Name]) -> Naming:
        if self.scheme.prefix:
            return Naming(f"{self.scheme.prefix.upper()}-", max(self.options.padding, 3), "-")
        recent = [known[path] for path in latest_records(known)]
        spelled_well = list(filterfalse(layouts.is_oddly_led, recent))
        lead = commonest(
            [name.lead for name in spelled_well if name.prefix == self.prefix],
            self.options.prefix and f"{self.options.prefix}-",
        )
        # A leading zero proves the width. With none, the narrowest is the safe one.
        padding = self.options.padding or commonest([len(name.digits) for name in recent if name.digits[0] == "0"], 0)
        padding = padding or min(
            (len(name.digits) for name in known.values()), default=3 if self.branches_hold_numbers else 4
        )
        separators = (name.tail.removesuffix(name.tail.lstrip("-_. ")) or None for name in spelled_well)
        return Naming(lead, padding, commonest(separators, "-"))

    def _in_its_own_folder(self, path: str) -> Name | None:
        """Nearly every record is such a document, which can be told without looking at the other paths."""
        folder, _, filename = path.rpartition("/")
        name = names.parse(filename) if folder == self.folder else None
        return name if name and self.admits(name) else None

    def _entries_among(self, paths: list[str]) -> list[NumberedPath]:
        known = set(self.folders)
        found = []
        for top in self._tops:
            lead = f"{top}/" if top else ""
            for entry in entries.below(top, [path for path in paths if path.startswith(lead)]):
                if self.admits(entry.name):
                    if self._counts(entry, entry.folder in known):
                        found.append(entry)
                elif entry.folder in known and (name := self._behind_a_stage(entry.name)):
                    found.append(entry._replace(name=name, is_readable=False))
        return found

    def _behind_a_stage(self, name: Name) -> Name | None:
        """`DRAFT-0005-x.md` starts no series of drafts. It has taken number 5."""
        word = name.prefix.replace("_", "-").partition("-")[0]
        if name.prefix in self.siblings or not (word == "wip" or folder_names.is_stage(word)):
            return None
        return name._replace(prefix="")

    def _counts(self, entry: NumberedPath, in_known_folder: bool) -> bool:
        """The less that an entry is like the series' records, the more its number has to look like theirs."""
        name = entry.name
        if in_known_folder:
            return (entry.is_readable and bool(name.suffix)) or self._looks_numbered(name)
        is_alike = entries.is_any_document(entry.path) and name.prefix == self.prefix and not entries.is_weak(name)
        return is_alike and self.reaches(entry.folder)

    def _looks_numbered(self, name: Name) -> bool:
        """Whether a folder, or a file that cannot be read, has a number like a record's."""
        if name.prefix or entries.has_padded_number(name):
            return True
        if name.suffix:
            return (
                name.suffix.lower() in entries.OTHER_DOCUMENTS and bool(name.tail) and name.number not in entries.YEARS
            )
        return self.has_folders or not entries.is_weak(name)

    @property
    def _tops(self) -> list[str]:
        return [self.folder, *map(self._from_root, self.beside)]

    def _from_root(self, inner: str) -> str:
        return posixpath.normpath(posixpath.join(self.folder, inner)) if inner else self.folder

    @property
    def _git_prefix(self) -> str:
        return posixpath.join(self.key.removesuffix(self.folder), "")


def _less_assets(others: list[NumberedPath], documents: Mapping[str, Name]) -> dict[str, Name]:
    """The entries that hold a number of their own. One at a taken number is an asset, unless it is a document."""
    by_number = grouped(documents.values(), lambda name: name.number)
    found = {}
    for entry in sorted(others, key=lambda entry: (not entry.is_readable, entry)):
        name, taken = entry.name, by_number.setdefault(entry.name.number, [])
        is_document = entries.is_any_document(entry.path) or entry.path.endswith(name.stem)
        if entry.is_readable or not taken or (is_document and name not in names.companions([*taken, name])):
            found[entry.path] = name
            taken.append(name)
    return found

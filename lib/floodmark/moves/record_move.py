"""One moving record or draft: who else has its number, what moves with it, and which citations are its own."""

import posixpath
import re
from collections.abc import Collection
from functools import cached_property
from itertools import chain

from floodmark.checks import precedence
from floodmark.checks.citation_rules import history_of
from floodmark.checks.rule import Holder
from floodmark.citations import texts
from floodmark.citations.find import Finder
from floodmark.citations.full_names import holds_assets, named_after, number_in_filename
from floodmark.citations.history import Seen
from floodmark.citations.inference import Action, Inference, Ruling
from floodmark.citations.subject import Certainty, Cited, Mention, Subject, Subjects, as_near_as_ours, namesake_folders
from floodmark.citations.texts import Text
from floodmark.edits import plan_edit
from floodmark.markup import ids
from floodmark.moves import decisions
from floodmark.moves.decisions import Line, PlannedMove
from floodmark.numbering.branches import Branches
from floodmark.numbering.collisions import CollisionFinder, worktree_rivals
from floodmark.numbering.survey import Survey
from floodmark.project import Project
from floodmark.records import layouts, names, templates
from floodmark.records.layouts import placeholders_as_zeros, split_draft
from floodmark.records.lookup import at_path
from floodmark.records.names import Name, is_within
from floodmark.records.store import Inventory, Record
from floodmark.support.encoding import decode
from floodmark.support.errors import RefusalError
from floodmark.support.splice import spliced
from floodmark.support.tally import grouped

_NUMBER = re.compile(r"[0-9]+")

_STANDS_FOR_ANY_TITLE = frozenset((
    "", "a", "adr", "case", "dashes", "decision", "description", "descriptive", "example", "feature", "goes", "here",
    "kebab", "my", "name", "new", "of", "proposal", "record", "rfc", "sample", "short", "skeleton", "slug", "the",
    "title", "with", "your",
))  # fmt: skip

_OF_SOMETHING_ELSE = (Certainty.RIVAL, Certainty.ANOTHER)


class Corpus:
    """By number, the paths and the texts that have it. Nothing else is kept in memory."""

    def __init__(self, project: Project, numbers: Collection[int]) -> None:
        self._wanted = {str(number).lstrip("0"): number for number in numbers}
        self.every = sorted(texts.every_path(project))
        self.paths: dict[int, list[str]] = {number: [] for number in numbers}
        self.texts: dict[int, list[Text]] = {number: [] for number in numbers}
        for path in self.every:
            for number in self._numbers_in(path):
                self.paths[number].append(path)
        for file in chain(texts.documents(project, self.every), texts.not_checked_out(project)):
            for number in self._numbers_in(file.document.text):
                self.texts[number].append(file)

    def _numbers_in(self, text: str) -> list[int]:
        if "" in self._wanted:
            text = placeholders_as_zeros(text)
        if len(self._wanted) == 1:  # a plain search is many times quicker, and the finder sorts out the rest
            return [number for number in self._wanted.values() if str(number) in text]
        written = {digits.lstrip("0") for digits in _NUMBER.findall(text)}
        return [self._wanted[digits] for digits in written if digits in self._wanted]


def waiting_drafts(project: Project, inventory: Inventory) -> list[Record]:
    """The drafts named like `NNNN-cache.md`, each as a record with the number 0. Templates are left out."""
    series = inventory.series
    names = {}
    for path in (*inventory.others, *inventory.unread):
        zeroed = placeholders_as_zeros(path)
        place = split_draft(path) if zeroed != path and not layouts.split(path) else None
        if place and inventory.series.members([zeroed]) and not _is_named_as_a_template(place.name.slug):
            names[path] = place.name
    if not names:
        return []
    template = templates.find(project, series)
    paths = [path for path in names if not (template and inventory.snapshot.text(path) == template)]
    described = zip(paths, inventory.snapshot.metadata(series.folder, paths, "waiting"), strict=True)
    return [Record(path, names[path], metadata, series) for path, metadata in described if not metadata.is_pointer]


def drafts_named(project: Project, inventories: list[Inventory], typed: str) -> list[Record]:
    """The drafts that a path, a filename or an id means."""
    typed = typed.strip().replace("\\", "/").rstrip("/")
    if placeholders_as_zeros(typed) == typed:
        return []
    drafts = [draft for inventory in inventories for draft in waiting_drafts(project, inventory)]
    return at_path(project, drafts, typed) or [draft for draft in drafts if typed in (draft.id, draft.name.filename)]


def _is_named_as_a_template(slug: str) -> bool:
    words = re.split(r"[\W_]+", slug)
    return words[-1] == "template" or _STANDS_FOR_ANY_TITLE.issuperset(words)


class Surroundings:
    def __init__(self, survey: Survey, inventory: Inventory, base: str | None) -> None:
        self.survey, self.inventory = survey, inventory
        self.project = project = survey.project
        self.branches = Branches(survey, base) if project.repo else None
        if self.branches and base:
            self.branches.require_base()
        self.history = history_of(self.branches) if self.branches else None
        self._finder = CollisionFinder(self.branches, inventory) if self.branches else None
        waiting = waiting_drafts(project, inventory)
        self._records = grouped([*inventory.records, *waiting], lambda record: record.number)
        self.subject = Subjects(inventory, survey, waiting).of

    def numbered_after(self, record: Record) -> list[Record]:
        """`12.1` and `12a` for 12, and `12.1.1` for `12.1`."""
        sub = record.name.sub
        below = (other for other in self._records[record.number] if other.name.sub != sub)
        return [other for other in below if not sub or other.name.sub.startswith(f"{sub}.")]

    def has_rival(self, record: Record, subject: Subject) -> bool:
        """In this tree, on another ref's tip, or in a sibling worktree."""
        finder = self._finder if subject.others else None
        is_elsewhere = finder and (finder.of([record]) or any(worktree_rivals(self.survey, finder, [record]).values()))
        return len(subject.titles) > 1 or bool(is_elsewhere)

    def number_given_elsewhere(self, record: Record) -> int | None:
        return self._finder.moved_to(record) if self._finder and record.number else None

    def place_in_line(self, record: Record) -> int:
        """How many records, of those that this branch collides with too, will ask for a number before this one.

        Each clone works out the same order, so those that move at once, with no shared claims, end up apart.
        """
        if self.branches is None or self.survey.options.remote:
            return 0
        movers = [one for _, *others in self._collisions for one in others if not one.idle]
        keepers = [keeper for keeper, *_ in self._collisions]  # a job may tell one to move too
        tracking = {name for name, ref in self.branches.full_names.items() if not ref.startswith("refs/heads/")}
        # This clone's own claims keep its own branches apart.
        line = [one for one in dict.fromkeys(movers + keepers) if one.is_here or tracking.intersection(one.refs)]
        places = (place for place, one in enumerate(line) if one.is_here and one.path == record.path)
        return next(places, 0) if any(not one.is_here and one in movers for one in line) else 0

    def told_to_make_way(self, record: Record) -> list[Holder]:
        """If this record keeps its number, the rivals on live branches that `doctor` tells to move."""
        others = (
            one for keeper, *rest in self._collisions if keeper.is_here and keeper.path == record.path for one in rest
        )
        return [one for one in others if not (one.is_here or one.idle)]

    @cached_property
    def _collisions(self) -> list[tuple[Holder, ...]]:
        """The records in each of this branch's, the keeper first."""
        finder = self._finder
        return (
            [precedence.across_refs(finder.branches, [own, *rivals]) for _, own, rivals in finder.collisions]
            if finder
            else []
        )


class RecordMove:
    """All that does not depend on the new name is worked out once, since a lost race changes only that."""

    def __init__(self, setting: Surroundings, corpus: Corpus, record: Record) -> None:
        self._setting, self._project, self.record = setting, setting.project, record
        subject, paths = setting.subject(record), corpus.paths[record.number]
        self._namesakes = namesake_folders(self._project, record.series, record.name, paths)
        self.subject = subject._replace(named_after=named_after(subject, paths, self._namesakes))
        finder = Finder(self.subject)
        self._cited = [line for file in corpus.texts[record.number] for line in finder.lines(file)]

    @cached_property
    def is_contested(self) -> bool:
        return self.record.number != 0 and self._setting.has_rival(self.record, self.subject)

    def entries(self, new: Name) -> list[PlannedMove]:
        """The record's own first."""
        moves = {}
        for path, name in self.subject.own.items():
            entry = layouts.entry_of(path, name)
            moves[entry] = posixpath.join(posixpath.dirname(entry), self._renamed(name, new).filename)
        around = [folder for folder in self.subject.named_after if is_within(self.record.path, folder)]
        if around:
            moves = self._with_its_folder(moves, around[0], new)
        own = [PlannedMove(old, "record", {old: target}, Action.FOLLOWS) for old, target in moves.items()]
        others = [self._named_entry(path, new) for path in self.subject.named_after if path not in around]
        return [*own, *(entry for entry in others if entry.moves != {entry.path: entry.path})]

    def lines(self, new: Name) -> list[Line]:
        old, found = self.record.name, []
        for line in self._cited:
            # Where the number stays, only a whole name changes.
            ours = (
                one
                for one in line.mentions
                if one.certainty not in _OF_SOMETHING_ELSE and (one.name or new.key != old.key)
            )
            if spots := [decisions.spot_for(line, mention, old, new, self._rule(line, mention)) for mention in ours]:
                found.append(Line(line.file.path, line.number, line.text, spots))
        return found

    def rule_on_a_subtask(self, subtask: Record) -> Ruling:
        """Whether a subtask moves with this record, judged by who wrote its first line."""
        if not subtask.name.sub.startswith("."):
            return Ruling(Action.LISTED, "it is a record of its own, numbered after this one")
        if not self.is_contested:
            return Ruling(Action.FOLLOWS)
        line = self._first_lines[subtask.path]
        return self._inference.rule(line, line.mentions[0])

    def _rule(self, line: Cited, mention: Mention) -> Ruling:
        certainty = mention.certainty
        if certainty is Certainty.CERTAIN:
            return Ruling(Action.FOLLOWS)
        if certainty is Certainty.KEY:
            return Ruling(Action.INFERRED, certainty.value)
        if certainty in (Certainty.DOUBTFUL, Certainty.FOREIGN):
            return self._rule_on_a_doubtful_one(line, mention)
        return self._rule_on_a_short_one(line, mention)

    def _rule_on_a_doubtful_one(self, line: Cited, mention: Mention) -> Ruling:
        is_a_draft = self.record.number == 0
        if is_a_draft and not (mention.name or self.subject.owns(line.file.path)):
            return Ruling(Action.STAYS)
        origin = self._inference.origins.get(line.key) if self.is_contested else None
        if origin and origin.seen is Seen.RIVAL and self._inference.rule(line, mention).action is Action.STAYS:
            return Ruling(Action.STAYS)
        return Ruling(Action.LISTED, mention.certainty.value)

    def _rule_on_a_short_one(self, line: Cited, mention: Mention) -> Ruling:
        if self.record.number == 0:
            return self._inference.rule_for_a_draft(line, mention)
        path = line.file.path
        namesake = as_near_as_ours(path, self.record.series.folder, self._namesakes)
        if namesake and not self.subject.owns(path):
            unsure = Ruling(Action.LISTED, f"{namesake} has that number too")
            return self._inference.by_its_place(line, mention) or unsure
        return self._inference.rule(line, mention) if self.is_contested else Ruling(Action.FOLLOWS)

    @cached_property
    def _inference(self) -> Inference:
        return Inference(self._setting.history, self.subject, [*self._cited, *self._first_lines.values()])

    @cached_property
    def _first_lines(self) -> dict[str, Cited]:
        """A stand-in for the first line of each subtask, such as `12.1`, by its path."""
        found = {}
        for subtask in self._setting.numbered_after(self.record):
            path, place, data, *_ = plan_edit(self._project, subtask.path)
            file = Text(path, place, data, decode(data))
            found[subtask.path] = Cited(file, 1, subtask.title, [Mention(0, 0, Certainty.SHORT)], "")
        return found

    def _renamed(self, name: Name, new: Name) -> Name:
        """The new name of one of the record's files. A translation or an addendum keeps its own suffix."""
        old = self.record.name
        if name == old:
            return new
        tail = new.tail + name.tail.removeprefix(old.tail) if name.tail.startswith(old.tail) else name.tail
        return with_parts(name, new.lead if name.lead == old.lead else name.lead, new.digits, new.sub, tail)

    def _named_entry(self, path: str, new: Name) -> PlannedMove:
        ruling = Ruling(Action.LISTED, "it is named after the record")
        if self._project.locate(path).is_dir() and holds_assets(self.subject, path, is_contested=self.is_contested):
            ruling = Ruling(Action.FOLLOWS)
        elif self.is_contested and self._inference.was_there_before(path):
            ruling = Ruling(Action.STAYS)
        return PlannedMove(path, "named", {path: self._named_anew(path, new)}, *ruling)

    def _named_anew(self, path: str, new: Name) -> str:
        folder, filename = posixpath.split(path)
        number = number_in_filename(placeholders_as_zeros(filename), self.record.name)
        if number is None:
            return path
        start, end = number.span()
        written = ids.respelled(filename[start:end], new.digits, new.sub)
        return posixpath.join(folder, spliced(filename, (start, end), written))

    def _with_its_folder(self, moves: dict[str, str], folder: str, new: Name) -> dict[str, str]:
        """The moves for a record like `0012-x/0012-x.md`, file by file, so that none lies within another."""
        home = self._project.locate(folder)
        target = self._named_anew(folder, new)
        paths = sorted(self._project.display(one) for one in home.rglob("*") if one.is_symlink() or one.is_file())
        return {old: moves.get(old, old).replace(folder, target, 1) for old in (*moves, *paths)}


def with_parts(name: Name, lead: str, digits: str, sub: str, tail: str) -> Name:
    """A name of the same kind, which must be read as having that number."""
    stem = lead + digits + sub + tail
    new = names.parse_stem(stem, name.suffix)
    if new is None or new.key != (int(digits), sub.lower()):
        message = f"{stem}{name.suffix} would not be read as record {int(digits)}{sub}"
        raise RefusalError(message, "choose another number with --to")
    return new

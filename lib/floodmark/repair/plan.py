"""Planning a renumber: which files move, and what each text becomes."""

import os
import posixpath
import re
from pathlib import Path

from floodmark.citations import find, namesakes, texts
from floodmark.citations.blame import Authorship, Meant
from floodmark.citations.find import Certainty, Mention, Subject
from floodmark.errors import RefusalError
from floodmark.hermit import asks
from floodmark.hermit import paths as hermit_paths
from floodmark.numbering.branches import Branches
from floodmark.numbering.collisions import Rivalry
from floodmark.numbering.survey import Survey
from floodmark.records import frontmatter, names, store
from floodmark.records.numerals import SUB
from floodmark.records.store import Edit, Inventory, Record
from floodmark.repair.journal import Ambiguity, Plan
from floodmark.support import git
from floodmark.support.encoding import one_line


class Planner:
    def __init__(self, survey: Survey, inventory: Inventory, record: Record, base: str | None) -> None:
        self._project = project = survey.project
        self._record = record
        key = record.name.key
        here = {path: name for path, name in inventory.held.items() if name.key == key}
        beside = names.companions(here.values())
        own = {record.path: record.name} | {
            path: name for path, name in here.items() if beside.get(name) == record.name
        }
        anywhere = (survey.history, *survey.siblings.values())
        others = {
            p: name for held in anywhere for p, name in held.items() if name.key == key and name not in own.values()
        }
        others |= {path: name for path, name in here.items() if path not in own}
        hosted = namesakes.repository_names(project)
        self._subject = Subject(
            record.name, own, others, inventory.labels(), record.series.folders, inventory.snapshot.exists, hosted
        )
        branches = Branches(survey, project.repo, base) if project.repo else None
        rival_is_here = any(other.name.key == key and other.path != record.path for other in inventory.records)
        self._contested = rival_is_here or self._has_rival_elsewhere(survey, inventory, branches)
        self._authorship = Authorship(branches, self._subject, rival_is_here) if self._contested else None
        self._places = texts.places(project)
        self._namesakes = namesakes.namesake_folders(project, record, self._places)
        target = project.locate(record.path).resolve()
        links = [
            path
            for path, place in self._places.items()
            if place.is_symlink() and os.path.realpath(place) == str(target)
        ]
        namesakes.note_what_is_out_of_reach(project, record, links)

    def _has_rival_elsewhere(self, survey: Survey, inventory: Inventory, branches: Branches | None) -> bool:
        if branches is None:
            return False
        rivalry = Rivalry(branches, inventory)
        in_worktrees = {path for held in survey.siblings.values() for path in held if path in self._subject.others}
        live = set(map(names.filename_of, in_worktrees)) - rivalry.retired(in_worktrees)
        return bool(live or rivalry.of([self._record]))

    def plan(self, number: int, digits: str) -> Plan:
        project = self._project
        moves = {
            path: posixpath.join(posixpath.dirname(path), name.lead + digits + name.filename[len(name.short_id) :])
            for path, name in self._subject.own.items()
        }
        new_id = names.filename_of(moves[self._record.path])[:-3]
        edits: dict[str, Edit] = {path: store.plan_edit(project, path, str) for path in moves}
        ambiguous: list[Ambiguity] = []
        for path, place, data, document in texts.documents(project, self._places):
            if place == hermit_paths.state_file(project, asks.FILENAME):
                continue
            text, doubts = self._rewritten(path, place, document.text, digits)
            if path == self._record.path:
                text = self._with_id(text, new_id, digits)
            ambiguous += [doubt._replace(path=moves.get(path, path)) for doubt in doubts]
            if text != document.text:
                try:
                    edits[path] = Edit(path, project.writable(place), data, document.encode(text))
                except RefusalError as error:
                    raise RefusalError(f"{path} cites the record, but {error.message}", error.hint) from error
        new_name = names.parse(f"{new_id}.md")
        if new_name is None or new_name.key != (number, ""):
            raise RefusalError(f"{new_id}.md would not be read as record {number}", "choose another number with --to")
        if self._record.series.is_proposal and (
            edit := asks.retargeted(project, self._record, new_name, self._contested)
        ):
            edits[edit.path] = edit
        return Plan(self._record.id, new_id, number, moves, list(edits.values()), self._staged(moves, edits), ambiguous)

    def _rewritten(self, path: str, place: Path, text: str, digits: str) -> tuple[str, list[Ambiguity]]:
        parts: list[str] = []
        doubts: dict[int, Ambiguity] = {}
        copied = counted = 0
        line, lines = 1, text.count("\n") + (not text.endswith("\n"))
        for mention in find.find(text, path, self._subject):
            line, counted = line + text.count("\n", counted, mention.start), mention.start
            verdict = self._verdict(path, place, mention, line, lines)
            if verdict is True:
                parts += [
                    text[copied : mention.start],
                    self._spelled(text[mention.start : mention.end], mention, digits),
                ]
                copied = mention.end
            elif verdict:
                start = max(text.rfind("\n", 0, mention.start) + 1, mention.start - 60)
                excerpt = one_line(text[start : mention.end + 60].partition("\n")[0])
                doubts.setdefault(line, Ambiguity(path, line, excerpt, verdict))
        return "".join(parts) + text[copied:], list(doubts.values())

    def _verdict(self, path: str, place: Path, mention: Mention, line: int, lines: int) -> bool | str:
        """True to follow, False to stay, or why nobody can tell."""
        if hermit_paths.is_off_limits(self._project, place):
            return "hermit's tasks/ is never written to"
        if mention.certainty is not Certainty.SHORT:
            return mention.certainty is Certainty.CERTAIN or mention.certainty.value
        if self._record.name.number == 0:  # every draft's placeholder
            return path in self._subject.own
        if namesake := namesakes.as_near_as_ours(path, self._record.series.folder, self._namesakes):
            return f"{namesake} has that number too"
        meant = self._authorship.of(place, line, lines) if self._authorship else Meant.OURS
        return meant is Meant.OURS or (meant is not Meant.RIVAL and meant.value)

    def _spelled(self, old: str, mention: Mention, digits: str) -> str:
        """The new number, padded if the old one was."""
        if mention.in_name:
            return digits
        width = len(old) - len(self._record.name.sub)
        return digits.lstrip("0").zfill(width if old[0] == "0" else 0)

    def _with_id(self, text: str, new_id: str, digits: str) -> str:
        """Following its mentions mends a right id. A short, missing or wrong one is set outright."""
        head = frontmatter.read(text)
        written = head.text("id")
        if head.fault:
            return text
        if self._record.series.is_proposal:
            return text if written == new_id else frontmatter.set_fields(text, {"id": new_id})
        if (key := names.id_key(written)) and key != (int(digits), ""):
            mended = re.sub(rf"[0-9]+{SUB}?", digits, written, count=1)
            return frontmatter.set_fields(text, {"id": frontmatter.Digits(mended) if mended.isdigit() else mended})
        return text

    def _staged(self, moves: dict[str, str], edits: dict[str, Edit]) -> list[str]:
        """What to put in the index, so that the next commit holds the repair and none of the user's other work."""
        project = self._project
        if project.repo is None:
            return []
        tracked, changed = (
            {path.removeprefix(project.git_prefix) for path in git.listed_files(project.repo, project.git_prefix, *how)}
            for how in (["--cached"], ["--modified"])
        )
        if self._record.path not in tracked:
            return []
        left = sorted(path for path in edits if path in changed and path not in moves)
        if left:
            project.note(f"not staged, since they hold other changes too: {', '.join(left)}")
        clean = [path for path in edits if path in tracked and path not in left]
        return [*clean, *(new for old, new in moves.items() if old in tracked)]

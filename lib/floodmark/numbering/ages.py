"""How old a record is, and how long it has gone without an edit. A clone resets every file's time, so git is asked."""

import functools
import os
from datetime import UTC, datetime
from itertools import chain

from floodmark.numbering import local
from floodmark.numbering.survey import Survey
from floodmark.project import Project
from floodmark.records.series.definition import Series
from floodmark.records.store import Record
from floodmark.support import cache, clock, git
from floodmark.support.errors import GitError


class Ages:
    """A project's records as of one moment. A series' history is read once, when it is first needed."""

    def __init__(self, project: Project) -> None:
        self._project, self.now = project, project.now()
        self._history, self._changed = functools.cache(self._read_history), functools.cache(self._read_changed)

    def of(self, record: Record) -> int | None:
        """The days since its own date, or else since its first commit. None if it has neither."""
        if created := clock.parse(record.metadata.created, self._project.zone):
            return self.days_since(created)
        first = self._history(record.series)[0].get(record.name.filename)
        return self.days_since(_moment(first)) if first else None

    def last_edited(self, record: Record) -> datetime | None:
        """Its last commit if it is committed and unchanged, or else its file's time."""
        last = self._history(record.series)[1].get(record.path)
        try:
            if last and record.path not in self._changed(record.series):
                return _moment(last)
            return _moment(os.stat(self._project.locate(record.path)).st_mtime)
        except OSError:
            return None

    def _read_history(self, series: Series) -> tuple[dict[str, int], dict[str, int]]:
        try:
            return _read(local.survey(self._project, series))
        except GitError as error:
            self._project.note(f"ages are from the files alone, since {error.message}")
            return {}, {}

    def _read_changed(self, series: Series) -> set[str]:
        repo = self._project.repo
        return set(repo.from_root(git.changed_on_disk(repo, "HEAD", series.pathspecs)))

    def days_since(self, moment: datetime | None) -> int | None:
        """In calendar days, so that an answer stays the same all day."""
        if moment is None:
            return None
        return max((self.now.date() - moment.astimezone(self.now.tzinfo).date()).days, 0)


def _read(survey: Survey) -> tuple[dict[str, int], dict[str, int]]:
    """When each record was first committed, by its filename; and when last, by its path."""
    project, head = survey.project, survey.tips.head
    if head is None:
        return {}, {}
    store = project.cache_file("touches", f"{project.checkout_key} {survey.series.name}")
    first: dict[str, int] = {}
    last: dict[str, int] = {}
    log = cache.remembered(
        store,
        [head, *survey.pathspecs, *survey.tips.shallow],
        lambda: list(git.changes(project.repo, [head], survey.pathspecs, "ADM")),
    )
    for commit, _, time, *touched in reversed(log):
        paths = set(map(survey.root_path, chain(*touched)))
        names = [survey.history[path] for path in paths & survey.history.keys()]
        last |= dict.fromkeys(paths, time)
        # Where a shallow clone's history stops, a record may be of any age.
        born = 0 if commit in survey.tips.shallow else time
        # One that is given a new number or a new slug, in a commit that also takes away its old name, keeps its age.
        earlier = {
            key: first[name.filename]
            for name in names
            if name.filename in first
            for key in (name.key, name.tail)
            if key
        }
        for name in names:
            first.setdefault(name.filename, earlier.get(name.tail, earlier.get(name.key, born)))
    return first, last


def _moment(timestamp: float) -> datetime | None:
    try:
        return datetime.fromtimestamp(timestamp, UTC)
    except (ValueError, OverflowError):
        return None

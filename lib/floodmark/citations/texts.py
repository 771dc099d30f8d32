"""The project's text files: which are searched for citations, and which are never rewritten."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from floodmark.citations.grammar import Form, Grammar
from floodmark.markup.ids import Key
from floodmark.project import REPORTS, Project
from floodmark.records import layouts, names, series
from floodmark.records.names import Name
from floodmark.records.series.definition import Series
from floodmark.records.store import Inventory
from floodmark.records.trees import OnDisk, every_file, left_out
from floodmark.support import files, git, progress, regex
from floodmark.support.encoding import Decoded, decode, plain
from floodmark.support.words import some

if TYPE_CHECKING:
    from floodmark.numbering.survey import Survey

_NEVER_IN_TEXT = regex.lazy(rb"[\x01-\x06\x0e-\x19]|\0{4}")  # a lone NUL may be a slip

_BY_SUFFIX = {
    ".pdf": "it is a PDF",
    **dict.fromkeys((".patch", ".diff"), "it is a patch, which has to match what it is applied to"),
    **dict.fromkeys((".jsonl", ".ndjson"), "it is a log, which is only ever added to"),
}
_MIGRATIONS = regex.lazy(r"(?:^|/)(?:[\w.]*[-_])?(?:migrations?|migrate|drizzle|db/changelog|alembic/versions)/", re.I)
_VERSIONED = regex.lazy(r"(?:^|/)(?:[Vm]?[0-9]|[0-9a-f]{12}_)[^/]*(?:/[^/]+)?$|\.sql$")
_FLYWAY = regex.lazy(r"V[0-9][0-9._]*__.*\.sql")
_LOCK = regex.lazy(r".*(?:\.lock|\.lockfile|[-.]lock\.(?:json|ya?ml|hcl|toml))|go\.sum|npm-shrinkwrap\.json")
_RECORDING = regex.lazy(r"\.(?:cast|har|vcr|ttyrec)$|(?:^|/)_*(?:(?:vcr_)?cassettes|recordings)_*/")

_CURRENT_FEATURE = ".specify/feature.json"  # git ignores it, and spec-kit goes by it
_DIGITS = regex.lazy("[0-9]{1,30}")
_URL = regex.lazy(r"://[^\s<>\"')\]]*\Z")
_FOLDER = regex.lazy(r"(?<![\w.-])([\w.-]*\w)/\Z")
_LINKED_TO_A_URL = regex.lazy(r"[^\[\]\n]{0,200}+\]\(<?\w+://")
_LONGEST_URL = 500
PATH = regex.lazy(r"(?<![\w./@~:-])(?=[\w@-]*+[./])(?:\.{0,2}/)*+([\w.@-]+(?:/[\w.@\[\]-]+)*)(?<![.\]])")
CitedNumbers = dict[Key, tuple[int, str]]
"""For each number that a file cites: the first line that does, and the number as it is written."""


class Text(NamedTuple):
    path: str
    place: Path
    data: bytes
    document: Decoded


def documents(
    project: Project, paths: Iterable[str] | None = None, passed_over: Callable[[str, str], None] | None = None
) -> Iterator[Text]:
    """Each text file, in order. What cannot be read is noted, or given to `passed_over` with the reason."""
    passed_over = passed_over or (lambda path, reason: project.note(f"not searched for citations: {path}: {reason}"))
    may_read = cache(project.may_read)
    for path in progress.track(sorted(every_path(project) if paths is None else paths), "searching for citations"):
        place = place_of(project, path)
        if path in REPORTS or place.name in project.host.own_files or files.is_temporary(place.name):
            continue
        # A submodule is a folder, and a link within the project is searched under its target's name.
        is_link = place.is_symlink()
        if not (place.is_file() and may_read(place if is_link else place.parent)) or is_link:
            continue
        try:
            with open(place, "rb") as stream:
                opening = stream.read(8192)
            if b"\0" in opening and _NEVER_IN_TEXT.search(opening) and decode(opening).fault:
                continue
            data = files.read(place)
        except OSError as error:
            passed_over(path, error.strerror or str(error))
            continue
        if not (document := decode(data)).fault:
            yield Text(path, place, data, document)
        elif not _NEVER_IN_TEXT.search(data):
            passed_over(path, document.fault)


def every_path(project: Project) -> set[str]:
    """The files to search. Records and the host's files count even if git ignores them."""
    found = {
        _CURRENT_FEATURE,
        *(git.listed_files(project.repo, untracked=True) if project.repo else every_file(project.root)),
    }
    if (host := _hosts_folder(project)) and project.may_read(host):
        found.update(f"{host.name}/{path}" for path in every_file(host))
    for one in series.find(project):
        found.update(filter(layouts.is_document, one.listing(OnDisk(project))))
    return found


def place_of(project: Project, path: str) -> Path:
    """Where one of `every_path` is. From a linked worktree, the host's untracked files are the main checkout's."""
    place = project.locate(path)
    host = _hosts_folder(project)
    if host and path.startswith(f"{host.name}/") and not place.exists():
        return host.parent / path
    return place


def _hosts_folder(project: Project) -> Path | None:
    """The host's folder, if its files cite this checkout's records. git ignores it, so it has to be walked."""
    home = project.host.folder
    return home if home and (home.parent == project.root or project.shares_proposals) else None


def not_checked_out(project: Project) -> Iterator[Text]:
    """The text files outside a sparse checkout, as the index has them. What a partial clone lacks is noted."""
    entries = {path: entry.oid for path, entry in left_out(project).items() if path not in REPORTS}
    if not entries:
        return
    not_fetched = git.not_fetched(project.repo)
    if absent := sorted(path for path, oid in entries.items() if oid in not_fetched):
        project.note(f"not searched for citations, being outside this sparse, partial clone: {some(absent)}")
    for path, data in git.read(project.repo, {path: oid for path, oid in entries.items() if oid not in not_fetched}):
        if not (document := decode(data)).fault:
            yield Text(path, project.root / path, data, document)


def is_excluded(project: Project, path: str, globs: Iterable[str] = ()) -> bool:
    """By the config or by these globs. One matches a file or any folder above it; with no `/`, at any depth."""
    for written in (*project.config.renumber_exclude, *globs):
        glob = written.removeprefix("./").rstrip("/")
        spellings = {glob.lstrip("/"), glob.replace("**/", "").lstrip("/")}
        candidates = names.way_down(path) + ([] if "/" in written.rstrip("/") else path.split("/"))
        if any(fnmatchcase(candidate, spelling) for candidate in candidates for spelling in spellings):
            return True
    return False


def is_migration(path: str) -> bool:
    if _FLYWAY.fullmatch(names.filename_of(path)):
        return True
    folder = _MIGRATIONS.search(path)
    return bool(folder and _VERSIONED.search(path[folder.end() :])) and not layouts.is_document(path)


def why_never_edited(path: str) -> str:
    """Empty unless a tool wrote the file, and would notice a change."""
    if _LOCK.fullmatch(names.filename_of(path)):
        return "it is a lock file"
    if _RECORDING.search(path) and not layouts.is_document(path):
        return "it is a recording"
    return _BY_SUFFIX.get(posixpath.splitext(path)[1].lower(), "")


def files_citing(
    project: Project,
    series: Series,
    is_wanted: Callable[[int], bool],
    known: Iterable[Name] = (),
    among: Iterable[str] | None = None,
) -> dict[int, list[str]]:
    """For each wanted number that is cited, the files that cite it, in order.

    `known` are names that the numbers have had. They count as citations even with no label or folder before them.
    """
    grammar = Grammar(series, known=[name for name in known if is_wanted(name.number)])
    found: dict[int, list[str]] = {}
    for path, _, _, document in documents(project, among):
        # Most files have none of the numbers at all, which is many times quicker to tell.
        if not any(is_wanted(int(digits)) for digits in set(_DIGITS.findall(document.text))):
            continue
        for number in {citation.number for citation in grammar.citations(document.text, path)}:
            if is_wanted(number):
                found.setdefault(number, []).append(path)
    return found


def sure_citations(survey: "Survey", inventory: Inventory, files: Mapping[str, str]) -> dict[str, CitedNumbers]:
    grammar = Grammar(inventory.series, inventory.labels)
    found: dict[str, CitedNumbers] = defaultdict(dict)
    for path, text in files.items():
        for number, sub, start, end, form in grammar.citations(text, path):
            if (
                form in (Form.SHORT, Form.PATH)
                and (number, sub) not in found[path]
                and _is_ours(survey, text, start, end, number)
            ):
                found[path][number, sub] = text.count("\n", 0, start) + 1, text[start:end]
    return found


def _is_ours(survey: "Survey", text: str, start: int, end: int, number: int) -> bool:
    """Not if it is in a URL or in another folder, nor `RFC 7807`, far above this series' numbers."""
    before, ours = text[max(start - _LONGEST_URL, 0) : start], survey.series
    if _URL.search(before) or _LINKED_TO_A_URL.match(text, end):
        return False
    folder = found[1].lower() if (found := _FOLDER.search(before)) else "0"
    # `ADR-11/12` has no folder, but `adrs/12` may mean `docs/decisions`.
    if not (
        folder.isdigit()
        or folder.startswith(ours.labels)
        or folder in (names.filename_of(own).lower() for own in ours.folders)
    ):
        return False
    return not (
        "rfc" in ours.labels and text[start] != "0" and number > survey.mark + survey.project.config.outlier_gap
    )


def texts_before_the_record(survey: "Survey", citing: list[tuple[Key, str]]) -> dict[tuple[Key, str], str]:
    """For each number and file, its text before there was such a record. A line of that cites another project's."""
    repo = survey.project.repo
    added = ((survey.added_by[survey.git_path(path)], name.key) for path, name in survey.history.items())
    births = {key: commit for (_, commit), key in sorted(added, reverse=True)}
    wanted = {(key, path): f"{births[key]}^:{repo.prefix}{path}" for key, path in citing if key in births}
    return dict.fromkeys(citing, "") | {key: plain(data) for key, data in git.read(repo, wanted)}

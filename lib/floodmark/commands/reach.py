"""Which records bear on which files, with nothing annotated. A short answer that is right beats a long one."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import filterfalse
from typing import NamedTuple

from floodmark.citations import texts
from floodmark.citations.texts import PATH, sure_citations, texts_before_the_record
from floodmark.markup.document import Document
from floodmark.numbering import local
from floodmark.project import Project
from floodmark.records import layouts, names
from floodmark.records.lookup import Successions
from floodmark.records.store import Inventory, Record
from floodmark.records.trees import every_file
from floodmark.support import cache, git, regex
from floodmark.support.tally import grouped
from floodmark.support.words import one_line, shortened

_SCOPE = regex.lazy(r"(?m)^(?:scope|affects):(.*(?:\n[ \t-].*)*)")
_GLOB = regex.lazy(r"""(!?)((?=[^\s"',]*[/*.])(?:\{[^{}\s]*\}|[^\s"',:\[\]{}])+)(["']?\s+negate: *true)?""")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]", "{": "(?:", ",": "|", "}": ")"}
_IDENTIFIER = regex.lazy(r"(?a)`(?:[\w:]+\.)*((?=\w{8})\w*?(?:[a-z][A-Z]|[A-Za-z]_[A-Za-z])\w*)(?:\(\))?`")
_RARE = 5
"""An identifier in more source files, or a file that more records name, tells nothing."""
_TIES = ("scope", "cites", "names", "identifier")
"""The strongest first. A folder above the file, or being changed in one commit, is right only half of the time."""


class Reason(NamedTuple):
    tie: str
    file: str
    message: str
    path: str
    line: int
    text: str
    """The last three give the line that shows it, in the file or in the record."""


_Ties = Iterator[tuple[Record, Reason]]


def bearing_on(project: Project, inventories: list[Inventory], wanted: Collection[str]) -> dict[Record, list[Reason]]:
    """The records for these files and folders, the best first. A superseded one gives way to its successor."""
    every = git.listed_files(project.repo) if project.repo else every_file(project.root)
    tops = tuple(f"{path}/".lstrip("/") for path in wanted if (project.root / path).is_dir())
    paths = {path for path in every if path.startswith(tops)}.union(wanted).difference(
        *(one.held for one in inventories)
    )
    files = {file.path: file.document.text for file in texts.documents(project, paths)}
    documents = {
        record: document
        for one in inventories
        for record, document in zip(one.records[::-1], one.documents(), strict=True)
    }
    ties = [*_by_scope(documents, paths), *(tie for one in inventories for tie in _by_citation(project, one, files))]
    ties += [*_by_name(documents, paths, every), *_by_identifier(project, documents, files)]
    successions = Successions(inventories)
    found: dict[Record, list[Reason]] = {}
    for record, reason in ties:
        for heir in successions.successors(record) or [record]:
            is_live = heir.stage in ("open", "in force")
            if is_live or (reason.tie == "cites" and not successions.successors(heir)):
                lead = "" if heir is record else f"it supersedes {record.id}, and "
                found.setdefault(heir, []).append(reason._replace(message=lead + reason.message))
    return dict(
        sorted(found.items(), key=lambda item: (_TIES.index(item[1][0].tie), -len(item[1]), -item[0].name.number))
    )


def _reason(tie: str, file: str, message: str, document: Document, position: int) -> Reason:
    line = document.text[document.text.rfind("\n", 0, position) + 1 : document.line_end(position)]
    return Reason(tie, file, message, document.path, document.line_at(position), shortened(one_line(line), 200))


def _by_scope(documents: Mapping[Record, Document], paths: set[str]) -> _Ties:
    for record, document in documents.items():
        scopes = _SCOPE.finditer(document.text, 0, document.head.body)
        covered: dict[str, int] = {}
        for glob in (glob for scope in scopes for glob in _GLOB.finditer(document.text, *scope.span(1))):
            pattern = re.sub(
                r"\*\*/?|.",
                lambda part: _WILDCARDS.get(part[0], re.escape(part[0])),
                glob[2].removeprefix("./").strip("/"),
            )
            covered |= dict.fromkeys(
                filter(re.compile(f"{pattern}(?:/|$)").match, paths), 0 if glob[1] or glob[3] else glob.start()
            )
        for path, position in sorted(covered.items()):
            if position:
                yield (
                    record,
                    _reason("scope", path, f"{path} is in the scope of {record.name.short_id}", document, position),
                )


def _by_citation(project: Project, inventory: Inventory, files: Mapping[str, str]) -> _Ties:
    words = (*inventory.labels, names.filename_of(inventory.series.folder).lower())
    files = {path: text for path, text in files.items() if any(map(text.lower().__contains__, words))}
    if not files:
        return
    survey = local.survey(project, inventory.series, inventory.held)
    cited = sure_citations(survey, inventory, files)
    before = texts_before_the_record(survey, [(key, path) for path in cited for key in cited[path]])
    for (key, path), earlier in before.items():
        line, numbered = cited[path][key][0], inventory.by_key.get(key, [])
        text = files[path].split("\n")[line - 1].strip()
        for record in [one for one in numbered if one.name.tail and one.id in text] or (
            [] if text in earlier else numbered
        ):
            yield (
                record,
                Reason(
                    "cites", path, f"{path} cites {record.name.short_id}", path, line, shortened(one_line(text), 200)
                ),
            )


def _by_name(documents: Mapping[Record, Document], paths: set[str], every: list[str]) -> _Ties:
    """By its whole path, or by an end of it that no other file has."""
    ours = {name for name in map(posixpath.basename, paths) if "." in name}
    alike = grouped({path for path in every if path[path.rfind("/") + 1 :] in ours} | paths, posixpath.basename)
    found: dict[tuple[Record, str], Reason] = {}
    for record, document in documents.items():
        for match in PATH.finditer(document.text) if any(map(document.text.__contains__, ours)) else ():
            if (name := posixpath.basename(match[1])) in ours:
                fitting = [path for path in alike[name] if f"/{path}".endswith(f"/{match[1]}")]
                path = fitting[0] if len(fitting) == 1 else match[1]
                if path in paths:
                    found.setdefault(
                        (record, path),
                        _reason("names", path, f"{record.name.short_id} names {path}", document, match.start()),
                    )
    times = Counter(path for _, path in found)
    return ((record, reason) for (record, path), reason in found.items() if times[path] <= _RARE)


def _by_identifier(project: Project, documents: Mapping[Record, Document], files: Mapping[str, str]) -> _Ties:
    said = [(record, match) for record, document in documents.items() for match in _IDENTIFIER.finditer(document.text)]
    known = {match[1] for _, match in said}
    users: dict[str, list[str]] = {}
    for path in filterfalse(layouts.is_document, files):
        for word in known.intersection(re.findall(r"\w{8,}", files[path])):
            users.setdefault(word, []).append(path)
    if not (users and project.repo):
        return
    # Counting a word reads every file, so it is done once a commit.
    store = project.cache_file("identifiers", project.checkout_key)
    head = str(git.commit_of(project.repo, "HEAD"))
    counts = cache.load(store).get(head, {})
    if new := users.keys() - counts.keys():
        found = Counter(word for path, word in git.words_in_files(project.repo, new) if not layouts.is_document(path))
        counts |= {word: found[word] for word in new}
        cache.save(store, {head: counts})
    users = {word: paths for word, paths in users.items() if counts[word] <= _RARE}
    shared = {(record, path): match for record, match in reversed(said) for path in users.get(match[1], ())}
    for (record, path), match in shared.items():
        message = f"{record.name.short_id} and {path} share {match[1]}"
        yield record, _reason("identifier", path, message, documents[record], match.start())

"""A new record's name and text. They are made whole before a number is claimed, so that bad input spends none."""

import posixpath
import string
from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import partial
from typing import NamedTuple

from floodmark import config
from floodmark.errors import UsageError
from floodmark.project import Project
from floodmark.records import frontmatter, metadata, names, templates
from floodmark.records.names import Name
from floodmark.records.schemes import conventions
from floodmark.records.schemes.scheme import Draft, Models
from floodmark.records.series import Series
from floodmark.records.slugs import slugify
from floodmark.records.snapshots import OnDisk
from floodmark.support import files
from floodmark.support.encoding import one_line

_LONGEST_FILENAME = 255


class NewRecord(NamedTuple):
    name: Name
    path: str
    data: bytes


def checked(
    series: Series, words: str, *, title: str, body: str, source: str, category: str, tags: Iterable[str]
) -> Draft:
    words, title = one_line(words), one_line(title)
    if not (words or title):
        raise UsageError("a record needs a slug or a title", "for example: floodmark allocate token-report")
    _check_category(series, category)
    if frontmatter.read(body).fields:
        raise UsageError("the body has frontmatter of its own", "give only the sections; allocate writes the rest")
    slug = slugify(words or title, underscores=not series.scheme.id_is_stem)
    status = "proposed" if title and body.strip() else "drafting"
    draft = Draft(slug, title or words, status, body, source, category, tuple(dict.fromkeys(tags)))
    frontmatter.render([draft.title, source, category, *draft.tags])  # refuses what a field cannot hold
    return draft


def compose(
    project: Project, series: Series, draft: Draft, number: int, known: Mapping[str, Name], *, stem: str = ""
) -> NewRecord:
    """`known` is the series' records: those in this tree, or failing that, in history. `stem` is a reserved id."""
    now = project.now()
    stem = stem or _free_stem(project, series, series.naming(known).stem(number, draft.slug), now)
    name = _name_of(stem, number)
    models = Models(templates.find(project, series), partial(_neighbours, project, known))
    data = series.scheme.compose(name, draft, now, models).encode("utf-8", "replace")
    read_back = metadata.extract(data)
    if len(data) > files.MAX_BYTES or read_back.fault not in ("", "absent"):
        raise UsageError(f"the new record would be unreadable: {read_back.detail or files.TOO_LARGE}")
    return NewRecord(name, posixpath.join(series.folder, name.filename), data)


def _check_category(series: Series, category: str) -> None:
    known = series.scheme.categories
    if known and category and category not in known:
        raise UsageError(f"unknown category '{category}'", config.suggestion(category, known))


def _free_stem(project: Project, series: Series, stem: str, now: datetime) -> str:
    if not series.scheme.id_is_stem:
        return stem
    timed = f"{stem}-{now:%H%M%S}"
    for letter in ("", *string.ascii_lowercase):
        if not (project.locate(series.folder) / f"{timed}{letter}.md").exists():
            return timed + letter
    return timed


def _name_of(stem: str, number: int) -> Name:
    filename = f"{stem}.md"
    if len(filename) > _LONGEST_FILENAME:
        raise UsageError(f"that slug makes a filename of {len(filename)} characters", "choose a shorter one")
    name = names.parse(filename)
    if name is None or name.key != (number, ""):
        raise UsageError(f"{filename} would not be read as record {number}", "choose another slug")
    return name


def _neighbours(project: Project, known: Mapping[str, Name]) -> list[tuple[Name, str]]:
    found = []
    for path in conventions.latest(known):
        text = OnDisk(project).text(path)
        if text.strip() and "\0" not in text:
            found.append((known[path], text))
    return found

"""A new record's name and text. They are made whole before a number is claimed, so that bad input spends none."""

import posixpath
import re
import shlex
import string
from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from floodmark.config import check_choice
from floodmark.markup import formats, frontmatter, frontmatter_editor
from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.records import layouts, metadata, names, templates
from floodmark.records.create import Draft, Models
from floodmark.records.layouts import Place
from floodmark.records.names import Name, slugify
from floodmark.records.series import entries, folder_names
from floodmark.records.series.definition import Series, latest_records
from floodmark.records.trees import OPEN_STAGES, OnDisk
from floodmark.support import files
from floodmark.support.errors import UsageError
from floodmark.support.tally import commonest
from floodmark.support.words import one_line, some, to_run

_LONGEST_FILENAME = 255


class NewRecord(NamedTuple):
    name: Name
    path: str
    data: bytes
    beside: Mapping[str, bytes] = {}
    """Its metadata file, if the latest record has one."""


def checked_draft(series: Series, given: Draft) -> Draft:
    """What the writer gave, with a slug and a title made from the words typed. Bad input is refused."""
    words, title, status = map(one_line, (given.slug, given.title, given.status))
    body, source, category = given.body, given.source, given.category
    if not (words or title):
        raise UsageError("a record needs a slug or a title", f"for example: {to_run('allocate token-report')}")
    scheme = series.scheme
    check_choice("category", category, scheme.categories)
    check_choice("status", status.lower(), scheme.statuses)
    if frontmatter.read(body).fields:
        raise UsageError("the body has frontmatter of its own", "give only the sections; allocate writes the rest")
    is_complete = bool(title and body.strip())
    slug = slugify(words or title, any_script=not scheme.id_is_stem)
    if not title and (heading := re.match(r"\s*# +(\S.*)", body)):  # the record gets a heading of its own
        title = one_line(heading[1])
    if not title and words == slug and "-" in slug and not scheme.id_is_stem:  # `cache-layer` is `Cache layer`
        title = slug.replace("-", " ").capitalize()
    title = title or words
    tags = tuple(dict.fromkeys(given.tags))
    frontmatter_editor.render([title, status, source, category, *tags])  # refuses what a field cannot hold
    return Draft(slug, title, status, body, source, category, tags, is_complete)


def compose_record(
    project: Project, series: Series, draft: Draft, number: int, known: Mapping[str, Name], *, stem: str = ""
) -> NewRecord:
    """`known` is the series' records: those in this tree, or failing that, in history. `stem` is a reserved id."""
    now = project.now()
    for path in layouts.unread_among(known)[-3:]:
        project.note(f"{layouts.entry_of(path, known[path])} cannot be read as a record, but its number counts")
    latest = latest_records(known)
    document, models = _models(project, series, latest, known)
    stem = stem or _free_stem(project, series, series.naming(known).stem(number, draft.slug), now)
    is_file = document.startswith(".")
    filename = stem + document if is_file else stem
    if len(filename.encode("utf-8", "replace")) > _LONGEST_FILENAME:
        raise UsageError(f"that slug makes too long a filename ({len(filename)} characters)", "choose a shorter one")
    name = names.parse_stem(stem, document if is_file else "")
    if name is None or name.key != (number, "") or "/" in stem:
        raise UsageError(f"{filename} would not be read as record {number}", "choose another slug")
    place = Place(_folder_for(project, series, latest, stem), name, "" if is_file else document)
    project.writable(project.locate(place.path))
    made = Document(place.path, series.scheme.compose(place.name, draft, now, models))
    data = made.text.encode("utf-8", "replace")
    if made.head.is_broken:
        raise UsageError(f"the new record would be unreadable: {made.head.detail}")
    if len(data) > files.MAX_BYTES or b"\0" in data:
        raise UsageError(f"the new record would be unreadable: it holds a NUL, or is {files.TOO_LARGE.format(10)}")
    for option in ("tags", "source", "category"):
        if getattr(draft, option) and not (made.value(option) or (option == "tags" and made.value("labels"))):
            raise UsageError(f"a record in {series.place} has no place for its {option}", "leave that option out")
    beside = {}
    for filename in layouts.METADATA_FILES if place.inner else ():
        texts = OnDisk(project).texts([posixpath.dirname(path) + filename for path in latest])
        if others := [
            (known[path], metadata.fenced(text)) for path, text in zip(latest, texts.values(), strict=False) if text
        ]:
            fields = series.scheme.compose(place.name, draft._replace(body=""), now, Models("", others, ".md")).split(
                "---\n"
            )[1:2]
            beside[place.entry + filename] = "".join(fields).encode("utf-8", "replace")
    return NewRecord(place.name, place.path, data, beside)


def _models(project: Project, series: Series, latest: list[str], known: Mapping[str, Name]) -> tuple[str, Models]:
    """The new record's suffix, or its main document if it is to be a folder; and what it is modelled on."""
    if series.scheme.prefix:
        return ".md", Models(templates.find(project, series), [], ".md")
    places = layouts.places(latest)
    document = commonest([place.inner or place.name.suffix.lower() for place in places], "")
    markup = formats.of(document) if document else None
    neighbours = _neighbours(project, [path for path in latest if formats.of(path) is markup], known)
    template = templates.choose(project, series, [text for _, text in neighbours], markup)
    document = document or ("spec.md" if series.has_folders else formats.suffix_of(template.filename) or ".md")
    return document, Models(template.text, neighbours, formats.suffix_of(document))


def _neighbours(project: Project, paths: list[str], known: Mapping[str, Name]) -> list[tuple[Name, str]]:
    """The texts to model a new record on. Ignored records are left out, unless the new one is ignored too."""
    private = project.ignored([*paths, posixpath.join(posixpath.dirname(paths[0]), "new.md")]) if paths else set()
    if private.issubset(paths):
        paths = [path for path in paths if path not in private]
    texts = OnDisk(project).texts(paths)
    return [(known[path], texts[path]) for path in paths if texts[path].strip() and "\0" not in texts[path]]


def _folder_for(project: Project, series: Series, latest: list[str], stem: str) -> str:
    """The series' own folder, unless it sorts its records by stage, year or language, or gives each a folder."""
    if series.chosen_folder is not None:
        return series.chosen_folder
    used = [place.folder for place in layouts.places(latest)]
    if not used or series.folder in used or series.scheme.prefix:
        return series.folder
    if layouts.places(latest)[0].name.stem == posixpath.basename(used[0]):
        return posixpath.join(posixpath.dirname(used[0]), stem)
    for stage in (*OPEN_STAGES, "tasks", "accepted"):
        place = project.locate(folder := posixpath.join(series.folder, stage))
        # Where merging a record accepts it, there is no open stage, and the template shows where writers start.
        if (
            any(place.glob("0*0-template.*"))
            if stage == "accepted"
            else stage in series.subfolders or (stage in OPEN_STAGES and place.is_dir())
        ):
            return folder
    parent, name = posixpath.split(used[0])
    if parent == series.folder and entries.is_year(name):
        return posixpath.join(parent, str(project.now().year))
    is_its_language = parent == series.folder and folder_names.is_of_a_language(name) and len(series.subfolders) == 1
    return used[0] if is_its_language else series.folder


def insist_on_a_category(series: Series, record: NewRecord, known: Mapping[str, Name]) -> None:
    """Where every record lies in a subfolder for its subject, only the writer knows which is meant."""
    if series.subfolders and series.chosen_folder is None and layouts.places([record.path])[0].folder == series.folder:
        used = Counter(place.folder for place in layouts.places(known))
        choices = [folder for folder, _ in used.most_common() if not folder_names.is_stage(names.filename_of(folder))]
        if choices and series.folder not in used:
            raise UsageError(
                f"every record of {series.place} is in a subfolder: choose from {some(choices, 12)}",
                f"pass --series {shlex.quote(choices[0])}, or another; or make a new one, and pass it with --dir",
            )


def _free_stem(project: Project, series: Series, stem: str, now: datetime) -> str:
    if not series.scheme.id_is_stem:
        return stem
    timed = (f"{stem}-{now:%H%M%S}{letter}" for letter in ("", *string.ascii_lowercase))
    return next((one for one in timed if not project.has(posixpath.join(series.folder, f"{one}.md"))), stem)

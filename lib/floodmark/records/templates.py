"""Finding the template that a series' new records start from, wherever it is kept."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from floodmark.markup import Markup, formats
from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.records import layouts, names
from floodmark.records.conventions import blank_title
from floodmark.records.series.definition import Series
from floodmark.support import regex
from floodmark.support.encoding import plain
from floodmark.support.errors import UsageError, describe

_PROTOTYPE = regex.lazy(r"prototype\b", re.IGNORECASE)
_UNNUMBERED = regex.lazy(r"(?:[a-z]+[-_])?(?:0{3,}|(?:n{3,}|x{3,})(?:[-_].*)?)", re.IGNORECASE)
_OF_SOMETHING_ELSE = regex.lazy(r"pull.?request|issue|(?<![a-z])pr(?![a-z])", re.IGNORECASE)
_FILLER = frozenset(
    ("template", "templates", "prototype", "md", "nnnn", "nnn", "xxxx", "xxx", "record", "new", "decision")
)
_REAL_DATE = regex.lazy(r"(?im)^\W*(?:date|created)\W+20[0-9]{2}-[0-9]{2}-[0-9]{2}")
_PLACEHOLDER = regex.lazy(
    r"YYYY|NNN|XXX|\{[\w {]|\[[^\]\n]+\](?![(\[:])|<[a-z][^<>\n]* [^<>\n]*>|(?i:^\W*[^\n]{0,12}title\W*$)", re.M
)
_LONG = 6000
_OF_SPEC_KIT = ".specify/templates/spec-template.md"


class Template(NamedTuple):
    text: str = ""
    filename: str = ""


def find(project: Project, series: Series) -> str:
    """The text of the likeliest one. Empty if there is none."""
    return choose(project, series, []).text


def usual_text(project: Project, series: Series) -> str:
    """The same, to tell a record's own words by. A template that is missing is for `allocate` to report."""
    with suppress(UsageError):
        return find(project, series)
    return ""


def choose(project: Project, series: Series, neighbours: Sequence[str], markup: Markup | None = None) -> Template:
    """The configured one; else the nearest that is in the series' markup, and that its latest records bear out."""
    if series.options.template:
        return _configured(project, series)
    for place, is_own in _places(project, series):
        filename = place.name.removesuffix(".template")
        if not (place.is_file() and project.may_read(place)) or markup not in (None, formats.of(filename)):
            continue
        text = plain(project.read(place))
        is_special = bool(_other_words(place, series)) and is_own and not series.scheme.prefix
        if is_special and not blank_title(Document(filename, text)):  # a decision about templates is named so too
            continue
        if series.scheme.prefix or _is_followed(text, filename, neighbours, is_own=is_own, is_special=is_special):
            return Template(text, filename)
    return Template()


def _configured(project: Project, series: Series) -> Template:
    place = project.root / series.options.template
    hint = "correct `template` in the config"
    try:
        return Template(plain(project.read(place)), place.name.removesuffix(".template"))
    except OSError as error:
        raise UsageError(f"cannot read the template of series '{series.name}': {describe(error)}", hint) from error


def _places(project: Project, series: Series) -> Iterator[tuple[Path, bool]]:
    """Nearest first, each with whether it is surely meant for this series."""
    root, home = project.root, project.locate(series.folder)
    if series.scheme.id_is_stem and project.host.proposal_template:
        yield project.host.proposal_template, True
    if series.branches_hold_numbers:
        yield home.parent / _OF_SPEC_KIT, True
    elif series.has_folders and home.name == "specs":  # a package's, under the root's spec-kit
        yield root / _OF_SPEC_KIT, False
    for folder in (home, home / "templates", home / "tools"):
        yield from ((place, True) for place in _templates_in(project, folder, series))
    if series.scheme.prefix:
        return
    for filename in project.list_folder(home):  # `NNNN-title.md`, or `RFC-0000/README.md`
        for place in (
            _documents_at(project, home / filename) if _UNNUMBERED.fullmatch(layouts.without_suffix(filename)) else ()
        ):
            # A draft that waits for its number has the same sort of name, but a title of its own.
            blank = (
                project.may_read(place) and place.is_file() and blank_title(Document(place.name, project.text(place)))
            )
            if blank and "title" in blank.text.lower():
                yield place, True
    # Outside the series' folder, one must be named just "template", or for this kind of record.
    near = (home.parent, home.parent / "templates", root, root / "templates", root / "tools", root / "prototypes")
    for folder in (folder for folder in dict.fromkeys(near) if folder.is_relative_to(root)):
        yield from (
            (place, False) for place in _templates_in(project, folder, series) if not _other_words(place, series)
        )
    for folder in map(home.with_name, project.list_folder(home.parent) if home != root else ()):
        if folder.name != "templates" and _is_named_as_one(folder.name) and not _other_words(folder, series):
            yield from (
                (place, False)
                for place in _templates_in(project, folder, series) + _documents_at(project, folder / "0000")
            )


def _documents_at(project: Project, place: Path) -> list[Path]:
    """Itself, or if it is a folder its main document."""
    if layouts.is_document(place.name.removesuffix(".template")):
        return [place]
    return [place / main for main in layouts.main_documents(project.list_folder(place))[:1]]


def _templates_in(project: Project, folder: Path, series: Series) -> list[Path]:
    """The templates in a folder. Those named for another kind of document come last."""
    found = []
    for filename in filter(_is_named_as_one, project.list_folder(folder)):
        name = names.parse_stem(layouts.without_suffix(filename))
        is_a_record = name and (name.number or not name.slug.endswith("template"))  # as `0016-fork-the-template.md` is
        if not (is_a_record or _OF_SOMETHING_ELSE.search(filename) or filename.lower() == "templates"):
            found += _documents_at(project, folder / filename)
    return sorted(found, key=lambda place: (len(_other_words(place, series)), len(place.name), place.name))


def _is_named_as_one(filename: str) -> bool:
    return "template" in filename.lower() or bool(_PROTOTYPE.match(filename))


def _other_words(place: Path, series: Series) -> set[str]:
    """The words of its name that say neither "template" nor what the series is called."""
    filename = place.parent.name if layouts.is_main_document(place.name) else layouts.without_suffix(place.name)
    own = re.findall("[a-z]+", f"{' '.join(series.labels)} {names.filename_of(series.folder)}".lower())
    return set(re.findall("[a-z]+", filename.lower())) - _FILLER - {*own, *(word.removesuffix("s") for word in own)}


def _is_followed(template: str, filename: str, neighbours: Sequence[str], *, is_own: bool, is_special: bool) -> bool:
    """Not a record that is merely named so, nor a long guide, nor the template of something else."""
    if _REAL_DATE.search(template) and not _PLACEHOLDER.search(template):
        return False
    is_suspect = is_special or len(re.sub(r"(?s)<!--.*?-->", "", template)) > _LONG
    if len(neighbours) < 3 or (is_own and not is_suspect):
        return True
    sections = _sections(template, filename)
    used = [len(sections & _sections(text, filename)) for text in neighbours]
    return sorted(used)[len(used) // 2] >= len(sections) * (0.5 if is_suspect else 0.2) > 0


def _sections(text: str, filename: str) -> set[str]:
    return {heading.name for heading in Document(filename, text).headings[1:] if heading.level <= 2}

"""The rules about links to records that do not exist, and citations of numbers that have none."""

import posixpath
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from floodmark.checks.rule import Context, Finding, Rule
from floodmark.citations.renames import Renames, Trail, exists_in, place_in
from floodmark.indexes import index_paths
from floodmark.markup.document import Document
from floodmark.numbering.survey import Survey
from floodmark.project import Project
from floodmark.records import layouts, metadata, names, series
from floodmark.records.series.definition import Series
from floodmark.records.store import Inventory
from floodmark.support import regex

if TYPE_CHECKING:
    from floodmark.citations.grammar import Citation

_URL = regex.lazy(r"://[^\s<>\"')\]]*\Z")
_FOLDER = regex.lazy(r"(?<![\w.-])([\w.-]*\w)/\Z")
_LINKED_TO_A_URL = regex.lazy(r"[^\[\]\n]{0,200}+\]\(<?\w+://")
_LONGEST_URL = 500


def broken_link(rule: Rule, context: Context) -> Iterator[Finding]:
    renames = Renames(context.project, context.inventory, context.every_series)
    for source, number, targets in _linking_documents(context.inventory):
        paths = {target: _linked_from(source, target, context.project.git_prefix) for target in targets}
        broken = {target: series for target, path in paths.items() if (series := _series_that_lacks(context, path))}
        if not broken:
            continue
        from floodmark.citations.relink import (
            Relink,
            repointed,  # few runs need it
        )

        document = context.document(source)
        # Where there is no text, nobody will read the fix.
        trails = {target: renames.trail(paths[target] if document.text else "", source) for target in broken}
        relinks = {
            target: Relink(broken[target], paths[target], trail.destination)
            for target, trail in trails.items()
            if trail.destination
        }
        repair = (
            context.if_it_works(source, partial(repointed, relinks, context.project.git_prefix)) if relinks else None
        )
        links = metadata.record_links(document)
        for target, trail in trails.items():
            line = document.line_at(links[target].target[0]) if target in links else None
            message, its_repair = f"it links to {target}, which does not exist", repair if target in relinks else None
            yield rule.finding(number, [source], message, _fix(trail), target, line=line, repair=its_repair)


def _series_that_lacks(context: Context, path: str) -> Series | None:
    """The series in which a link's target is missing. Files beside a record's document are not checked."""
    for one in context.every_series if path not in context.inventory.held else ():
        if place := place_in(one, path):
            wanted = path if layouts.is_main_document(place.inner) else place.entry
            return None if exists_in(context.inventory, wanted) else one
    return None


def _linking_documents(inventory: Inventory) -> Iterator[tuple[str, int | None, list[str]]]:
    """Each one's path, its number, and its links to what is named like a record."""
    for record in inventory.records:
        if record.metadata.link_lines:
            yield record.path, record.name.number, record.metadata.link_lines.split("\n")
    for path, text in inventory.snapshot.texts(index_paths(inventory)).items():
        yield path, None, list(metadata.record_links(Document(path, text)))


def _fix(trail: Trail) -> str:
    if trail.destination:
        return f"point the link at {trail.destination}"
    hints = []
    if trail.alike:
        hints.append(f"it may mean {' or '.join(trail.alike)}")
    if others := [path for path in trail.at_number if path not in trail.alike]:
        hints.append(f"its number now belongs to {' and '.join(others)}")
    return "; ".join(["correct the link, or remove it", *hints])


def searched_texts(project: Project, unsearched: dict[str, str]) -> dict[str, str]:
    """The texts to search for citations: not those that `renumber` leaves alone, which may tell of the past."""
    from floodmark.citations import texts
    from floodmark.citations.texts import is_excluded, why_never_edited

    places = texts.places(project)
    for path in list(places):
        if is_excluded(project, path) or why_never_edited(path) or _is_a_template(path):
            del places[path]
    return {file.path: file.document.text for file in texts.documents(project, places, unsearched.__setitem__)}


def _is_a_template(path: str) -> bool:
    """Its numbers are examples. A record about templates is none."""
    return "template" in path.lower() and layouts.is_document(path) and layouts.split(path) is None


def number_in(target: str) -> int | None:
    name = layouts.name_of(target)
    return name.number if name else None


def dangling_citation(rule: Rule, context: Context) -> Iterator[Finding]:
    """Report each number with no record, once for each file, at the first line that cites it."""
    if not context.texts:
        return
    from floodmark.citations.grammar import Form, Grammar

    survey, inventory, texts = context.survey, context.inventory, context.texts
    grammar = Grammar(inventory.series, inventory.labels)
    present = _numbers_cited_alike(survey.project, inventory) | survey.ignored | {0}
    for path, text in texts.items():
        firsts: dict[int, Citation] = {}
        for citation in grammar.citations(text, path):
            is_sure = citation.form in (Form.SHORT, Form.PATH)
            if is_sure and citation.number not in present and _is_ours(citation, text, survey):
                firsts.setdefault(citation.number, citation)
        for number, citation in firsts.items():
            written = text[citation.start : citation.end]
            message = f"it cites the number {written}, which no record in {inventory.series.place} has"
            yield rule.finding(
                number,
                [path],
                message,
                _dangling_fix(survey, number),
                str(number),
                line=text.count("\n", 0, citation.start) + 1,
            )


def _numbers_cited_alike(project: Project, inventory: Inventory) -> set[int]:
    """`ADR 12` may mean any series that is called ADR."""
    ours, snapshot = inventory.series, inventory.snapshot
    numbers = {name.number for name in inventory.held.values()}
    for other in series.find(project, snapshot):
        if other != ours and not set(other.labels).isdisjoint(ours.labels):
            numbers.update(name.number for name in other.members(other.listing(snapshot)).values())
    return numbers


def _is_ours(citation: "Citation", text: str, survey: Survey) -> bool:
    """Not if it is in a URL or in another folder, nor `RFC 7807`, far above this series' numbers."""
    before = text[max(citation.start - _LONGEST_URL, 0) : citation.start]
    if _URL.search(before) or _LINKED_TO_A_URL.match(text, citation.end):
        return False
    folder = _FOLDER.search(before)
    if folder and not folder[1].isdigit() and not _may_hold(survey.series, folder[1].lower()):
        return False
    may_be_the_ietfs = "rfc" in survey.series.labels and text[citation.start] != "0"
    return not (may_be_the_ietfs and citation.number > survey.mark + survey.project.config.outlier_gap)


def _may_hold(ours: Series, folder: str) -> bool:
    """`ADR-11/12` has no folder, but `adrs/12` may mean `docs/decisions`."""
    is_its_own = any(names.filename_of(own).lower() == folder for own in ours.folders)
    return is_its_own or folder.startswith(ours.labels)


def _dangling_fix(survey: Survey, number: int) -> str:
    holders = survey.holders(number)
    return "; ".join(["correct the number, or remove the citation", *(f"it was taken by {who}" for who in holders[:1])])


RULES = (Rule("dangling-citation", "warning", "a file cites a number that no record has", dangling_citation),)


def _linked_from(source: str, target: str, git_prefix: str) -> str:
    if target.startswith("/"):
        return posixpath.normpath(target)[1:].removeprefix(git_prefix)
    return posixpath.normpath(f"{source}/../{target}")

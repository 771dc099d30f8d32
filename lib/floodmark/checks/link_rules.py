"""Links from the records, and from their index, to records that do not exist."""

import posixpath
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from floodmark.checks.findings import Finding
from floodmark.checks.rule import Rule
from floodmark.checks.tree import Tree
from floodmark.citations.whereabouts import Trail, Whereabouts, exists, place_in
from floodmark.indexes import location
from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.records import layouts, metadata
from floodmark.records.series import Series
from floodmark.records.store import Inventory

_NO_TRAIL = Trail("", [], [])


class Broken(NamedTuple):
    target: str
    """As the link has it, less its fragment."""
    path: str
    """What that leads to, from the root."""
    series: Series
    trail: Trail


class LinkChecker:
    """For the documents of one series."""

    def __init__(self, project: Project, inventory: Inventory, every_series: list[Series]) -> None:
        self._project, self._inventory, self._every_series = project, inventory, every_series
        self._whereabouts = Whereabouts(project, inventory, every_series)

    def broken(self, source: str, targets: Iterable[str]) -> list[Broken]:
        """Of these targets of the links in the document at `source`."""
        found = []
        for target in targets:
            if target.startswith("/"):
                path = posixpath.normpath(target)[1:].removeprefix(self._project.git_prefix)
            else:
                path = posixpath.normpath(f"{source}/../{target}")
            if path not in self._inventory.held and (series := self._series_that_lacks(path)):
                found.append(Broken(target, path, series, _NO_TRAIL))
        return found

    def followed(self, source: str, link: Broken) -> Broken:
        """A record that replaced another under the same slug is not where its own link to that one leads."""
        trail = self._whereabouts.trail(link.path)
        if trail.destination == source:
            trail = trail._replace(destination="")
        alike, at_number = ([path for path in paths if path != source] for paths in (trail.alike, trail.at_number))
        return link._replace(trail=Trail(trail.destination, alike, at_number))

    def mended(self, source: str, links: list[Broken], document: Document) -> Document:
        """The text, with those of these links that can be followed pointed at where they lead now."""
        from floodmark.citations.relinking import Relink, repointed

        moved = (link for link in links if link.trail.destination)
        relinks = {link.target: Relink(link.series, link.path, link.trail.destination) for link in moved}
        return repointed(document, relinks, self._project.git_prefix)

    def _series_that_lacks(self, path: str) -> Series | None:
        """A record's other files are not checked, as long as its folder is there."""
        for series in self._every_series:
            if place := place_in(series, path):
                wanted = path if layouts.is_main_document(place.inner) else place.entry
                return None if exists(self._inventory, wanted) else series
        return None


def broken_link(rule: Rule, tree: Tree) -> Iterator[Finding]:
    checker = LinkChecker(tree.project, tree.inventory, tree.every_series)
    for source, number, targets in _linking_documents(tree.inventory):
        links = checker.broken(source, targets)
        if not links:
            continue
        text = tree.text(source)
        if text:  # or nobody will read the fix
            links = [checker.followed(source, link) for link in links]
        document = Document(source, text)
        lines = {target: document.line_at(link.target[0]) for target, link in metadata.record_links(document).items()}
        can_edit = any(link.trail.destination for link in links)
        can_edit = can_edit and tree.can_edit(source, partial(checker.mended, source, links))
        for link in links:
            message = f"it links to {link.target}, which does not exist"
            finding = rule.finding(number, [source], message, _fix(link.trail), link.target)
            yield finding._replace(line=lines.get(link.target), fixable=can_edit and bool(link.trail.destination))


def _linking_documents(inventory: Inventory) -> Iterator[tuple[str, int | None, list[str]]]:
    """Each one's path, its number, and its links to what is named like a record."""
    for record in inventory.records:
        if record.metadata.link_lines:
            yield record.path, record.name.number, record.metadata.link_lines.split("\n")
    for path, text in inventory.snapshot.texts(location.paths(inventory)).items():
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

"""Links from the records, and from their index, to records that do not exist."""

import posixpath
from collections.abc import Iterator
from functools import partial

from floodmark.checks.findings import Finding
from floodmark.checks.rule import Context, Rule
from floodmark.citations.whereabouts import Trail, Whereabouts, exists, place_in
from floodmark.indexes import location
from floodmark.markup.document import Document
from floodmark.records import layouts, metadata
from floodmark.records.series import Series
from floodmark.records.store import Inventory


def broken_link(rule: Rule, context: Context) -> Iterator[Finding]:
    whereabouts = Whereabouts(context.project, context.inventory, context.every_series)
    for source, number, targets in _linking_documents(context.inventory):
        paths = {target: _path_of(context, source, target) for target in targets}
        broken = {target: series for target, path in paths.items() if (series := _series_that_lacks(context, path))}
        if not broken:
            continue
        from floodmark.citations.relinking import Relink, repointed  # few runs need it

        document = context.document(source)
        # Where there is no text, nobody will read the fix.
        trails = {target: whereabouts.trail(paths[target] if document.text else "", source) for target in broken}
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


def _path_of(context: Context, source: str, target: str) -> str:
    if target.startswith("/"):
        return posixpath.normpath(target)[1:].removeprefix(context.project.git_prefix)
    return posixpath.normpath(f"{source}/../{target}")


def _series_that_lacks(context: Context, path: str) -> Series | None:
    """A record's other files are not checked, as long as its folder is there."""
    for series in context.every_series if path not in context.inventory.held else ():
        if place := place_in(series, path):
            wanted = path if layouts.is_main_document(place.inner) else place.entry
            return None if exists(context.inventory, wanted) else series
    return None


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

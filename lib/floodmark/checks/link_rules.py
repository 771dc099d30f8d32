"""The rules about links to records that do not exist, and citations of numbers that have none."""

from collections.abc import Iterable, Iterator
from functools import partial

from floodmark.checks.rule import Context, Finding, Rule
from floodmark.citations.renames import Renames, Trail, exists_in, place_in
from floodmark.indexes import index_paths
from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.records import layouts, metadata, series
from floodmark.records.lookup import link_destination
from floodmark.records.series.definition import Series
from floodmark.records.store import Inventory
from floodmark.support import regex

_OF_THE_PAST = regex.lazy(r"(?i)change(?:log|s\b)|history|release|archive|20[0-9]{2}-?[01][0-9]")


def broken_link(rule: Rule, context: Context) -> Iterator[Finding]:
    renames = Renames(context.inventory, context.every_series)
    for source, number, targets in _linking_documents(context):
        paths = {target: link_destination(source, target, context.project.git_prefix) for target in targets}
        broken = {target: series for target, path in paths.items() if (series := _series_that_lacks(context, path))}
        if not broken:
            continue
        from floodmark.citations.relink import Relink, repointed  # few runs need it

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
            message = f"it links to {target}, which does not exist"
            its_repair = repair if target in relinks else None
            yield rule.finding(number, [source], message, _fix(trail), target, line=line, repair=its_repair)


def _series_that_lacks(context: Context, path: str) -> Series | None:
    """The series in which a link's target is missing. Files beside a record's document are not checked."""
    for one in context.every_series if path not in context.inventory.held else ():
        if place := place_in(one, path):
            wanted = path if layouts.is_main_document(place.inner) else place.entry
            return None if exists_in(context.inventory, wanted) else one
    return None


def _linking_documents(context: Context) -> Iterator[tuple[str, int | None, list[str]]]:
    """Each one's path, its number, and its links to what is named like a record."""
    inventory, prefix = context.inventory, context.project.git_prefix
    for record in inventory.records:
        if record.metadata.link_lines:
            yield record.path, record.number, record.metadata.link_lines.split("\n")
    for path, text in inventory.snapshot.texts(index_paths(inventory)).items():
        yield path, None, list(metadata.record_links(Document(path, text)))
    seen = {record.path for record in inventory.records}.union(index_paths(inventory)) if context.texts else ()
    others = [one for one in context.every_series if one != inventory.series]
    for path, text in context.texts.items():
        if layouts.is_document(path) and path not in seen and not any(one.members([path]) for one in others):
            links = metadata.record_links(Document(path, text))
            yield (
                path,
                None,
                [link for link in links if place_in(inventory.series, link_destination(path, link, prefix))],
            )


def _fix(trail: Trail) -> str:
    if trail.destination:
        return f"point the link at {trail.destination}"
    hints = []
    if trail.alike:
        hints.append(f"it may mean {' or '.join(trail.alike)}")
    if others := [path for path in trail.at_number if path not in trail.alike]:
        hints.append(f"its number now belongs to {' and '.join(others)}")
    return "; ".join(["correct the link, or remove it", *hints])


def searched_texts(project: Project, unsearched: dict[str, str], only: Iterable[str] | None = None) -> dict[str, str]:
    """The texts to search for citations: not those that `renumber` leaves alone, which may tell of the past."""
    from floodmark.citations import texts

    every = texts.every_path(project) if only is None else only
    paths = [
        path
        for path in every
        if not (texts.is_excluded(project, path) or texts.why_never_edited(path) or _is_a_template(path))
    ]
    return {file.path: file.document.text for file in texts.documents(project, paths, unsearched.__setitem__)}


def _is_a_template(path: str) -> bool:
    """Its numbers are examples. A record about templates is none."""
    return "template" in path.lower() and layouts.is_document(path) and layouts.split(path) is None


def dangling_citation(rule: Rule, context: Context) -> Iterator[Finding]:
    """Report each number with no record, once for each file, at the first line that cites it."""
    survey, inventory = context.survey, context.inventory
    present = _numbers_cited_alike(survey.project, inventory) | survey.ignored | {0} if context.texts else set()
    for path, cited in context.citations.items():
        for (number, _), (line, written) in cited.items():
            if number not in present:
                message = f"it cites the number {written}, which no record in {inventory.series.place} has"
                fix = "correct the number, or remove the citation"
                for who in survey.holders(number)[:1]:
                    fix += f"; it was taken by {who}"
                yield rule.finding(number, [path], message, fix, str(number), line=line)


def cites_superseded(rule: Rule, context: Context) -> Iterator[Finding]:
    """A changelog, or a note with a date in its name, tells of the past."""
    for path, cited in context.citations.items():
        if context.inventory.series.covers(path) or _OF_THE_PAST.search(path):
            continue
        for key, (line, _) in cited.items():
            numbered = context.inventory.by_key.get(key, [])
            successors = context.successions.successors(numbered[0]) if len(numbered) == 1 else []
            if successors and not any(one.name.key in cited for one in successors):
                old, fix = numbered[0].id, f"cite {successors[-1].id}, if what this says still holds"
                yield rule.finding(key[0], [path], f"it cites {old}, which is superseded", fix, old, line=line)


def _numbers_cited_alike(project: Project, inventory: Inventory) -> set[int]:
    """`ADR 12` may mean any series that is called ADR."""
    ours, snapshot = inventory.series, inventory.snapshot
    numbers = {name.number for name in inventory.held.values()}
    for other in series.find(project, snapshot):
        if other != ours and not set(other.labels).isdisjoint(ours.labels):
            numbers.update(name.number for name in other.members(other.listing(snapshot)).values())
    return numbers


RULES = (
    Rule("dangling-citation", "warning", "a file cites a number that no record has", dangling_citation),
    Rule("cites-superseded", "warning", "a file cites a superseded record, and not its successor", cites_superseded),
)

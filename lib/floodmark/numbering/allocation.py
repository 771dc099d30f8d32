"""allocate: survey, claim, write."""

import posixpath
import string
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from floodmark import config
from floodmark.errors import UsageError, describe
from floodmark.hermit import ledger
from floodmark.numbering import claiming
from floodmark.numbering.claiming import RemoteOptions
from floodmark.numbering.sources import claims
from floodmark.numbering.sources.claims import Claim
from floodmark.numbering.survey import Survey
from floodmark.project import Project
from floodmark.records import frontmatter, metadata, names, series, templates
from floodmark.records.names import Name
from floodmark.records.schemes import compose, conventions
from floodmark.records.schemes.compose import Draft
from floodmark.records.series import Series
from floodmark.records.snapshots import OnDisk
from floodmark.records.store import editing
from floodmark.support import clock, files
from floodmark.support.encoding import one_line


class Allocation(NamedTuple):
    id: str
    number: int
    path: str
    reserved: bool


class _Planned(NamedTuple):
    name: Name
    path: str
    data: bytes


def allocate(
    project: Project,
    words: str,
    *,
    title: str = "",
    body: str = "",
    source: str = "",
    category: str = "",
    tags: Iterable[str] = (),
    reserve: bool = False,
    remote: str | None = None,
    offline: bool = False,
    accept_jump: bool = False,
    dry_run: bool = False,
) -> Allocation:
    """Create a record under a number that nobody has had; or, with `reserve`, only claim its id."""
    one = series.single(project)
    draft = _draft(one, words, title, body, source, category, tags)
    if reserve and (body or source or category or draft.tags):
        raise UsageError("--reserve makes no file, so there is nowhere to put a body, source, category or tag")
    folder = project.writable(project.locate(one.folder))
    plans: list[_Planned] = []

    def identify(survey: Survey) -> tuple[int, str]:
        plans.append(_plan(survey, draft))
        return survey.next, plans[-1].name.stem

    with editing(project, dry_run=dry_run):
        survey = claiming.take(project, one, RemoteOptions(remote, offline, accept_jump), identify, dry_run=dry_run)
        planned = plans[-1]
        if not dry_run:
            # The claim goes first: a number spent on no file costs nothing, a file with no claim could be reissued.
            _claim(survey, planned.name, reserve)
            if not reserve:
                files.sweep(folder)
                _write(project, one, planned)
    return Allocation(planned.name.stem, planned.name.number, planned.path, reserve)


def _draft(one: Series, words: str, title: str, body: str, source: str, category: str, tags: Iterable[str]) -> Draft:
    words, title = one_line(words), one_line(title)
    if not (words or title):
        raise UsageError("a record needs a slug or a title", "for example: floodmark allocate token-report")
    if one.is_proposal and category and category not in compose.CATEGORIES:
        raise UsageError(f"unknown category '{category}'", config.suggestion(category, compose.CATEGORIES))
    if frontmatter.read(body).fields:
        raise UsageError("the body has frontmatter of its own", "give only the sections; allocate writes the rest")
    slug = compose.slugify(words or title, underscores=not one.is_proposal)
    status = "proposed" if title and body.strip() else "drafting"
    draft = Draft(slug, title or words, status, body, source, category, tuple(dict.fromkeys(tags)))
    frontmatter.render([draft.title, source, category, *draft.tags])  # refuses what a field cannot hold
    return draft


def _plan(survey: Survey, draft: Draft) -> _Planned:
    """The whole file, made before anything is claimed, so that bad input spends no number."""
    project, one = survey.project, survey.series
    now = project.now()
    name = _free_name(survey, draft.slug, now)
    template = templates.find(project, one)
    if one.is_proposal:
        text = compose.proposal(name, draft, now, template)
    else:
        neighbours = [(survey.tree[path], OnDisk(project).text(path)) for path in conventions.latest(survey.tree)]
        learned = conventions.learn([(name, text) for name, text in neighbours if text.strip() and "\0" not in text])
        text = compose.numbered(name, draft, now, template, learned)
    data = text.encode("utf-8", "replace")
    read_back = metadata.extract(data)
    if len(data) > files.MAX_BYTES or read_back.fault not in ("", "absent"):
        raise UsageError(f"the new record would be unreadable: {read_back.detail or files.TOO_LARGE}")
    return _Planned(name, posixpath.join(one.folder, name.filename), data)


def _free_name(survey: Survey, slug: str, now: datetime) -> Name:
    one = survey.series
    naming = conventions.naming(one, survey.tree or survey.history)
    stem = naming.short_id(survey.next)
    if naming.separator is not None:
        stem += naming.separator + (slug.replace("-", "_") if naming.separator == "_" else slug)
    stems = [f"{stem}-{now:%H%M%S}{letter}" for letter in ("", *string.ascii_lowercase)] if one.is_proposal else [stem]
    if len(stems[-1]) + len(".md") > 255:
        raise UsageError(f"a slug of {len(slug)} characters makes too long a filename", "choose a shorter one")
    folder = survey.project.locate(one.folder)
    name = names.parse(next((stem for stem in stems if not (folder / f"{stem}.md").exists()), stems[0]) + ".md")
    if name is None or name.key != (survey.next, ""):
        raise UsageError(f"{stem}.md would not be read as record {survey.next}", "choose another slug")
    return name


def _claim(survey: Survey, name: Name, reserve: bool) -> None:
    project = survey.project
    claim = Claim(name.number, name.stem, clock.utc_stamp(), project.user if reserve else "")
    claims.save(project, survey.series, [*survey.claims, claim])


def _write(project: Project, one: Series, planned: _Planned) -> None:
    is_first = not project.locate(one.folder).is_dir()
    files.create(project.locate(planned.path), planned.data)
    if is_first:
        project.note(f"started a new series in {one.folder}/")
    if one.is_proposal:
        written = metadata.extract(planned.data)
        fields = {"source": written.source, "category": written.category, "tags": written.tags}
        try:
            ledger.append(project, "created", proposal_id=planned.name.stem, **fields)
        except OSError as error:  # the record exists, so its id must still reach the caller
            project.note(f"the record was created, but not logged: {describe(error)}")

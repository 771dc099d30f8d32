"""`--catch-up`: mending the lines that `doctor` reports as `stale-citation`."""

from floodmark.checks.citation_rules import stale_citations
from floodmark.errors import UsageError
from floodmark.numbering.branches import Branches
from floodmark.numbering.sources import local
from floodmark.numbering.survey import Survey
from floodmark.project import Project
from floodmark.records import store
from floodmark.repair import choices, decisions, last_move, outcome, plan
from floodmark.repair.choices import Choices
from floodmark.repair.decisions import Decisions, Line, Renumbered
from floodmark.repair.outcome import Plan


def catch_up(project: Project, base: str | None, chosen: Choices, *, dry_run: bool) -> Plan:
    files, records, lines, settled = {}, [], [], []
    for inventory in store.load_all(project):
        branches = _branches(local.survey(project, inventory.series, inventory.held), base)
        settled = branches.settled
        for record, old, (line, mention, ruling) in stale_citations(branches, inventory):
            files[line.file.path] = line.file
            records.append(Renumbered(old.stem, record.id, record.name.number))
            spot = decisions.spot_for(line, mention, old, record.name, ruling)
            lines.append(Line(line.file.path, line.number, line.text, [spot]))
    decided = Decisions(list(dict.fromkeys(records)), [], decisions.merged(lines))
    decided = choices.protect(project, decided, chosen.exclude, lambda path: plan.base_has(project, settled, path))
    decided = choices.apply(project, decided, chosen)
    if not lines:
        return outcome.nothing("catch-up")
    prepared = outcome.prepare(project, "catch-up", decided, plan.edits_for(project, files, decided), {})
    return outcome.conclude(project, prepared, last_move.of(project, decided, prepared), dry_run=dry_run)


def _branches(survey: Survey, base: str | None) -> Branches:
    """Refuses where "nothing to catch up" would be a guess."""
    project = survey.project
    if project.repo is None:
        raise UsageError(f"--catch-up reads history, and {project.root} is not in a git repository")
    if survey.sources["refs"].failed:
        raise UsageError(f"cannot read history: {survey.sources['refs'].reason}", "mend that, then run this again")
    branches = Branches(survey, project.repo, base)
    if branches.base is None:
        raise UsageError("no base was found, so there is no telling what this branch wrote", "name it with --base REF")
    return branches

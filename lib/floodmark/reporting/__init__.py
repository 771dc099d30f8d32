"""report: the generated files in reports/, and keeping them up to date."""

from floodmark.errors import FloodmarkError, describe
from floodmark.opening import open_project
from floodmark.project import REPORTS, Project
from floodmark.records import series
from floodmark.reporting import stamp
from floodmark.support import files


def report(project: Project, *, base: str | None = None) -> list[str]:
    """Write every report, and return their paths. The same state gives the same bytes."""
    from floodmark.reporting.publishing import publish

    series.selected(project)  # with no series, fail before the lock makes a state folder
    publish(project, list(REPORTS), base)
    return list(REPORTS)


def refresh(project: Project) -> None:
    """Bring the reports that exist up to date. This never fails the verb that asked."""
    try:
        if project.shares_proposals:  # the main checkout's reports show the same proposals
            refresh(open_project(project.main_root, notify=project.note))
        existing = [path for path in REPORTS if (project.root / path).is_file()]
        if any(stamp.is_on(files.read(project.root / path, limit=None)) for path in existing):
            from floodmark.reporting.publishing import publish  # a project with no reports never pays for this

            publish(project.widened(), existing, None)
    except (OSError, FloodmarkError) as error:
        project.note(f"the reports were not refreshed: {describe(error)}")

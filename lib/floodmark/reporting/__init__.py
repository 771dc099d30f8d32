"""report: the generated files in reports/, and keeping them up to date."""

from contextlib import AbstractContextManager

from floodmark.errors import FloodmarkError, describe
from floodmark.opening import open_project
from floodmark.project import REPORTS, Project
from floodmark.records import series
from floodmark.reporting import stamp
from floodmark.reporting.stamp import Recipe
from floodmark.support import files


def report(project: Project, *, base: str | None = None) -> list[str]:
    """Write every report, and return their paths. The same state gives the same bytes."""
    from floodmark.reporting.publishing import publish

    with project.lock():  # which enrols the project
        recipe = Recipe(base, project.only_folder, project.only_series)
    with _lock(project):
        return publish(project, recipe, list(REPORTS), is_asked_for=True)


def refresh(project: Project) -> None:
    """Bring the reports that exist up to date, with the options that they were made with. This never fails."""
    try:
        if project.shares_proposals:  # the main checkout's reports show the same proposals
            refresh(open_project(project.main_root, notify=project.note))
        if not _ours(project):
            return
        from floodmark.reporting.publishing import publish  # a project with no reports never pays for this

        with _lock(project):
            ours = _ours(project)
            recipe = ours[min(project.ignored(ours) or ours)]  # a tracked one may have been made with other options
            # It notes nothing, since the user asked for something else.
            reported = open_project(project.root, folder=recipe.dir, series=recipe.series)
            if recipe.dir is None and project.only_folder is not None and not series.find(reported):
                reported = open_project(project.root, folder=project.only_folder)  # 0.1.0 did not store --dir
            publish(reported, recipe, list(ours), is_asked_for=False)
    except (OSError, FloodmarkError) as error:
        project.note(f"the reports were not refreshed: {describe(error)}")


def _lock(project: Project) -> AbstractContextManager[None]:
    """Reports are made one after another, so the last has the newest answer. Other writers need not wait for them."""
    return files.lock(project.state / "reports.lock")


def _ours(project: Project) -> dict[str, Recipe]:
    recipes = {path: stamp.recipe_in(project, project.root / path) for path in REPORTS}
    return {path: recipe for path, recipe in recipes.items() if recipe is not None}

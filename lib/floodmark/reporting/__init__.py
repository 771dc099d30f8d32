"""report: the generated files in reports/, and keeping them up to date."""

from floodmark.errors import FloodmarkError, describe
from floodmark.opening import open_project
from floodmark.project import REPORTS, Project
from floodmark.reporting import stamp
from floodmark.reporting.stamp import Recipe


def report(project: Project, *, base: str | None = None) -> list[str]:
    """Write every report, and return their paths. The same state gives the same bytes."""
    from floodmark.reporting import publishing

    recipe = Recipe(base, project.only_folder, project.only_series)
    is_done = False
    while not is_done:
        prepared = publishing.prepare(project, recipe, list(REPORTS), is_asked_for=True)
        with project.lock():
            is_whole = publishing.write(project, prepared)
            # A refresh that overtook this run has a newer answer, but perhaps to the options of an older report.
            is_done = is_whole or {_ours(project).get(path) for path in prepared.contents} == {recipe}
    return list(prepared.contents)


def refresh(project: Project) -> None:
    """Bring the reports that exist up to date, with the options that they were made with. This never fails."""
    try:
        if project.shares_proposals:  # the main checkout's reports show the same proposals
            refresh(open_project(project.main_root, notify=project.note))
        _refresh_here(project)
    except (OSError, FloodmarkError) as error:
        project.note(f"the reports were not refreshed: {describe(error)}")


def _refresh_here(project: Project) -> None:
    while ours := _ours(project):
        from floodmark.reporting import publishing  # a project with no reports never pays for this

        ignored = project.ignored(ours)  # a tracked report may have been made with other options
        recipe = ours[min(ignored or ours)]
        prepared = publishing.prepare(_as_reported(project, recipe), recipe, list(ours), is_asked_for=False)
        with project.lock():
            if _ours(project) == ours:  # or else someone has made them anew meanwhile, with other options
                publishing.write(project, prepared)
                return


def _ours(project: Project) -> dict[str, Recipe]:
    recipes = {path: stamp.recipe_in(project, project.root / path) for path in REPORTS}
    return {path: recipe for path, recipe in recipes.items() if recipe is not None}


def _as_reported(project: Project, recipe: Recipe) -> Project:
    """The project as the reports see it. It notes nothing: the user asked for something else."""
    from floodmark.records import series

    reported = open_project(project.root, folder=recipe.dir, series=recipe.series)
    if recipe.dir is None and project.only_folder is not None and not series.find(reported):
        # An earlier release made them with --dir, and did not say so.
        return open_project(project.root, folder=project.only_folder)
    return reported

"""Examining a project, and putting the answer into its report files."""

from collections.abc import Callable
from functools import cache

from floodmark.checks.run import Verdict, doctor
from floodmark.numbering import claiming, next_number
from floodmark.project import Project
from floodmark.render import dashboard, integrity
from floodmark.reporting import privacy, stamp, turns
from floodmark.status import pending
from floodmark.support import files, progress


def publish(project: Project, paths: list[str], base: str | None) -> None:
    """The lock is held only while the files are replaced, so no other verb waits for the examination."""
    turn = turns.take(project)
    verdict = doctor(project, base=base, all_refs=True)
    contents = _contents(project, verdict, paths)
    exposed = privacy.exposed_reports(project, verdict)
    with project.lock():
        privacy.exclude(project, exposed)
        files.sweep(project.writable(project.root / "reports"))
        for path in turns.claim(project, turn, paths):
            _put(project, path, contents[path])


def _contents(project: Project, verdict: Verdict, paths: list[str]) -> dict[str, bytes]:
    for part in verdict.examined:
        claiming.add_remote_as_last_fetched(part.survey)
    numbers = [next_number.of(part.survey, part.branches) for part in verdict.examined]
    overview = cache(lambda: pending.gather(project, verdict))
    makers: dict[str, Callable[[], str]] = {
        "reports/integrity.md": lambda: stamp.COMMENT + integrity.as_markdown(verdict, numbers),
        "reports/integrity.json": lambda: integrity.as_json(verdict, numbers, stamp.GENERATOR),
        "reports/dashboard.md": lambda: stamp.COMMENT + dashboard.as_markdown(overview()),
        "reports/dashboard.html": lambda: dashboard.as_html(overview()).replace("\n", f"\n{stamp.COMMENT}", 1) + "\n",
    }
    tracked = progress.track(paths, "writing reports")
    return {path: makers[path]().encode("utf-8", "backslashreplace") for path in tracked}


def _put(project: Project, path: str, data: bytes) -> None:
    place = project.writable(project.root / path)
    before = files.read_optional(place)
    if before and not stamp.is_on(before):
        kept = project.state / "replaced" / f"{project.now():%Y%m%dT%H%M%S}-{place.name}"
        files.write(kept, before)
        project.note(f"{path} was not written by floodmark; its old content is kept in {kept}")
    files.rewrite(place, before, data)

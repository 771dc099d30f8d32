"""init, and its undoing. Each form is idempotent, and none overwrites what someone else wrote."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from floodmark import config
from floodmark.changes import applying
from floodmark.changes.changeset import plan_file
from floodmark.errors import OutsideError, RefusalError
from floodmark.hooks import agent_notes, git_hooks, launcher, noxfile, wire
from floodmark.hooks.agents import AGENTS, Agent
from floodmark.hooks.wire import Step, Wire
from floodmark.project import Project
from floodmark.records import series
from floodmark.support import files
from floodmark.support.encoding import plain


def init(
    project: Project, *, git_hook: bool = False, agents: Collection[str] = (), with_noxfile: bool = True
) -> list[Step]:
    """Install the hooks asked for. With none, write the config and a noxfile."""
    with project.lock():
        if git_hook or agents:
            return _connect(project, _wanted(project, git_hook, agents))
        steps = [_config(project), *_connect(project, [])]
        if with_noxfile:  # last, since its advice is long
            steps.append(noxfile.write(project))
        return steps


def uninstall(project: Project, *, git_hook: bool = False, agents: Collection[str] = ()) -> list[Step]:
    """Remove the hooks and notes asked for; with none asked for, all of them."""
    if not (git_hook or agents):
        git_hook, agents = True, AGENTS
    with project.lock():
        wires = git_hooks.possible(project) if git_hook else []
        wires += [_hooks_of(project, AGENTS[name]) for name in agents if _is_wired(project, AGENTS[name])]
        wires += [agent_notes.wire(project.writable(path)) for path in _notes_to_remove(project, agents)]
        steps = [wire.disconnect(project, each) for each in wires]
    return [step for step in steps if step]


def _wanted(project: Project, git_hook: bool, agents: Collection[str]) -> list[Wire]:
    wires = git_hooks.wanted(project) if git_hook else []
    for name in agents:
        wires += [_hooks_of(project, AGENTS[name]), agent_notes.wire(_place_for_note(project, AGENTS[name]))]
    return list({each.path: each for each in wires}.values())


def _connect(project: Project, wires: list[Wire]) -> list[Step]:
    for each in wires:  # settings that cannot be read stop it before anything is written
        with suppress(RefusalError):
            wire.planned(project, each.path, each.add)
    if project.repo:
        files.write(project.state / launcher.SCRIPT, launcher.script())
    return [wire.connect(project, each) for each in wires]


def _hooks_of(project: Project, agent: Agent) -> Wire:
    return agent.hooks(project.writable(project.root / agent.settings))


def _is_wired(project: Project, agent: Agent) -> bool:
    return _holds(project, project.root / agent.settings, b"floodmark hook ")


def _holds(project: Project, path: Path, words: bytes) -> bool:
    with suppress(OutsideError):  # floodmark wrote nothing there
        return words in (wire.read(project, path) or b"")
    return False


def _has_note(project: Project, path: Path) -> bool:
    return project.may_read(path) and agent_notes.MARK in plain(project.read_optional(path) or b"")


def _instructions(project: Project, agent: Agent) -> list[Path]:
    return [project.root / name for name in agent.instructions(project)]


def _place_for_note(project: Project, agent: Agent) -> Path:
    read = _instructions(project, agent)
    return project.writable(next((path for path in read if _has_note(project, path)), read[0]))


def _notes_to_remove(project: Project, leaving: Collection[str]) -> list[Path]:
    """A note stays while an agent that stays wired reads it."""
    still_read = set()
    places = []
    for name, agent in AGENTS.items():
        if name in leaving:
            places += _instructions(project, agent)
        elif _is_wired(project, agent):
            still_read |= {path.resolve() for path in _instructions(project, agent)}
    return list(
        dict.fromkeys(
            path.resolve() for path in places if _has_note(project, path) and path.resolve() not in still_read
        )
    )


def _config(project: Project) -> Step:
    if existing := config.find(project.root):
        return Step(existing[0].name, "unchanged")
    found = series.present(project.widened())
    if not found:
        found = [series.first_series(project)]
        project.writable(project.locate(found[0].folder)).mkdir(parents=True, exist_ok=True)
    text = series.as_config(project, found)
    applying.save(project, plan_file(project, project.root / config.FILENAME, None, text.encode()))
    return Step(config.FILENAME, "written")

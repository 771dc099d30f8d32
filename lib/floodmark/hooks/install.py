"""init, and its undoing. Each form is idempotent, and none overwrites what someone else wrote."""

import posixpath
import re
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from floodmark import config
from floodmark.config import SeriesConfig
from floodmark.edits import plan_file
from floodmark.edits.apply import apply_edit
from floodmark.hooks import git_hooks, launcher
from floodmark.hooks.agents import AGENTS, NOTE_MARK, Agent, note_block
from floodmark.hooks.managed_block import ManagedBlock, Step, install_block, planned_edit, read_hook_file, remove_block
from floodmark.markup.document import Document
from floodmark.project import Project
from floodmark.records import series
from floodmark.records.names import is_within
from floodmark.records.series import sequences
from floodmark.records.series.definition import Series
from floodmark.records.series.find_series import find_series
from floodmark.records.trees import OnDisk
from floodmark.support import files, git
from floodmark.support.errors import OutsideError, RefusalError, UsageError

_VERBS = ("doctor", "migrate", "allocate", "report", "renumber", "list", "show", "act", "status", "index")
_FUNCTION = '''\
import logging
import shutil
import subprocess

import nox


def floodmark_sessions(verbs, prefix=""):
    """A session for each of these verbs, unless there is one of that name already."""
    try:
        from floodmark.sessions import register

        return register(only=verbs, prefix=prefix)
    except ImportError:
        pass  # This nox has no floodmark beside it, as under pipx or uv. Use the command.

    def run(session):
        if not shutil.which("floodmark"):
            session.error("floodmark is not on the PATH. Install it: pipx install <PATH-OR-GIT-URL>")
        command = ["floodmark", session.name[len(prefix) :], *session.posargs]
        if code := subprocess.call(command, cwd=session.invoked_from):
            raise SystemExit(code)

    logging.getLogger("nox").addFilter(lambda record: record.msg != "uv binary not found.")
    for verb in verbs:
        if prefix + verb in nox.registry.get():
            logging.getLogger("nox").warning(f"{prefix}{verb} is this project's own session, not floodmark's.")
        else:
            nox.session(name=prefix + verb, python=False, default=verb == "doctor")(run)
'''


def _write_noxfile(project: Project) -> Step:
    """Write a noxfile if there is none. One that exists is never changed."""
    path = project.root / "noxfile.py"
    before = project.read_optional(path)
    has_proposals = any(one.scheme.id_is_stem for one in series.find(project.widened()))
    verbs = [*_VERBS, "triage"] if has_proposals else _VERBS
    listed = "".join(f'        "{verb}",\n' for verb in verbs)  # as ruff and black would lay it out
    sessions = f"{_FUNCTION}\n\nfloodmark_sessions(\n    [\n{listed}    ]\n)"
    if before is None:
        apply_edit(project, plan_file(project, path, None, f"{sessions}\n".encode()))
        return Step(path.name, "written")
    if not re.search(rb"floodmark[._]sessions|from floodmark import", before):
        return Step(path.name, "unchanged", f"for the sessions, add this at its end:\n{sessions}")
    return Step(path.name, "unchanged")


def init(
    project: Project,
    *,
    git_hook: bool = False,
    agents: Collection[str] = (),
    with_noxfile: bool = True,
    also: Collection[str] = (),
) -> list[Step]:
    """Install the hooks asked for. With none, write the config and a noxfile."""
    folders = [config.inner_folder(folder) or "" for folder in also]
    if also and (
        project.only_folder is None or not all(folder and project.locate(folder).is_dir() for folder in folders)
    ):
        raise UsageError(
            "--also needs --dir, and a folder given from the project's root", "for example: --dir ideas --also tools"
        )
    with project.lock():
        if git_hook or agents:
            return _connect(project, _wanted(project, git_hook, agents))
        steps = [_config(project, folders), *_connect(project, [])]
        if with_noxfile:  # last, since its advice is long
            steps.append(_write_noxfile(project))
        return steps


def uninstall(project: Project, *, git_hook: bool = False, agents: Collection[str] = ()) -> list[Step]:
    """Remove the hooks and notes asked for; with none asked for, all of them."""
    if not (git_hook or agents):
        git_hook, agents = True, AGENTS
    with project.lock():
        blocks = git_hooks.possible(project) if git_hook else []
        blocks += [_hooks_of(project, AGENTS[name]) for name in agents if _is_installed(project, AGENTS[name])]
        blocks += [note_block(project.writable(path)) for path in _notes_to_remove(project, agents)]
        steps = [remove_block(project, each) for each in blocks]
    return [step for step in steps if step]


def _wanted(project: Project, git_hook: bool, agents: Collection[str]) -> list[ManagedBlock]:
    blocks = git_hooks.wanted(project) if git_hook else []
    for name in agents:
        blocks += [_hooks_of(project, AGENTS[name]), note_block(_place_for_note(project, AGENTS[name]))]
    return list({each.path: each for each in blocks}.values())


def _connect(project: Project, blocks: list[ManagedBlock]) -> list[Step]:
    for each in blocks:  # settings that cannot be read stop it before anything is written
        with suppress(RefusalError):
            planned_edit(project, each.path, each.add)
    if project.repo:
        files.write(project.state / launcher.SCRIPT, launcher.script())
    return [install_block(project, each) for each in blocks]


def _hooks_of(project: Project, agent: Agent) -> ManagedBlock:
    return agent.hooks(project.writable(project.root / agent.settings))


def _is_installed(project: Project, agent: Agent) -> bool:
    with suppress(OutsideError):  # floodmark wrote nothing there
        return b"floodmark hook " in (read_hook_file(project, project.root / agent.settings) or b"")
    return False


def _has_note(project: Project, path: Path) -> bool:
    return project.may_read(path) and NOTE_MARK in project.text(path)


def _instructions(project: Project, agent: Agent) -> list[Path]:
    return [project.root / name for name in agent.instructions(project)]


def _place_for_note(project: Project, agent: Agent) -> Path:
    read = _instructions(project, agent)
    return project.writable(next((path for path in read if _has_note(project, path)), read[0]))


def _notes_to_remove(project: Project, leaving: Collection[str]) -> list[Path]:
    """The files whose note can go, since no agent that keeps its hooks reads them."""
    still_read = set()
    places = []
    for name, agent in AGENTS.items():
        if name in leaving:
            places += _instructions(project, agent)
        elif _is_installed(project, agent):
            still_read |= {path.resolve() for path in _instructions(project, agent)}
    return list(
        dict.fromkeys(
            path.resolve() for path in places if _has_note(project, path) and path.resolve() not in still_read
        )
    )


def _config(project: Project, also: list[str]) -> Step:
    """A new config lists every series. One that exists gains only what --dir names."""
    existing = config.find(project.root)
    place = existing[0] if existing else project.root / config.FILENAME
    if existing and project.only_folder is None:
        return Step(place.name, "unchanged")
    whole = project.widened()
    found = series.present(whole)
    if not found:
        found = [series.single(whole)]
        project.writable(project.locate(found[0].folder)).mkdir(parents=True, exist_ok=True)
    if found[0].is_listed and found[0].chosen_folder is not None:  # a subfolder is to count for itself
        found = [sequences.below(project, SeriesConfig(found[0].chosen_folder), OnDisk(project))[0].series]
    if project.only_folder is None and (sharing := [one for one in found if one.may_share]):
        raise UsageError(*series.question_about_sharing(sharing[0]))
    edit = plan_file(project, place, project.read_optional(place)).then(partial(_with_series, project, found, also))
    if edit.after == edit.before:
        return Step(place.name, "unchanged")
    apply_edit(project, edit)
    return Step(place.name, "written")


def _may_share_claims(project: Project, found: list[Series]) -> bool:
    """A claim publishes its slug, so not where git ignores the records."""
    private = project.ignored(posixpath.join(one.folder, "0001-new.md") for one in found)
    return project.repo is not None and "origin" in git.remotes(project.repo) and not private


def _with_series(project: Project, found: list[Series], also: list[str], file: Document) -> Document:
    """The config with these series. It says outright what was guessed, so that nothing is read differently."""
    import tomlkit

    whole: Any = tomlkit.parse(file.text or "version = 1\n")
    settings = whole if file.path == config.FILENAME else whole["tool"]["floodmark"]
    listed = dict(project.config.series)
    new = [one for one in found if not one.is_listed]
    if new and len(listed) + len(new) > 1 and not project.config.default_series:
        defaults = list(listed) or [
            one.name for one in find_series(project, OnDisk(project)).defaults if not one.is_dated
        ]
        if len(defaults) == 1:
            settings["default_series"] = defaults[0]
    homes = {*(one.folder for one in found), *(options.dir for options in listed.values())}
    for one in new:
        inner = [home for home in homes if home.startswith(f"{one.folder}/")]
        for folder in one.folders_apart:
            is_a_series = any(is_within(folder, home) or is_within(home, folder) for home in inner)
            if not (is_a_series or sequences.is_excluded(project, folder)):
                settings.setdefault("exclude", []).append(folder)
    if not file.text and _may_share_claims(project, found):
        settings["remote"] = "origin"
        project.note(
            "allocate will push a small claim to origin for each number; to stop that, remove `remote` from the config"
        )
    tables = settings.setdefault("series", tomlkit.table(is_super_table=True))
    for one in found:
        name = one.name if one.is_listed or one.name not in tables else f"{one.folder}:{one.prefix}".rstrip(":")
        table = tables.setdefault(name, {"dir": one.folder or ".", "scheme": one.scheme.name})
        if one.prefix and not (one.scheme.prefix or one.is_listed):
            table["prefix"] = one.prefix.upper()
        if one is found[0] and not set(also) <= set(one.options.also):
            table["also"] = list(dict.fromkeys([*one.options.also, *also]))
    return Document(file.path, re.sub(r"(?<!\r)\n", file.newline, tomlkit.dumps(whole)))

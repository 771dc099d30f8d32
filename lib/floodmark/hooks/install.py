"""init, and its undoing. Each form is idempotent, and none overwrites what someone else wrote."""

import json
import posixpath
import re
import shlex
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from floodmark import config
from floodmark.config import SeriesConfig
from floodmark.hooks import git_hooks, launcher
from floodmark.hooks.agents import AGENTS, NOTE_MARK, SHARED, Agent, note_block
from floodmark.hooks.managed_block import ManagedBlock, Step, install_block, planned_edit, remove_block
from floodmark.indexes import index_paths
from floodmark.indexes.update import IndexUpdate
from floodmark.numbering.survey import short_ref
from floodmark.project import Project
from floodmark.records import series, store
from floodmark.records.names import is_within
from floodmark.records.series import sequences
from floodmark.records.series.definition import Series
from floodmark.records.series.find_series import find_series
from floodmark.records.trees import OnDisk
from floodmark.support import files, git
from floodmark.support.encoding import newline_of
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
        pass  # This nox has no floodmark beside it, as under pipx or uv.

    def run(session):
        if not shutil.which("floodmark"):
            way_on = "Install it: pipx install <PATH-OR-GIT-URL>"
            session.error(f"floodmark is not on the PATH. {way_on}")
        command = ["floodmark", session.name[len(prefix) :], *session.posargs]
        if code := subprocess.call(command, cwd=session.invoked_from):
            raise SystemExit(code)

    log = logging.getLogger("nox")
    log.addFilter(lambda record: record.msg != "uv binary not found.")
    for verb in verbs:
        name = prefix + verb
        if name in nox.registry.get():
            log.warning(f"{name} is this project's own session, not floodmark's.")
        else:
            nox.session(name=name, python=False, default=verb == "doctor")(run)
'''
_NO_SOURCE = "URL-OF-FLOODMARK@COMMIT"
_WORKFLOW = """\
name: records
on:
  pull_request:
  merge_group:
  push:
    branches: [{branch}]
permissions:
  contents: read
jobs:
  records:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      - run: pipx run --spec {source} floodmark doctor --ci{options}
"""
_GITLAB_JOB = """\
add this job:
records:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - pip install {source}
    - floodmark doctor --ci{options}"""


def init(
    project: Project,
    *,
    everything: bool = False,
    git_hook: bool = False,
    agents: Collection[str] = (),
    with_noxfile: bool = True,
    also: Collection[str] = (),
    dry_run: bool = False,
) -> list[Step]:
    """Install the hooks asked for, or else write the config and a noxfile. `everything` is all that fits."""
    folders = [config.inner_folder(folder) or "" for folder in also]
    if also and (project.only_folder is None or not all(one and project.locate(one).is_dir() for one in folders)):
        hint = "for example: --dir ideas --also tools"
        raise UsageError("--also needs --dir, and a folder given from the project's root", hint)
    if everything:
        git_hook = git_hook or bool(project.repo)
        agents = [name for name, agent in AGENTS.items() if name in agents or any(map(project.has, agent.signs))]
    sets_up = everything or not (git_hook or agents)
    with project.lock(dry_run=dry_run):
        found = _series_to_list(project, dry_run) if sets_up else []
        indexes = _indexes(project, found) if everything else {}
        blocks = [
            ManagedBlock(
                project.writable(config.place_in(project.root)), partial(_with_series, project, found, folders, indexes)
            )
        ]
        blocks = (blocks if sets_up else []) + (git_hooks.wanted(project, sets_up) if git_hook else [])
        for name in agents:
            blocks += [_hooks_of(project, AGENTS[name]), note_block(_place_for_note(project, AGENTS[name]))]
        if everything and project.has(SHARED):
            blocks.append(note_block(project.writable(project.root / SHARED)))
        blocks += git_hooks.merge_driver(project, indexes.values()) if indexes and project.repo else []
        for each in blocks:  # settings that cannot be read stop it before anything is written
            with suppress(RefusalError):
                planned_edit(project, each.path, each.add)
        if project.repo and not dry_run:
            files.write(project.state / launcher.SCRIPT, launcher.script())
        steps = [install_block(project, each, dry_run) for each in {one.path: one for one in blocks}.values()]
        steps += _ci(project, dry_run) if everything and project.repo else []
        return steps + ([_noxfile(project, dry_run)] if sets_up and with_noxfile else [])  # whose advice is long


def _noxfile(project: Project, dry_run: bool) -> Step:
    """One that exists is never changed."""
    path = project.writable(project.root / "noxfile.py")
    has_proposals = any(one.scheme.id_is_stem for one in series.find(project.widened()))
    listed = "".join(f'        "{verb}",\n' for verb in (*_VERBS, *["triage"] * has_proposals))
    sessions = f"{_FUNCTION}\n\nfloodmark_sessions(\n    [\n{listed}    ]\n)"  # as ruff and black would lay it out
    if not path.exists() or re.search(r"floodmark[._]sessions|from floodmark import", project.text(path)):
        return install_block(project, ManagedBlock(path, lambda text: text or f"{sessions}\n"), dry_run)
    return Step(path.name, "unchanged", f"for the sessions, add this at its end:\n{sessions}")


def _ci(project: Project, dry_run: bool) -> list[Step]:
    """A workflow for GitHub, unless one runs floodmark already; or for GitLab, the job to add."""
    repo = project.repo
    origin = git.setting(repo, "remote.origin.url") or ""
    source = _source()
    head = git.refs(repo).symbolic.get("refs/remotes/origin/HEAD") or git.current_branch(repo) or "main"
    values = {
        "source": shlex.quote(f"git+{source}"),
        "branch": json.dumps(short_ref(head).removeprefix("origin/")),
        "options": f" --root {shlex.quote(project.git_prefix)}" if project.git_prefix else "",
    }
    folder, gitlab = repo.top / ".github/workflows", repo.top / ".gitlab-ci.yml"
    if folder.is_dir() or "github.com" in origin:
        using = (folder / name for name in project.list_folder(folder) if name.endswith((".yml", ".yaml")))
        path = next((one for one in using if "floodmark" in project.text(one)), folder / "floodmark.yml")
        text = project.text(path) or _WORKFLOW.format(**values)
        step = install_block(project, ManagedBlock(path, lambda old: old or text), dry_run)
        advice = f"floodmark was not installed from a git URL, so put one in place of {_NO_SOURCE}"
        return [Step(step.path, "unfinished", advice) if _NO_SOURCE in text else step]
    if (gitlab.exists() or "gitlab" in origin) and "floodmark" not in project.text(gitlab):
        return [Step(gitlab.name, "unfinished", _GITLAB_JOB.format(**values))]
    return []


def _source() -> str:
    """The URL and the commit that pip installed this floodmark from, less any password."""
    from importlib.metadata import PackageNotFoundError, distribution

    with suppress(PackageNotFoundError, KeyError):
        origin = json.loads(distribution("floodmark").read_text("direct_url.json") or "{}")
        if not origin["url"].startswith("file:"):
            return re.sub(r"(?<=://)(?!git@)[^/]*@", "", origin["url"]) + f"@{origin['vcs_info']['commit_id']}"
    return _NO_SOURCE


def _indexes(project: Project, found: list[Series]) -> dict[str, str]:
    """By series: the index that the config names, or else a document that lists most of its records."""
    named = {name: options.index for name, options in project.config.series if options.index}
    for inventory in (store.load(project, one) for one in found if not one.is_listed):
        for path in index_paths(inventory):
            if 2 * IndexUpdate(inventory, inventory.document(path)).listed > len(inventory.records):
                named.setdefault(inventory.series.name, path)
    return named


def uninstall(
    project: Project, *, git_hook: bool = False, agents: Collection[str] = (), dry_run: bool = False
) -> list[Step]:
    """Remove the hooks and notes asked for; with none asked for, all of them."""
    if not (git_hook or agents):
        git_hook, agents = True, AGENTS
    with project.lock(dry_run=dry_run):
        blocks = git_hooks.possible(project) if git_hook else []
        blocks += [AGENTS[name].hooks(place) for name in agents for place in _installed(project, AGENTS[name])]
        blocks += [note_block(project.writable(path)) for path in _notes_to_remove(project, agents)]
        return list(filter(None, [remove_block(project, each, dry_run) for each in blocks]))


def _hooks_of(project: Project, agent: Agent) -> ManagedBlock:
    """Copilot reads `.github` only at the top of the repository."""
    if agent.settings.startswith(".github/"):
        return agent.hooks(project.readable(project.repo.top / agent.settings))
    return agent.hooks(project.writable(project.root / agent.settings))


def _installed(project: Project, agent: Agent) -> list[Path]:
    """Where it has our hooks. Behind a link that leads out of the project, floodmark wrote nothing."""
    with suppress(OutsideError):
        places = dict.fromkeys([project.root / agent.settings, _hooks_of(project, agent).path])
        return [place for place in places if "floodmark hook " in project.text(place)]
    return []


def _series_to_list(project: Project, dry_run: bool) -> list[Series]:
    """A new config lists every series. One that exists gains only what --dir names."""
    if config.find(project.root) and project.only_folder is None:
        return []
    found = series.present(project.widened())
    if not found:
        found = [series.single(project.widened())]
        if not dry_run:
            project.writable(project.locate(found[0].folder)).mkdir(parents=True, exist_ok=True)
    if found[0].is_listed and found[0].chosen_folder is not None:  # a subfolder is to count for itself
        found = [sequences.below(project, SeriesConfig(found[0].chosen_folder), OnDisk(project))[0].series]
    if project.only_folder is None and (sharing := [one for one in found if one.may_share]):
        raise UsageError(*series.question_about_sharing(sharing[0]))
    return found


def _has_note(project: Project, path: Path) -> bool:
    return project.may_read(path) and NOTE_MARK in project.text(path)


def _instructions(project: Project, agent: Agent) -> list[Path]:
    return [project.root / name for name in agent.instructions(project)]


def _place_for_note(project: Project, agent: Agent) -> Path:
    read = _instructions(project, agent)
    return project.writable(next((path for path in read if _has_note(project, path)), read[0]))


def _notes_to_remove(project: Project, leaving: Collection[str]) -> list[Path]:
    """The files whose note can go, since no agent that keeps its hooks reads them."""
    places = [project.root / SHARED, *(path for name in leaving for path in _instructions(project, AGENTS[name]))]
    staying = [agent for name, agent in AGENTS.items() if name not in leaving and _installed(project, agent)]
    still_read = {path.resolve() for agent in staying for path in _instructions(project, agent)}
    return sorted({path.resolve() for path in places if _has_note(project, path)} - still_read)


def _may_share_claims(project: Project, found: list[Series]) -> bool:
    """A claim publishes its slug, so not where git ignores the records."""
    private = project.ignored(posixpath.join(one.folder, "0001-new.md") for one in found)
    return "origin" in project.remotes and not private


def _with_series(project: Project, found: list[Series], also: list[str], indexes: dict[str, str], text: str) -> str:
    """The config with these series. It says outright what was guessed, so that nothing is read differently."""
    if not found:
        return text
    import tomlkit

    whole: Any = tomlkit.parse(text or "version = 1\n")
    settings = whole if config.place_in(project.root).name == config.FILENAME else whole["tool"]["floodmark"]
    listed = dict(project.config.series)
    new = [one for one in found if not one.is_listed]
    if new and len(listed) + len(new) > 1 and not project.config.default_series:
        likeliest = new if listed else find_series(project, OnDisk(project)).defaults
        defaults = [name for name, options in listed.items() if project.has(options.dir)]  # or its folder has moved
        defaults = defaults or [one.name for one in likeliest if not one.is_dated]
        if len(defaults) == 1:
            settings["default_series"] = defaults[0]
    homes = {*(one.folder for one in found), *(options.dir for options in listed.values())}
    for one in new:
        inner = [home for home in homes if home.startswith(f"{one.folder}/")]
        for folder in one.folders_apart:
            is_a_series = any(is_within(folder, home) or is_within(home, folder) for home in inner)
            if not (is_a_series or sequences.is_excluded(project, folder)):
                settings.setdefault("exclude", []).append(folder)
    if not text and _may_share_claims(project, found):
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
        if one.name in indexes:
            table["index"] = indexes[one.name]
        if one is found[0] and not set(also) <= set(one.options.also):
            table["also"] = list(dict.fromkeys([*one.options.also, *also]))
    return re.sub(r"(?<!\r)\n", newline_of(text), tomlkit.dumps(whole))

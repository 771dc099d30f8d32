"""Where hermit keeps things. Without hermit, what floodmark writes in its formats goes in the state folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from floodmark.project import Host, Project
from floodmark.support import files

LEDGER = "proposal-metrics.jsonl"
ASKS = "micro-proposals.json"
_NAMES = (".hermit", ".claude-code-hermit")
_PROPOSAL_FOLDERS = tuple(f"{name}/proposals" for name in _NAMES)


def host_in(*roots: Path) -> Host:
    """The hermit of the first of these folders that has one."""
    for root in roots:
        present = [root / name for name in _NAMES if (root / name).is_dir()]
        if present:
            home = max(present, key=lambda path: (path / "proposals").is_dir())
            return Host(
                folder=home,
                proposals=f"{home.name}/proposals",
                usual_folders=_PROPOSAL_FOLDERS,
                proposal_template=home / "templates" / "PROPOSAL.md.template",
                own_files=(LEDGER, ASKS),
                off_limits=home / "tasks",
                timezone=partial(_timezone, home / "config.json"),
            )
    return Host(usual_folders=_PROPOSAL_FOLDERS, own_files=(LEDGER, ASKS))


def notes_folder(project: Project) -> Path:
    """Where OPERATOR.md, sessions/ and compiled/ are read from."""
    return project.host.folder or project.root


def state_file(project: Project, name: str) -> Path:
    if project.host.folder:
        return project.host.folder / "state" / name
    return project.state / name


def is_hermitd(project: Project) -> bool:
    """hermitd, the successor of claude-code-hermit, keeps its work as task records, which only it may write."""
    return project.host.folder is not None and (project.host.folder / "tasks").is_dir()


def _timezone(config: Path, read: Callable[[Path], bytes | None]) -> object:
    data = read(config)
    return None if data is None else files.parse_object(data, config).get("timezone")

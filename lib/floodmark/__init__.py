"""Keeps numbered records uniquely numbered. The names here are the public API; the rest is private."""

__version__ = "0.3.0"

TYPE_CHECKING = False  # importing typing would slow the write hook
if TYPE_CHECKING:
    from floodmark.checks.rule import Finding as Finding
    from floodmark.checks.run import doctor as doctor
    from floodmark.commands import open_project as open_project
    from floodmark.commands.act import act as act
    from floodmark.commands.act import superseding as superseding
    from floodmark.commands.allocate import allocate as allocate
    from floodmark.commands.allocate import release as release
    from floodmark.commands.index import index as index
    from floodmark.commands.list_records import list_records as list_records
    from floodmark.commands.next_number import next_number as next_number
    from floodmark.commands.renumber import renumber as renumber
    from floodmark.commands.show import show as show
    from floodmark.output.reports import report as report
    from floodmark.proposals.migrate import migrate as migrate
    from floodmark.proposals.patch import patch as patch
    from floodmark.records.lookup import resolve_id as resolve_id
    from floodmark.support.errors import FloodmarkError as FloodmarkError
    from floodmark.support.errors import RefusalError as RefusalError
    from floodmark.support.errors import UsageError as UsageError

_HOMES = {
    "Finding": "checks.rule",
    "FloodmarkError": "support.errors",
    "RefusalError": "support.errors",
    "UsageError": "support.errors",
    "act": "commands.act",
    "allocate": "commands.allocate",
    "doctor": "checks.run",
    "index": "commands.index",
    "list_records": "commands.list_records",
    "migrate": "proposals.migrate",
    "next_number": "commands.next_number",
    "open_project": "commands",
    "patch": "proposals.patch",
    "release": "commands.allocate",
    "show": "commands.show",
    "superseding": "commands.act",
    "renumber": "commands.renumber",
    "report": "output.reports",
    "resolve_id": "records.lookup",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name not in _HOMES:
        raise AttributeError(f"module 'floodmark' has no attribute '{name}'")
    found = getattr(import_module(f"floodmark.{_HOMES[name]}"), name)
    if name != "open_project" and not isinstance(found, type):
        found = import_module("floodmark.project").starting_afresh(found)
    globals()[name] = found
    return found

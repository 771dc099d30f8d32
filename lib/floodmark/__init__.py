"""Keeps numbered records uniquely numbered. The names here are the public API; the rest is private."""

__version__ = "0.2.0"

TYPE_CHECKING = False  # importing typing would slow the write hook
if TYPE_CHECKING:
    from floodmark.checks.findings import Finding as Finding
    from floodmark.checks.run import doctor as doctor
    from floodmark.errors import FloodmarkError as FloodmarkError
    from floodmark.errors import RefusalError as RefusalError
    from floodmark.errors import UsageError as UsageError
    from floodmark.indexes.keeping import index as index
    from floodmark.lifecycle.act import act as act
    from floodmark.lifecycle.listing import list_records as list_records
    from floodmark.lifecycle.patching import patch as patch
    from floodmark.lifecycle.rulings import superseding as superseding
    from floodmark.lifecycle.showing import show as show
    from floodmark.numbering.allocation import allocate as allocate
    from floodmark.numbering.next_number import next_number as next_number
    from floodmark.numbering.reservations import release as release
    from floodmark.opening import open_project as open_project
    from floodmark.records.lookup import resolve_id as resolve_id
    from floodmark.repair.migration import migrate as migrate
    from floodmark.repair.renumbering import renumber as renumber
    from floodmark.reporting import report as report

_HOMES = {
    "Finding": "checks.findings",
    "FloodmarkError": "errors",
    "RefusalError": "errors",
    "UsageError": "errors",
    "act": "lifecycle.act",
    "allocate": "numbering.allocation",
    "doctor": "checks.run",
    "index": "indexes.keeping",
    "list_records": "lifecycle.listing",
    "migrate": "repair.migration",
    "next_number": "numbering.next_number",
    "open_project": "opening",
    "patch": "lifecycle.patching",
    "release": "numbering.reservations",
    "show": "lifecycle.showing",
    "superseding": "lifecycle.rulings",
    "renumber": "repair.renumbering",
    "report": "reporting",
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

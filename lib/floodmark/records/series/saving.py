"""The series that were found, as a config."""

from typing import Any

from floodmark.project import Project
from floodmark.records.series.definition import Series
from floodmark.records.series.gathering import gather
from floodmark.records.snapshots import OnDisk


def as_config(project: Project, found: list[Series]) -> str:
    """It names the default, since configured series have none otherwise."""
    import tomlkit

    settings: dict[str, Any] = {"version": 1}
    defaults = gather(project, OnDisk(project)).defaults if len(found) > 1 else []
    if len(defaults) == 1 and not defaults[0].is_dated:
        settings["default_series"] = defaults[0].name
    settings["series"] = {series.name: _table(series) for series in found}
    return tomlkit.dumps(settings)


def _table(series: Series) -> dict[str, str]:
    table = {"dir": series.folder or ".", "scheme": series.scheme.name}
    if series.prefix and not series.scheme.prefix:
        table["prefix"] = series.prefix.upper()
    return table

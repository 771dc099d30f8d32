"""The series that were found, as lines of config."""

import json
import re

from floodmark.project import Project
from floodmark.records.series.definition import Series
from floodmark.records.series.gathering import gather
from floodmark.records.snapshots import OnDisk


def as_config(project: Project, found: list[Series]) -> list[str]:
    """What follows `version = 1`. It names the default, since configured series have none otherwise."""
    lines = []
    defaults = gather(project, OnDisk(project)).defaults if len(found) > 1 else []
    if len(defaults) == 1 and not defaults[0].is_dated:
        lines.append(f"default_series = {_quoted(defaults[0].name)}")
    for series in found:
        lines += ["", *_table(series)]
    return lines


def _table(series: Series) -> list[str]:
    name = series.name if re.fullmatch(r"[A-Za-z0-9_-]+", series.name) else _quoted(series.name)
    lines = [f"[series.{name}]", f"dir = {_quoted(series.folder or '.')}", f"scheme = {_quoted(series.scheme.name)}"]
    if series.prefix and not series.scheme.prefix:
        lines.append(f"prefix = {_quoted(series.prefix.upper())}")
    return lines


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)

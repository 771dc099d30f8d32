"""The dashboard, as Markdown and as one offline page. Both show the most urgent first."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from floodmark.checks.run import Examined
from floodmark.numbering.survey import some
from floodmark.render import status, tables
from floodmark.render.wording import counted, days
from floodmark.status import number_map
from floodmark.status.number_map import STATES, Run
from floodmark.status.pending import Item, Overview

_CAP = 50
_MOST_CELLS, _LONGEST_RUN = 600, 8
_MEANINGS = dict(zip(STATES, ("here", "held elsewhere", "reserved", "spent", "colliding"), strict=True))


class _Picture(NamedTuple):
    folder: str
    next_id: str
    counts: dict[str, int]
    cells: list[Run]


def as_markdown(overview: Overview) -> str:
    escape = tables.escape
    findings = ("files", "reason", "fix")
    items = ("id", "title", "why", "age", "command")
    pictures = [_picture(overview, part) for part in overview.verdict.examined]
    parts = [
        f"# {escape(overview.name)}",
        f"{status.headline(overview).capitalize()}. A snapshot of {overview.today}; `floodmark status` refreshes it.",
        _section("Integrity errors", findings, [(", ".join(f.paths), f.message, f.fix) for f in overview.errors], None),
        _section("Waiting for a decision", items, [_row(item) for item in overview.waiting]),
        _section("Woken deferrals", items, [_row(item) for item in overview.woken]),
        _section("Held elsewhere", ("number", "held by"), [(h.id, some(h.claim.held_by)) for h in overview.elsewhere]),
        _section("Warnings", findings, [(", ".join(f.paths), f.message, f.fix) for f in overview.warnings]),
        _section(
            "The sequence",
            ("series", "next", *_MEANINGS.values()),
            [(one.folder, one.next_id, *one.counts.values()) for one in pictures],
        ),
        _section(
            "The rest", ("id", "title", "status", "note"), [(i.id, i.title, i.status, i.why) for i in overview.rest]
        ),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def as_html(overview: Overview) -> str:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    loader = FileSystemLoader(Path(__file__).with_name("templates"))
    jinja = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    jinja.filters.update(counted=counted, some=some, marks=status.marks)
    statuses = Counter(item.status for item in (*overview.waiting, *overview.woken, *overview.rest))
    return jinja.get_template("dashboard.html").render(
        overview=overview,
        pictures=[_picture(overview, part) for part in overview.verdict.examined],
        statuses=sorted(statuses.items()),
        meanings=_MEANINGS,
        cap=_CAP,
    )


def _row(item: Item) -> Sequence[object]:
    return item.id, item.title, ", ".join((item.why, *status.marks(item))), days(item.age_days), item.command


def _section(title: str, headers: Sequence[str], rows: Sequence[Sequence[object]], cap: int | None = _CAP) -> str:
    if not rows:
        return ""
    left_out = len(rows) - len(rows[:cap])
    more = f"\n\n{left_out:,} more are left out here; dashboard.html has them all." if left_out else ""
    return f"## {title}\n\n{tables.markdown(headers, rows[:cap])}{more}"


def _picture(overview: Overview, part: Examined) -> _Picture:
    """One cell a number, except that a long series folds its long runs."""
    runs, survey = number_map.runs(overview, part), part.survey
    counts = {state: sum(run.size for run in runs if run.state == state) for state in STATES}
    is_long = sum(counts.values()) > _MOST_CELLS
    cells = []
    for run in runs:
        folded = is_long and run.size > _LONGEST_RUN
        cells += [run] if folded else [Run(number, number, run.state) for number in range(run.first, run.last + 1)]
    next_id = survey.series.naming(survey.tree or survey.history).short_id(survey.next)
    return _Picture(survey.series.folder or "the root", next_id, counts, cells)

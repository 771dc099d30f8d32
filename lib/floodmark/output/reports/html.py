"""The dashboard as one page, which works from a file and asks nothing of the network."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from floodmark.checks.fixes import command
from floodmark.checks.groups import number_label
from floodmark.commands.status import NO_STATUS, Overview
from floodmark.markup import formats
from floodmark.output import status
from floodmark.output.reports.page import STATES, WORDS, Page, next_words, number_facts
from floodmark.output.status import count_findings, fate_of, places_of, severity_noun
from floodmark.records import layouts
from floodmark.support.words import counted, some, span

_SHOWN_AT_FIRST = 20


class Tile(NamedTuple):
    section: str
    size: int
    label: str
    tone: str = ""


def as_html(page: Page) -> str:
    overview = page.overview
    loader = FileSystemLoader(Path(__file__).with_name("templates"))
    jinja = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    jinja.filters.update(
        counted=counted,
        identity=layouts.identity,
        label=number_label,
        link=page.link,
        marks=status.marks,
        next_words=next_words,
        some=some,
    )
    jinja.globals.update(cap=_SHOWN_AT_FIRST, NO_STATUS=NO_STATUS, STATES=STATES, WORDS=WORDS)
    jinja.globals.update(
        {use.__name__: use for use in (count_findings, fate_of, severity_noun, places_of, number_facts)}, run_of=span
    )
    items = (*overview.waiting, *overview.woken, *overview.accepted, *overview.rest)
    return jinja.get_template("dashboard.html").render(
        page=page,
        refresh=command(page.project, "status"),
        overview=overview,
        tiles=_tiles(overview),
        statuses=sorted(Counter(item.status for item in items).items()),
        suffixes=formats.SUFFIXES,
        labels={part.inventory.series.name: part.inventory.labels for part in overview.verdict.examined},
    )


def _tiles(overview: Overview) -> list[Tile]:
    """The rarer kinds have a tile only when there are any."""
    errors = severity_noun(overview, "error")
    warnings = severity_noun(overview, "warning")
    every = [
        _counting("collisions", len(overview.collisions), "collision", "bad"),
        _counting("outliers", len(overview.outliers), "outlier", "bad"),
        _counting("errors", count_findings(overview.other_errors), errors, "bad"),
        Tile("waiting", len(overview.waiting), "waiting", "due"),
        Tile("woken", len(overview.woken), "woken", "due"),
        Tile("accepted", len(overview.accepted), "accepted, to do"),
        Tile("elsewhere", len(overview.elsewhere), "held elsewhere"),
        _counting("dormant", len(overview.dormant), "dormant collision"),
        _counting("warnings", count_findings(overview.other_warnings), warnings),
        _counting("sequence", overview.verdict.records, "record"),
    ]
    return [tile for tile in every if tile.size or tile.section not in ("outliers", "woken", "accepted", "dormant")]


def _counting(section: str, size: int, noun: str, tone: str = "") -> Tile:
    return Tile(section, size, noun if size == 1 else f"{noun}s", tone)

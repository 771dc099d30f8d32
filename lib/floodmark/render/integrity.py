"""The integrity report, as Markdown and as JSON."""

from floodmark.render import markdown, refusal, tables
from floodmark.render import next_number as next_view
from floodmark.render import verdict as verdict_view
from floodmark.render.page import Page
from floodmark.render.wording import counted, sentence
from floodmark.status.pending import Overview

_NO_SERIES = "no numbered records were found, so nothing was checked"


def as_json(page: Page) -> dict[str, object]:
    verdict = page.overview.verdict
    each = [next_view.as_json(one) for one in page.numbers]
    whole = verdict_view.as_json(verdict)
    if not verdict.examined:
        whole |= refusal.as_json(_NO_SERIES, "; or ".join(way.command for way in page.start))
    if len(each) == 1:  # a reader of the usual one series need not look inside `series`
        whole |= {key: value for key, value in each[0].items() if key not in ("name", "dir")}
    return whole | {"series": each}


def as_markdown(page: Page) -> str:
    overview = page.overview
    return markdown.document(
        "# Integrity report",
        tables.escape(_summary(overview)),
        *markdown.urgent(page),
        markdown.findings(page, "warning", overview.other_warnings),
        markdown.how_to_start(page),
        *(next_view.as_markdown(one) for one in page.numbers),
    )


def _summary(overview: Overview) -> str:
    """doctor's own line, which counts a collision among the errors or the warnings."""
    if not overview.verdict.examined:
        return sentence(_NO_SERIES)
    summary = f"{verdict_view.summary(overview.verdict)}."
    if overview.collisions:
        summary += f" That includes {counted(len(overview.collisions), 'collision')}."
    return summary

"""The integrity report and the dashboard as Markdown, for a code host's own viewer. The most urgent comes first."""

from collections.abc import Sequence
from itertools import groupby

from floodmark.checks.groups import FindingGroup, number_label
from floodmark.commands.status import Item, Jump, Overview
from floodmark.output import refusal_json, status, tables
from floodmark.output.numbers import next_json, next_markdown
from floodmark.output.reports.page import WORDS, Cell, NumberMap, Page, next_words, number_facts
from floodmark.output.status import places_of, severity_noun
from floodmark.output.tables import Markdown, escape, markdown_document, pasteable
from floodmark.output.verdict import role, verdict_json, verdict_summary
from floodmark.support.words import counted, sentence, some, span, to_run

_NO_SERIES = "no numbered records were found, so nothing was checked"

_MOST_ROWS = 1000  # code hosts do not render a file much longer than this makes it


def section(title: str, blocks: Sequence[str], between: str = "\n\n") -> str:
    if not blocks:
        return ""
    return f"## {title}\n\n{between.join(blocks)}"


def link(page: Page, path: str, text: str) -> Markdown:
    url = page.link(path)
    return Markdown(f"[{escape(text)}]({url})" if url else escape(text))


def how_to_start(page: Page) -> str:
    return section("How to start", [f"- {pasteable(way)}" for way in page.start], "\n")


def urgent(page: Page) -> list[str]:
    """The sections for collisions, outliers and errors."""
    overview = page.overview
    return [
        section("Collisions", [_collision(page, entry) for entry in overview.collisions]),
        section("Outliers", [_outlier(jump) for jump in overview.outliers], "\n"),
        findings(page, "error", overview.other_errors),
    ]


def _not_urgent(page: Page) -> list[str]:
    dormant = [_collision(page, entry) for entry in page.overview.dormant]
    return [section("Dormant collisions", dormant), findings(page, "warning", page.overview.other_warnings)]


def findings(page: Page, severity: str, entries: list[FindingGroup]) -> str:
    title = f"{severity_noun(page.overview, severity)}s".capitalize()
    return section(title, [_entry(page, entry) for entry in entries], "\n")


def _collision(page: Page, entry: FindingGroup) -> str:
    heading = f"### {escape(f'{entry.series} {number_label(entry.findings[0])}')} ({entry.severity}, {entry.rule})"
    if entry.holders:
        body = tables.markdown(
            ("record", "then"), [(link(page, one.path, one.path), role(one)) for one in entry.holders]
        )
    else:
        body = "\n".join((escape(entry.message), "", *_places(page, entry)))
    return "\n\n".join((heading, body, *(f"Fix: {pasteable(fix)}" for fix in entry.fixes)))


def _outlier(jump: Jump) -> str:
    return (
        f"- **{escape(jump.id)}** is far above the rest, so allocate stops: {escape(jump.where)}\n"
        f"  - If it is a slip, add {jump.number} to `ignore_numbers` in the config.\n"
        f"  - To go on from it: {pasteable(jump.accept)}"
    )


def _entry(page: Page, entry: FindingGroup) -> str:
    inner = [*_places(page, entry), f"- Fix: {pasteable(entry.fix)}"]
    return "\n  ".join((f"- **{entry.rule}**: {escape(entry.message)}", *inner))


def _places(page: Page, entry: FindingGroup) -> list[str]:
    places = places_of(entry)
    return ["- " + ": ".join(filter(None, (link(page, one.path, one.label), escape(one.said)))) for one in places]


def integrity_json(page: Page) -> dict[str, object]:
    verdict = page.overview.verdict
    each = [next_json(one) for one in page.numbers]
    whole = verdict_json(verdict)
    if not verdict.examined:
        whole |= refusal_json(_NO_SERIES, "; or ".join(way.command for way in page.start))
    if len(each) == 1:  # a reader of the usual one series need not look inside `series`
        whole |= {key: value for key, value in each[0].items() if key not in ("name", "dir")}
    return whole | {"series": each}


def integrity_markdown(page: Page) -> str:
    overview = page.overview
    return markdown_document(
        "# Integrity report",
        tables.escape(_summary(overview)),
        *urgent(page),
        *_not_urgent(page),
        how_to_start(page),
        *(next_markdown(one) for one in page.numbers),
    )


def _summary(overview: Overview) -> str:
    """doctor's own line, which counts a collision among the errors or the warnings."""
    if not overview.verdict.examined:
        return sentence(_NO_SERIES)
    summary = f"{verdict_summary(overview.verdict)}."
    if overview.collisions:
        summary += f" That includes {counted(len(overview.collisions), 'collision')}."
    return summary


def dashboard_markdown(page: Page) -> str:
    overview = page.overview
    elsewhere = [(held.id, some(held.claim.held_by)) for held in overview.elsewhere]
    rest = [
        (link(page, one.path, f"{one.series} {one.id}"), one.title, one.status, f"{one.why} {one.relations}")
        for one in overview.rest
    ]
    words = [f"- **{word}**: {escape(said)}" for word, said in WORDS.items()]
    return markdown_document(
        f"# {escape(overview.name)}",
        f"{sentence(status.headline(overview))} A snapshot of {overview.today}, in {escape(overview.checkout)};"
        f" `{to_run('status')}` refreshes it.",
        *urgent(page),
        how_to_start(page),
        _to_decide(page, "Waiting for a decision", overview.waiting),
        _to_decide(page, "Woken deferrals", overview.woken),
        _to_decide(page, "Accepted, and not done yet", overview.accepted),
        section("Held elsewhere", _table(("number", "held by"), elsewhere)),
        *_not_urgent(page),
        *(_sequence(page, one) for one in page.maps),
        section("The rest", _table(("id", "title", "status", "note"), rest)),
        section("Words", words if overview.verdict.records else [], "\n"),
    )


def _sequence(page: Page, numbers: NumberMap) -> str:
    blocks = [escape(sentence(next_words(numbers)))]
    # Neighbours with one story share a row.
    rows = []
    for story, cells in groupby(numbers.cells, key=lambda cell: _story(page, cell) if cell.state == "spent" else None):
        run = list(cells)
        if story:
            rows.append((span(run[0].first, run[-1].last), story))
    blocks += _table(("spent", "what became of it"), rows)
    return section(f"The sequence of {escape(numbers.series.place)}", blocks)


def _story(page: Page, cell: Cell) -> Markdown:
    sentences = []
    for fact in number_facts(cell):
        files = ", ".join(link(page, path, label) for path, label in fact.files)
        sentences.append(f"{escape(fact.words)} {files}".strip().removesuffix(".") + ".")
    return Markdown(" ".join(sentences))


def _to_decide(page: Page, title: str, items: list[Item]) -> str:
    blocks = []
    for item in items[:_MOST_ROWS]:
        blocks.append(f"- {link(page, item.path, item.title)} ({escape(item.id)}, {escape(status.facts_of(item))})")
        blocks += [f"  - {pasteable(action._replace(words=action.words.capitalize()))}" for action in item.actions]
    return section(title, blocks + _left_out(items), "\n")


def _table(headers: Sequence[str], rows: Sequence[Sequence[object]]) -> list[str]:
    return [tables.markdown(headers, rows[:_MOST_ROWS]), *_left_out(rows)] if rows else []


def _left_out(rows: Sequence[object]) -> list[str]:
    more = len(rows) - _MOST_ROWS
    return [f"\n{more:,} more are left out here; dashboard.html has them all."] if more > 0 else []

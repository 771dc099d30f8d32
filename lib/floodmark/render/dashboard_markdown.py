"""The dashboard as Markdown, for a code host's own viewer. The most urgent comes first."""

from itertools import groupby

from floodmark.render import markdown, status, stories, tables
from floodmark.render.page import Page
from floodmark.render.tables import Markdown, escape
from floodmark.render.wording import days, sentence, span
from floodmark.status.items import Item
from floodmark.status.number_map import Cell, NumberMap
from floodmark.support.commands import to_run
from floodmark.support.words import some

_MOST_ROWS = 1000  # code hosts do not render a file much longer than this makes it


def as_markdown(page: Page) -> str:
    overview = page.overview
    return markdown.document(
        f"# {escape(overview.name)}",
        f"{sentence(status.headline(overview))} A snapshot of {overview.today}; `{to_run('status')}` refreshes it.",
        *markdown.urgent(page),
        markdown.how_to_start(page),
        _to_decide(page, "Waiting for a decision", overview.waiting),
        _to_decide(page, "Woken deferrals", overview.woken),
        _to_decide(page, "Accepted, and not done yet", overview.accepted),
        _held_elsewhere(page),
        markdown.findings(page, "warning", overview.other_warnings),
        *(_sequence(page, one) for one in page.maps),
        _the_rest(page),
        _words(page),
    )


def _to_decide(page: Page, title: str, items: list[Item]) -> str:
    blocks = [_item(page, item) for item in items[:_MOST_ROWS]]
    return markdown.section(title, blocks, "\n") + _left_out(len(items))


def _item(page: Page, item: Item) -> str:
    facts = ", ".join(filter(None, (item.id, item.why, days(item.age_days), *status.marks(item))))
    actions = [f"- {markdown.pasteable(action._replace(words=action.words.capitalize()))}" for action in item.actions]
    return "\n  ".join((f"- {markdown.link(page, item.path, item.title)} ({escape(facts)})", *actions))


def _held_elsewhere(page: Page) -> str:
    elsewhere = page.overview.elsewhere
    if not elsewhere:
        return ""
    rows = [(held.id, some(held.claim.held_by)) for held in elsewhere[:_MOST_ROWS]]
    table = tables.markdown(("number", "held by"), rows)
    return markdown.section("Held elsewhere", [table]) + _left_out(len(elsewhere))


def _sequence(page: Page, numbers: NumberMap) -> str:
    blocks = [escape(sentence(status.next_words(numbers)))]
    # Neighbours with one story share a row.
    rows = []
    for story, cells in groupby(numbers.cells, key=lambda cell: _story(page, cell) if cell.state == "spent" else None):
        run = list(cells)
        if story:
            rows.append((span(run[0].first, run[-1].last), story))
    if rows:
        blocks.append(tables.markdown(("spent", "what became of it"), rows[:_MOST_ROWS]))
    return markdown.section(f"The sequence of {escape(numbers.series.place)}", blocks) + _left_out(len(rows))


def _story(page: Page, cell: Cell) -> Markdown:
    sentences = []
    for fact in stories.of(cell):
        files = ", ".join(markdown.link(page, path, label) for path, label in fact.files)
        sentences.append(f"{escape(fact.words)} {files}".strip().removesuffix(".") + ".")
    return Markdown(" ".join(sentences))


def _the_rest(page: Page) -> str:
    rest = page.overview.rest
    if not rest:
        return ""
    rows = [(markdown.link(page, item.path, item.id), item.title, item.status, item.why) for item in rest[:_MOST_ROWS]]
    table = tables.markdown(("id", "title", "status", "note"), rows)
    return markdown.section("The rest", [table]) + _left_out(len(rest))


def _words(page: Page) -> str:
    if not page.overview.verdict.records:
        return ""
    return markdown.section("Words", [f"- **{word}**: {escape(said)}" for word, said in stories.WORDS.items()], "\n")


def _left_out(count: int) -> str:
    if count <= _MOST_ROWS:
        return ""
    return f"\n\n{count - _MOST_ROWS:,} more are left out here; dashboard.html has them all."

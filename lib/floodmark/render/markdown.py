"""The parts that the two Markdown reports share."""

import re
from collections.abc import Sequence

from floodmark.checks.entries import Entry, label
from floodmark.checks.findings import Holder
from floodmark.checks.fixes import Fix
from floodmark.render import lines, problems, tables
from floodmark.render.page import Page
from floodmark.render.tables import Markdown, escape
from floodmark.status.pending import Jump


def document(*parts: str) -> str:
    return "\n\n".join(filter(None, parts)) + "\n"


def section(title: str, blocks: Sequence[str], between: str = "\n\n") -> str:
    if not blocks:
        return ""
    return f"## {title}\n\n{between.join(blocks)}"


def link(page: Page, path: str, text: str) -> Markdown:
    url = page.link(path)
    return Markdown(f"[{escape(text)}]({url})" if url else escape(text))


def pasteable(fix: Fix) -> str:
    """Its words, and its command as a code span, with a warning if that does not run as it stands."""
    text = fix.command
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in text else ""
    span = text and f"{fence}{padding}{lines.shown(text)}{padding}{fence}"
    return ": ".join(filter(None, (escape(fix.words), span))) + (
        f" (replace {escape(fix.blanks)})" if fix.blanks else ""
    )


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


def findings(page: Page, severity: str, entries: list[Entry]) -> str:
    title = f"{problems.noun(page.overview, severity)}s".capitalize()
    return section(title, [_entry(page, entry) for entry in entries], "\n")


def _collision(page: Page, entry: Entry) -> str:
    heading = f"### {escape(label(entry.findings[0]))} ({entry.severity}, {entry.rule})"
    if entry.holders:
        body = tables.markdown(("record", "branches", "then"), [_holder(page, holder) for holder in entry.holders])
    else:
        body = "\n".join((escape(entry.message), "", *_places(page, entry)))
    return f"{heading}\n\n{body}\n\nFix: {pasteable(entry.fix)}"


def _holder(page: Page, holder: Holder) -> tuple[str, str, str]:
    branches = ", ".join(holder.refs) or "this tree"
    if holder.idle and holder.moves:
        branches += f" ({holder.idle})"
    return link(page, holder.path, holder.path), branches, problems.fate(holder)


def _outlier(jump: Jump) -> str:
    return (
        f"- **{escape(jump.id)}** is far above the rest, so allocate stops: {escape(jump.where)}\n"
        f"  - If it is a slip, add {jump.number} to `ignore_numbers` in the config.\n"
        f"  - To go on from it: {pasteable(jump.accept)}"
    )


def _entry(page: Page, entry: Entry) -> str:
    inner = [*_places(page, entry), f"- Fix: {pasteable(entry.fix)}"]
    return "\n  ".join((f"- **{entry.rule}**: {escape(entry.message)}", *inner))


def _places(page: Page, entry: Entry) -> list[str]:
    places = problems.places(entry)
    return ["- " + ": ".join(filter(None, (link(page, one.path, one.label), escape(one.said)))) for one in places]

"""The manual's pages, as a Markdown renderer reads them."""

import re

from markdown_it import MarkdownIt

from helpers import CHECKOUT

NAMES = [
    "README.md",
    "CHANGELOG.md",
    *sorted(path.relative_to(CHECKOUT).as_posix() for path in CHECKOUT.glob("docs/**/*.md")),
]


def read(page):
    return (CHECKOUT / page).read_text(encoding="utf-8")


def parse(text):
    return MarkdownIt().enable("table").parse(text)


def links(text):
    """Those within the repository, images too."""
    spans = [span for block in parse(text) for span in block.children or ()]
    targets = [span.attrs.get("href") or span.attrs.get("src") for span in spans]
    return [target for target in targets if target and "://" not in target]


def follow(page, link):
    """The file that a link leads to, and its anchor."""
    path, _, anchor = link.partition("#")
    source = CHECKOUT / page
    return (source.parent / path).resolve() if path else source, anchor


def anchors(page):
    """As GitHub makes them."""
    blocks = parse(read(page))
    headings = [blocks[at + 1].content for at, block in enumerate(blocks) if block.type == "heading_open"]
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def transcript(page):
    """Each command in the page's `console` blocks, with the output that is shown for it."""
    steps = []
    for block in parse(read(page)):
        if block.type == "fence" and block.info == "console":
            for step in re.split(r"(?m)^\$ ", block.content)[1:]:
                command, _, output = step.partition("\n")
                steps.append((command, output))
    return steps

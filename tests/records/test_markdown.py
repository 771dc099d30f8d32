import random

import pytest
from markdown_it import MarkdownIt

from floodmark.markup import formats

OPENINGS = ("", "", "", " ", "  ", "   ", "    ", "\t", "> ", ">", "- ", "*   ", "1. ", "2) ", "-     ")
LINES = ("", "", "", "words", "LINK", "LINK", "a `LINK` b", "``a ` LINK``", "a ` b", "\\`LINK", "\\LINK", "```", "```",
         "````", "~~~", "``` a`", "# LINK", "---", "===", "* * *", "a <!-- LINK --> b", "-")  # fmt: skip


def targets(text):
    return [text[slice(*link.target)] for link in sorted(formats.of(".md").links(text))]


def by_markdown_it(text):
    tokens = [child for token in MarkdownIt("commonmark").parse(text) for child in token.children or ()]
    return [token.attrs["href"] for token in tokens if token.type == "link_open"]


def document(seed):
    chance, lines = random.Random(seed), []
    for number in range(chance.randint(1, 9)):
        opening = "".join(chance.choices(OPENINGS, k=chance.randint(0, 2)))
        lines.append(opening + chance.choice(LINES).replace("LINK", f"[a]({number}.md)"))
    return chance.choice(("\n", "\r\n")).join([*lines, ""])


def test_it_agrees_with_markdown_it_about_what_is_code():
    for seed in range(1000):
        text = document(seed)
        assert targets(text) == by_markdown_it(text), text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('[a](x.md "title") [b](<y z.md>) [c](f(1).md)', ["x.md", "y z.md", "f(1).md"]),
        ("[![a](i.png)](x.md)", ["x.md", "i.png"]),
        ("[two\nlines](\nx.md)", ["x.md"]),
        ("a](x.md) [b](y.md [c](two words.md)", []),
        ("[a]: x.md\n[b]: <y.md> 'title'\n\n> [c]:\n> z.md\n", ["x.md", "y.md", "z.md"]),
        ("[Status]: not a definition\n\ntext\n[a]: x.md\n\n[^1]: note.md\n", []),
        ("<!--\n\n[a](x.md)\n\n-->\n[b](y.md)", ["y.md"]),
        ("<!-- never closed\n\n[a](x.md)", ["x.md"]),
        ("<pre>\n\n[a](x.md)\n</pre>\n[b](y.md)", ["y.md"]),
        ('<details>\n[a](x.md) <a href="y.md">b</a>\n</details>', ["x.md", "y.md"]),
    ],
)
def test_each_form_of_link(text, expected):
    assert targets(text) == expected


def test_masking_keeps_offsets_and_lines():
    text = "a `b`\r\n\r\n> ```\r\n> c\r\n\r\nd <!-- e -->"
    assert formats.of(".md").masked(text) == "a    \r\n\r\n>    \r\n   \r\n\r\nd           "
    assert formats.of(".md").masked(text, code=False) == text.replace("<!-- e -->", " " * 10)

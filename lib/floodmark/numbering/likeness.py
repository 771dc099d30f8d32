"""Whether two files are one record under two names."""

import re

from floodmark.records import frontmatter
from floodmark.records.markups import markdown

_FEWEST_WORDS = 50


def share_most_text(one: str, other: str, template: str) -> bool:
    """Half their word trigrams, in at least 50 words of their own: two fresh stubs are not the same record."""
    boilerplate = {line.strip() for line in template.split("\n")}
    words = [_own_words(text, boilerplate) for text in (one, other)]
    if min(map(len, words)) < _FEWEST_WORDS:
        return False
    first, second = ({*zip(said, said[1:], said[2:], strict=False)} for said in words)
    return 4 * len(first & second) >= len(first) + len(second)


def _own_words(text: str, boilerplate: set[str]) -> list[str]:
    body = markdown.masked(text[frontmatter.read(text).body :], code=False)
    own = (line for line in body.split("\n") if line.strip() not in boilerplate and not line.startswith("#"))
    return re.findall(r"\w+", " ".join(own).lower())

"""What templates write where a new record's number, title, date and status go."""

import re
from collections.abc import Mapping

from floodmark.markup.document import Document
from floodmark.markup.syntax import in_a_cell
from floodmark.records import layouts
from floodmark.records.metadata import record_links
from floodmark.records.schemes.conventions import DIGITS, NUMBER, TITLE, separator
from floodmark.support import regex

_NUMBER = regex.lazy(
    r"(?i:[{<\[]{1,2} ?(?:number|num|id|n+|x+|#+) ?[}>\]]{1,2})|\b(?:NUMBER|N+|[Xx]{3,}|0{3,})\b|#{3,}"
)
_NAMED = regex.lazy(
    r"(?s:<!--.*?-->)|\b(NUMBER|TITLE|DATE|STATUS)\b(?!\])"
    r"|(?i:(?:\{\{ ?|[{\[])(number|title|date|status)(?: ?\}\}|[}\]])(?!\())"
    r"|\[(FEATURE NAME|###-feature-name)\]|(\$ARGUMENTS)|\[?(YYYY-MM-DD)\]?"
)
_MEANINGS = {"feature name": "title", "$arguments": "title", "###-feature-name": "stem", "yyyy-mm-dd": "date"}
_EXAMPLE = regex.lazy(r"example|x{3}|n{3}|slug|title|^0+\b", re.IGNORECASE)


def filled(text: str, values: Mapping[str, str]) -> str:
    """Comments explain the placeholders, and so keep them."""

    def value(match: re.Match[str]) -> str:
        word = match[match.lastindex].lower() if match.lastindex else ""
        written = values.get(_MEANINGS.get(word, word), match[0])
        is_in_a_table = word and text.startswith("|", text.rfind("\n", 0, match.start()) + 1)
        return in_a_cell(written) if is_in_a_table else written

    return _NAMED.sub(value, text)


def with_number(text: str, digits: str) -> str:
    return _NUMBER.sub(digits, text, count=1)


def title_pattern(heading: str, learned: str) -> str:
    """A template's own way of numbering its title comes first. Failing that, the neighbours' does."""
    number = _NUMBER.search(heading[:40])
    if number is None:
        lead = re.match(r"[^\[{<]{2,40}: (?=[\[{<])", heading)
        return lead[0] + TITLE if lead and learned in ("", TITLE) else learned or TITLE
    # NNNN shows a width. A word such as NUMBER shows none, so the neighbours decide.
    is_padded = NUMBER not in learned or re.search("(?i)nnn|xxx|000|###", number[0])
    return heading[: number.start()] + (DIGITS if is_padded else NUMBER) + separator(heading[number.end() :]) + TITLE


def unlinked(template: str) -> str:
    """A template's links to example records would be broken links in a real one."""
    for target in record_links(Document("", template)):
        if _EXAMPLE.search(layouts.identity(target)):
            template = re.sub(rf"\[([^\]\n]*)\]\({re.escape(target)}\)", r"\1", template)
    return template

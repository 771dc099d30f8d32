"""Telling a pointer, which only says where a record went, from a short record that mentions another."""

import re

from floodmark.records import layouts
from floodmark.support import regex

_MOST_CHARACTERS, _MOST_LINES = 1000, 5
_LINK = regex.lazy(r"\[[^\[\]]*+\]\(<?([^()<>]*+)>?\)|([\w./-]+\.[A-Za-z]{2,9})\b")
_RECORD = "\0"  # stands for a link to a record
_DOCUMENT = r"(?:adr|rfc|record|decision|document|doc|file|page|proposal|content|spec)"
_SUBJECT = rf"(?:it|(?:this|the)(?: {_DOCUMENT})?)"
_WENT = r"(?:moved|renamed|renumbered|relocated|redirect\w*|now(?: lives| is)?)"
_FILLER = r"(?:to|as|at|in|here|see|please|(?:adr ?|rfc ?)?\d++)"
_POINTING = regex.lazy(
    rf"(?:note )?(?:{_SUBJECT} )?(?:(?:has|was|is|been) )*{_WENT}(?: {_FILLER})* ?\0"
    rf"|(?:note )?this {_DOCUMENT} (?:(?:has|was|is|been) )*{_WENT}\b[^\0]*\0"
    r"|(?:please )?see \0$"
)


def is_pointer(body: str) -> bool:
    if len(body) > _MOST_CHARACTERS or "\n## " in body:
        return False
    lines = [line for line in body.split("\n") if line.strip()]
    if len(lines) > _MOST_LINES:
        return False
    prose = " ".join(line for line in lines if not line.startswith("#"))
    return any(_POINTING.match(_bare_words(text)) for text in (prose, " ".join(lines)))


def _bare_words(text: str) -> str:
    linked = _LINK.sub(_stand_in, text)
    return " ".join(re.findall(r"[^\W_]+|\0", linked.lower()))


def _stand_in(link: re.Match[str]) -> str:
    target = (link[1] or link[2] or "").partition("#")[0]
    return _RECORD if layouts.split(target) else link[0]

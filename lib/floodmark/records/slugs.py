"""Words as part of a filename."""

import re
import unicodedata

_LONGEST = 60
_VALID = re.compile(r"[a-z0-9]+(?:-+[a-z0-9]+)*")
# Letters that Unicode does not decompose into a base letter and an accent.
_FOLDED = str.maketrans(
    {"ø": "o", "æ": "ae", "œ": "oe", "đ": "d", "ð": "d", "þ": "th", "ł": "l", "ı": "i", "'": "", "’": ""}
)


def slugify(words: str, *, underscores: bool = False) -> str:
    if _VALID.fullmatch(words.replace("_", "-") if underscores else words):
        return words
    folded = unicodedata.normalize("NFKD", words).casefold().translate(_FOLDED)
    slug = re.sub(r"[^a-z0-9]+", "-", "".join(c for c in folded if not unicodedata.combining(c))).strip("-")
    if len(slug) > _LONGEST:
        slug = slug[: _LONGEST + 1].rpartition("-")[0] or slug[:_LONGEST]
    return slug or "untitled"

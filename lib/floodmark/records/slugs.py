"""Words as part of a filename."""

import re
import unicodedata

from floodmark.support import regex

_LONGEST = 60
_VALID = regex.lazy(r"[a-z0-9]+(?:-+[a-z0-9]+)*")


def slugify(words: str, *, any_script: bool = False) -> str:
    """Latin letters lose their accents. Other scripts are kept with `any_script`, and transliterated without."""
    if _VALID.fullmatch(words.replace("_", "-") if any_script else words):
        return words
    letters = [_spelled(character, any_script) for character in unicodedata.normalize("NFKC", words)]
    slug = "-".join("".join(letters).lower().split())
    if len(slug) > _LONGEST:
        slug = slug[: _LONGEST + 1].rpartition("-")[0] or slug[:_LONGEST]
    return slug or "untitled"


def _spelled(character: str, any_script: bool) -> str:
    if character in "'’":
        return ""
    if character.isascii():
        return character if character.isalnum() else " "
    if unicodedata.category(character)[0] not in "LMN":
        return " "
    if any_script and not unicodedata.name(character, "").startswith(("LATIN", "COMBINING")):
        return character
    from anyascii import anyascii

    return re.sub("[^A-Za-z0-9]", "", anyascii(character))

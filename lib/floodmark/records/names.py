"""What a filename or an id says. The write hook imports this on every write, so it stays light."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from floodmark.markup import formats
from floodmark.markup.ids import SUB, Key
from floodmark.support import regex

MAX_DIGITS = 9
HIGHEST: int = 10**MAX_DIGITS - 1

_LEAD = (
    r"(?:[A-Z]+-)*[^\W\d_]{2,}+[-_ .]?|[A-Za-z][-_ ]|(?:[A-Za-z]++[-_]){2,4}(?=[0-9]{3})"
    r"|(?![Vv][1-9])[A-Za-z](?=[0-9]++(?![A-Za-z]))"  # `p0012`, but neither `v2` nor `k8s`
)
_STEM = regex.lazy(rf"({_LEAD})?([0-9]{{1,255}}+)({SUB})?(.*)", re.DOTALL)
_YEAR_MONTH, _DAY = r"(?:19|20)[0-9]{2}[-_.]?(?:0[1-9]|1[0-2])", r"[-_.]?(?:0[1-9]|[12][0-9]|3[01])"
_DATE = regex.lazy(rf"{_YEAR_MONTH}{_DAY}(?:[0-9]{{4}}|[0-9]{{6}})?(?![0-9])")
_MONTH = regex.lazy(r"(?:19|20)[0-9]{2}[-_.](?:0[1-9]|1[0-2])(?![0-9A-Za-z])")
_YEARLY_COUNT = regex.lazy(r"(?:19|20)[0-9]{2}[-_.]0[0-9]{2,3}(?![0-9A-Za-z])")
_ODDLY_LED = regex.lazy(r"(.{0,23}?[^0-9])(0[0-9]{2,8})(?![0-9A-Za-z])(.*)", re.DOTALL)
_NOT_A_RECORD = regex.lazy(r"(?:[a-z]+[-_ ])?(?:template|readme|index)(?:[-_ ][a-z]+)?", re.IGNORECASE)
_TIME = regex.lazy(r"(?:^|-)[0-9]{6}[a-z]?$")
LANGUAGE = r"(?i:(?:cn|de|en|es|fr|it|ja|jp|ko|nl|pl|pt|ru|tr|uk|vi|zh)(?:[-_](?:[a-z]{2}|han[st]))?)"
"""Only the commonest, since `ui`, `db` or `go` is no language."""
_TRANSLATION = regex.lazy(rf"(?:\.[a-z]{{2}}(?:[-_][A-Za-z]{{2,4}})?|[-_]{LANGUAGE})$")
_PAPER = regex.lazy(
    r"[-_. ]++(?:(?:addend(?:um|a)|amendments?|appendix|annex|errata|supplement)(?:[-_. ]?[0-9]+|-[a-z])?"
    r"|review|notes|summary|research|diagrams?|plan|implementation(?:[-_]plan)?)$",
    re.IGNORECASE,
)
_SEQUEL = regex.lazy(r"^[0-9]-")
PROPOSAL_ID = regex.lazy(r"PROP-[0-9]{3,}-[a-z0-9-]+-[0-9]{6}[a-z]?")
LEGACY_ID = regex.lazy(r"PROP-[0-9]{3,}(?:-[0-9]{6}[a-z]?)?")

_LONGEST = 60
_VALID = regex.lazy(r"[a-z0-9]+(?:-+[a-z0-9]+)*")


class Name(NamedTuple):
    """`ADR-012a-cache.md` is lead `ADR-`, digits `012`, sub `a`, tail `-cache`."""

    filename: str
    lead: str
    digits: str
    sub: str
    tail: str
    prefix: str
    number: int
    suffix: str
    """Empty for a folder."""
    stem: str
    """The filename less its suffix."""

    @property
    def key(self) -> Key:
        return self.number, self.sub.lower()

    @property
    def figures(self) -> str:
        return self.digits + self.sub

    @property
    def short_id(self) -> str:
        return self.lead + self.figures

    @property
    def slug(self) -> str:
        return _TIME.sub("", self.words) if self.prefix == "prop" else self.words

    @property
    def words(self) -> str:
        """What follows the number, however its case and accents were typed."""
        return unicodedata.normalize("NFC", self.tail.lstrip("-_. ").lower())

    @property
    def too_long(self) -> bool:
        return self.number > HIGHEST


@cache
def parse(filename: str) -> Name | None:
    """The parts of a document's filename. None if it is no record's, as a template's or a dated note's is not."""
    suffix = formats.suffix_of(filename)
    return parse_stem(filename.removesuffix(suffix), suffix) if suffix else None


def of_any_file(filename: str) -> Name | None:
    return parse(filename) or parse_stem(*posixpath.splitext(filename))


def parse_stem(stem: str, suffix: str = "") -> Name | None:
    """The same for a folder, or a file of any kind."""
    match = _STEM.fullmatch(stem)
    if match is None:
        return None
    lead, digits, sub, tail = match.groups("")
    name = Name(stem + suffix, lead, digits, sub, tail, lead.rstrip("-_ .").lower(), int(digits), suffix, stem)
    return None if _only_looks_numbered(name) else name


def _only_looks_numbered(name: Name) -> bool:
    if not name.lead and name.tail[:1].isalpha() and name.digits[0] != "0":  # 2fa.md
        return True
    if name.number in (0, 999, 9999):
        return bool(_NOT_A_RECORD.fullmatch(name.words))
    if name.number < 1900 or name.prefix == "prop":
        return False
    return is_dated(name.filename)


def parse_loosely(filename: str) -> Name | None:
    """The padded number in a document's name that `parse` cannot read, as in `_0005-x.md`. It has no prefix."""
    suffix = formats.suffix_of(filename)
    stem = filename.removesuffix(suffix)
    match = _ODDLY_LED.fullmatch(stem)
    if match is None or is_dated(filename) or not int(match[2]):
        return None
    lead, digits, tail = match.groups()
    return Name(filename, lead, digits, "", tail, "", int(digits), suffix, stem)


def is_dated(filename: str) -> bool:
    """As in log4brains' `20200926-slug.md`, or `ADR-2025-001-slug.md`, which counts within a year."""
    match = _STEM.match(filename)
    return match is not None and any(form.match(filename, match.start(2)) for form in (_DATE, _MONTH, _YEARLY_COUNT))


def may_be_a_date(name: Name) -> bool:
    """`250131` may be a number too, so only a whole series can tell."""
    return len(name.digits) == 6 and name.digits[0] in "123" and bool(_DATE.match(f"20{name.digits}"))


def filename_of(path: str) -> str:
    return path[path.rfind("/") + 1 :]


def companions(group: Iterable[Name]) -> dict[Name, Name]:
    """Among entries with one key, each translation, addendum or the like, and the record that it is part of."""
    records: list[Name] = []
    stems: set[str] = set()
    found = {}
    for name in sorted(set(group), key=_seniority):
        # Most names could be part of nothing, and a thousand branches may have taken one number.
        may_be_a_part = name.stem in stems or _base(name) != name.stem or _is_bare(name) or _SEQUEL.match(name.slug)
        if may_be_a_part and (parent := next((record for record in records if _is_part_of(name, record)), None)):
            found[name] = parent
        else:
            records.append(name)
            stems.add(name.stem)
    return found


def _base(name: Name) -> str:
    """Its name, less one known suffix."""
    suffix = _TRANSLATION.search(name.tail) or _PAPER.search(name.tail)
    return name.stem.removesuffix(suffix[0]) if suffix else name.stem


def _is_bare(name: Name) -> bool:
    """Its name is a number and a known suffix; or it is a folder named by a number alone."""
    return _base(name) == name.short_id and bool(name.tail or not name.suffix)


def _is_part_of(name: Name, record: Name) -> bool:
    """By the record's name or bare number, and one known suffix. The same word elsewhere in a slug proves nothing."""
    if name.stem == record.stem:  # in another format. With no slug, nothing says that the two are one
        return bool(name.slug or name.suffix not in formats.SUFFIXES) and name.suffix.lower() != record.suffix.lower()
    if _TRANSLATION.search(name.tail) and _base(name) == _TRANSLATION.sub("", record.stem):
        return True
    is_sequel = (
        _SEQUEL.match(name.slug) and name.slug.split("-")[1] == record.slug.partition("-")[0]
    )  # 168-2-queue-view
    return _base(name) == record.stem or _is_bare(name) or bool(is_sequel)


def _seniority(name: Name) -> tuple[bool, bool, int, bool, int, str]:
    """Sorts a record before whatever could be part of it."""
    is_other = name.suffix.lower() not in formats.SUFFIXES
    may_follow = bool((name.tail and _is_bare(name)) or _SEQUEL.match(name.slug))
    return may_follow, not (name.tail or name.suffix), len(name.stem), is_other, len(name.suffix), name.filename


def are_one(name: Name, other: Name) -> bool:
    """Whether only the form of their accents differs, as it may between macOS and Linux."""
    return unicodedata.normalize("NFC", name.filename) == unicodedata.normalize("NFC", other.filename)


def is_within(path: str, entry: str) -> bool:
    return path == entry or path.startswith(f"{entry}/")


def way_down(path: str) -> list[str]:
    """`a`, `a/b` and `a/b/c`, for the last of them."""
    return list(accumulate(path.split("/"), posixpath.join)) if path else []


def slugify(words: str, *, any_script: bool = False) -> str:
    """Words as part of a filename. Accents go. Other scripts stay with `any_script`, and are transliterated without."""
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

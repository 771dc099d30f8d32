"""Finding where a text mentions one record's number, and how sure we are that it means that record."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container
from enum import Enum
from functools import cached_property
from itertools import accumulate
from urllib.parse import unquote

from floodmark.citations.bare_numbers import in_a_side_file, judge_as_key, own_numbers
from floodmark.citations.full_names import REACH, Speller, label_pattern
from floodmark.citations.grammar import WORDLIKE, Form, Grammar
from floodmark.citations.subject import Certainty, Cited, Mention, Subject
from floodmark.citations.texts import Text
from floodmark.markup import Link, formats, frontmatter
from floodmark.markup.document import Document
from floodmark.markup.ids import is_padded
from floodmark.records.layouts import METADATA_FILES, placeholders_as_zeros, split_draft
from floodmark.records.names import is_within
from floodmark.support.words import words_of

_A_WHOLE_VALUE = re.compile(r"""(?:(?<=[:,-] )|(?<=[\["']))[0-9]+["']? *[\],}#\r\n]""")
_GOES_ON = re.compile(rf"{WORDLIKE}|\.[0-9]")
_RUNS_INTO_A_NUMBER = re.compile(r"[\w\\/%+]\Z|[0-9][-.:,]\Z|\W\.\Z")
_RUNS_ON = re.compile(r"[-_/:.,]\w")
_ENDS_A_LABELS_NUMBER = re.compile(r"[*_`]*(?:$|[.:)]\s|\s[-–—]\s)")
_SLASHED_LIST = re.compile(r"(?:[A-Za-z]*-?[0-9]+/)+[A-Za-z]*-?")
_REST_OF_A_FILENAME = re.compile(r"[\w/-]*\.[A-Za-z]{2,4}\b", re.ASCII)


class _Leads(Enum):
    HERE = "to our record"
    TO_A_RIVAL = "to another record with its number"
    ASTRAY = "to a name with its number that no record here has"
    ELSEWHERE = "to anything else"


class Finder:
    """Make it once for many texts."""

    def __init__(self, subject: Subject) -> None:
        name = subject.name
        self._subject = subject
        self._is_placeholder = name.number == 0 and not name.filename.startswith(name.short_id)
        self._grammar = Grammar(subject.series, subject.labels)
        self._number = re.compile(rf"(?<![0-9])0{{0,30}}{name.number}{re.escape(name.sub)}(?![0-9])", re.IGNORECASE)

    def lines(self, file: Text) -> list[Cited]:
        mentions = self.mentions(file.document.text, file.path)
        if not mentions:
            return []
        rows = file.document.text.split("\n")
        starts = list(accumulate((len(row) + 1 for row in rows), initial=0))
        by_row: dict[int, list[Mention]] = {}
        for mention in mentions:
            row = bisect_right(starts, mention.start) - 1
            within = mention._replace(start=mention.start - starts[row], end=mention.end - starts[row])
            by_row.setdefault(row, []).append(within)
        return [Cited(file, row + 1, rows[row], found, _around(rows, row, by_row)) for row, found in by_row.items()]

    def mentions(self, text: str, path: str) -> list[Mention]:
        read = placeholders_as_zeros(text) if self._is_placeholder else text
        if str(self._subject.name.number) not in read:
            return []
        spans = [
            one.span() for one in self._number.finditer(read) if not self._is_placeholder or text[one.start()] != "0"
        ]
        return _Reading(read, path, self._subject, self._grammar, spans).mentions() if spans else []


def _around(rows: list[str], row: int, citing: Container[int]) -> str:
    before = rows[row - 1][-REACH:] if row > 0 and row - 1 not in citing else ""
    after = rows[row + 1][:REACH] if row + 1 < len(rows) and row + 1 not in citing else ""
    return f"{before} {after}"


class _Reading:
    def __init__(self, text: str, path: str, subject: Subject, grammar: Grammar, spans: list[tuple[int, int]]) -> None:
        self._text, self._path, self._subject, self._spans = text, path, subject, spans
        citations = grammar.citations(text, path)
        self._forms = {citation.start: citation.form for citation in citations}
        self._cites_another_body = any(one.number > subject.ceiling and one.form is not Form.PATH for one in citations)
        self._titles = {path: words_of(title) for path, title in subject.titles.items()}
        self._frontmatter_end = frontmatter.read(text).body if subject.series.covers(path) else 0
        speller = Speller(text, path, subject)
        self._names = {start: name for start, end in spans if (name := speller.name_at(start, end))}
        self._our_names, self._rival_names = (
            [start for start, name in self._names.items() if name.name and name.certainty is whose]
            for whose in (Certainty.CERTAIN, Certainty.RIVAL)
        )

    def mentions(self) -> list[Mention]:
        found = []
        for start, end in self._spans:
            if start in self._names:
                found.append(self._names[start])
            elif certainty := self._judge(start, end):
                if certainty is Certainty.SHORT and self._cites_another_body:
                    certainty = Certainty.FOREIGN
                found.append(Mention(start, end, certainty))
        return found

    def _judge(self, start: int, end: int) -> Certainty | None:
        """How sure it is that a number cites the record. None if it is no citation."""
        if _GOES_ON.match(self._text, end):  # a sub-number, or a longer word
            return Certainty.DOUBTFUL if self._forms.get(start) is Form.IDENTIFIER else None
        if start in self._identity:
            return Certainty.CERTAIN if self._subject.owns(self._path) else Certainty.RIVAL
        if link := self._link_at(start):
            if link.target[0] <= start < link.target[1]:
                return self._in_a_target(link, start, end)
            if certainty := self._by_its_link(link, start, end):
                return certainty
        return self._by_its_row(start, end) or self._by_its_form(start, end)

    def _in_a_target(self, link: Link, start: int, end: int) -> Certainty | None:
        """Judge a number in a link's target, such as an anchor, or a role's: :pep:`a <12>`."""
        if self._is_anchor_of_our_title(link, start, end):
            return Certainty.CERTAIN
        if link.target == (start, end) and self._before(link.start).lower().endswith(
            tuple(f":{label}:" for label in self._subject.labels)
        ):
            return Certainty.SHORT
        is_unplaced = start in self._forms and self._leads(link) is _Leads.ELSEWHERE
        return Certainty.DOUBTFUL if is_unplaced else None

    def _is_anchor_of_our_title(self, link: Link, start: int, end: int) -> bool:
        """`#12-title` is made from the heading, and changes with it. The record's other anchors do not."""
        subject = self._subject
        page, mark, _ = self._text[link.target[0] : start].partition("#")
        is_ours = self._leads(link) is _Leads.HERE if page else self._path == subject.path
        title = "".join(self._titles[subject.path])
        return bool(mark and is_ours and title) and "".join(words_of(self._text[end : link.target[1]])) == title

    def _by_its_link(self, link: Link, start: int, end: int) -> Certainty | None:
        leads, is_cited = self._leads(link), start in self._forms
        if leads is _Leads.ELSEWHERE:  # [RFC 793](https://...) is whatever is at that address
            return Certainty.DOUBTFUL if is_cited and "://" in self._text[slice(*link.target)] else None
        if leads is not _Leads.TO_A_RIVAL and (is_cited or self._opens_label(link, start, end)):
            return Certainty.CERTAIN if leads is _Leads.HERE else Certainty.DOUBTFUL
        return Certainty.ANOTHER if leads is _Leads.HERE else Certainty.RIVAL

    def _opens_label(self, link: Link, start: int, end: int) -> bool:
        """`[0044]` and `[44. Title]` name the record. `[44 replicas]` and `[at 04:00]` do not."""
        if self._text[start] == "0" and end - start > 2:
            return True
        first, last = next((span for span in (link.label, link.name) if span[0] <= start < span[1]), (start, end))
        is_first = not self._text[first:start].strip("*_`# ")
        return is_first and bool(_ENDS_A_LABELS_NUMBER.match(self._text[end:last]))

    def _by_its_row(self, start: int, end: int) -> Certainty | None:
        """By the links in a table's row, if the number fills a cell of it."""
        after = self._text[end : end + 10 * REACH].partition("\n")[0]
        before = self._before(start).rpartition("\n")[2]
        opening = rf"(?i)(?:^|\|)[\s*_`]*(?:{label_pattern(self._subject)}[- ]?)?#?$"
        if not (re.match(r"[\s*_`]*\|", after) and (cell := re.search(opening, before))):
            return None
        if self._text[start] != "0" and not cell[1] and before[: cell.start()].strip():
            return None  # an unpadded figure in a later cell is a count, a size or a version
        first, last = (bisect_left(self._links, (at,)) for at in (start - len(before), end + len(after)))
        row = set(map(self._leads, self._links[first:last]))
        if _Leads.HERE in row:  # among other links, it is at least a citation
            return Certainty.CERTAIN if len(row) == 1 else Certainty.SHORT
        return Certainty.RIVAL if row in ({_Leads.TO_A_RIVAL}, {_Leads.ASTRAY}) else None

    def _by_its_form(self, start: int, end: int) -> Certainty | None:
        form = self._forms.get(start)
        if form is Form.SHORT:
            return self._by_what_follows(start, end)
        if form is Form.PATH and self._is_short_path(start, end):
            return Certainty.SHORT
        is_like_an_id = form is Form.DOUBTFUL if form else self._looks_like_our_id(start, end)
        # In another record's frontmatter, a number that is a whole value may be a relation: `target: 12`.
        is_a_value = start < self._frontmatter_end and _A_WHOLE_VALUE.match(self._text, start)
        as_a_key = judge_as_key(self._text, start, end, self._our_names, self._rival_names, is_like_an_id=is_like_an_id)
        return as_a_key or (Certainty.DOUBTFUL if form or is_like_an_id or is_a_value else None)

    def _looks_like_our_id(self, start: int, end: int) -> bool:
        """`0044` alone. `FR-0044` is another kind of thing, unless it stands in what is named after the record."""
        name, before = self._subject.name, self._text[max(start - 2, 0) : start]
        if self._text[start:end] != name.figures or not re.match("0[0-9]{2}", name.digits):
            return False
        if _RUNS_INTO_A_NUMBER.search(before) or _RUNS_ON.match(self._text, end):
            return False
        has_a_prefix = re.fullmatch("[A-Za-z]-", before)
        return not has_a_prefix or any(is_within(self._path, entry) for entry in self._subject.named_after)

    def _is_short_path(self, start: int, end: int) -> bool:
        """`docs/adr/0044` and `docs/adr/0044-*.md`."""
        in_folder = self._before(start).endswith(f"{self._subject.series.folder}/")
        stops = re.match(r"-?\*|(?![-_/]|\.\w)", self._text[end : end + 2])
        return in_folder and is_padded(self._text[start:end]) and bool(stops)

    def _by_what_follows(self, start: int, end: int) -> Certainty:
        """Part of a slug or a time may settle whose a short id is. In a path it is the name of something else."""
        after = self._text[end : end + REACH]
        word = re.split(r"[^\w./%~:@+#-]", self._before(start))[-1]
        in_path = re.search(r"\w/|^[./]+/", word) and not _SLASHED_LIST.fullmatch(word)
        if in_path or _REST_OF_A_FILENAME.match(after) or re.match("/[a-z]", after):
            return Certainty.DOUBTFUL
        words = re.match(r"-[a-z0-9-]*[a-z0-9]", after)
        return self._by_slug(words[0]) if words else self._by_title(after)

    def _by_title(self, after: str) -> Certainty:
        """`ADR 12: Use a queue` is that record's, unless its rival has the same title or a longer one that fits."""
        said = words_of(after.partition("\n")[0])
        fitting = [(len(title), path) for path, title in self._titles.items() if title and said[: len(title)] == title]
        longest = {path for length, path in fitting if length == max(fitting)[0]}
        if len(longest) != 1:
            return Certainty.SHORT
        return Certainty.CERTAIN if self._subject.path in longest else Certainty.RIVAL

    def _by_slug(self, words: str) -> Certainty:
        ours = f"{words}-" in f"{self._subject.name.tail}-"
        theirs = any(f"{words}-" in f"{other.tail}-" for other in self._subject.others.values())
        if ours != theirs:
            return Certainty.CERTAIN if ours else Certainty.RIVAL
        return Certainty.DOUBTFUL if words.count("-") > 1 and not ours else Certainty.SHORT

    def _leads(self, link: Link) -> _Leads:
        start, end = link.target
        if bisect_right(self._our_names, end) > bisect_left(self._our_names, start):
            return _Leads.HERE
        place = split_draft(unquote(self._text[start:end].partition("#")[0]))
        is_named_after_it = any(self._names[at].named for at in range(start, end) if at in self._names)
        if place and place.name.key == self._subject.name.key and not is_named_after_it:
            is_here = any(
                name == place.name and self._subject.exists(path) for path, name in self._subject.others.items()
            )
            return _Leads.TO_A_RIVAL if is_here else _Leads.ASTRAY
        return (
            _Leads.TO_A_RIVAL
            if bisect_right(self._rival_names, end) > bisect_left(self._rival_names, start)
            else _Leads.ELSEWHERE
        )

    def _before(self, start: int) -> str:
        return self._text[max(start - REACH, 0) : start]

    @cached_property
    def _identity(self) -> set[int]:
        """The offsets at which this text, if it is a record with the number, gives that number as its own."""
        subject, place = self._subject, split_draft(self._path)
        if place and place.name.key == subject.name.key:
            return own_numbers(Document(self._path, self._text), subject.labels)
        if subject.owns(self._path) or subject.rival_owns(self._path):
            return in_a_side_file(self._text, subject.labels + ("number",) * self._path.endswith(METADATA_FILES))
        return set()

    @cached_property
    def _links(self) -> list[Link]:
        return formats.links_of_any(self._text)

    def _link_at(self, position: int) -> Link | None:
        index = bisect_left(self._links, (position + 1,))
        nearest = self._links[max(index - 2, 0) : index]  # a label may hold an image
        return next((link for link in reversed(nearest) if position < link.end), None)

"""The rules that one tree can answer: one function and one row each."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from floodmark.checks import link_rules
from floodmark.checks.fix_commands import removal_of_a_twin
from floodmark.checks.fixes import Fix, command, shell
from floodmark.checks.precedence import InOneTree
from floodmark.checks.rule import Context, Finding, Rule
from floodmark.citations.renames import RecordText
from floodmark.indexes import index_paths
from floodmark.markup import formats, ids, statuses
from floodmark.markup.document import SECTION_NAMES, Document
from floodmark.markup.ids import Key
from floodmark.numbering.survey import Survey
from floodmark.records import layouts, names, store
from floodmark.records.names import MAX_DIGITS
from floodmark.records.series.definition import Series
from floodmark.records.series.folder_names import has_given_up_its_number
from floodmark.records.store import Inventory, Record
from floodmark.support import regex
from floodmark.support.errors import RefusalError
from floodmark.support.splice import spliced
from floodmark.support.tally import is_mostly, of_most

_QUALIFIED = regex.lazy(r"(?i)(?:super[sc]edes|replaces).*?[0-9][\w.-]*+[^\w\n]++(?!and\b|[a-z]++[- ]?[0-9])[a-z]")
_REST_OF_AN_ID = regex.lazy(r"(?:-[a-z0-9]++)*?-[0-9]{6}[a-z]?\b")


def other_folders(survey: Survey) -> list[Series]:
    """The series in each other folder that it has had within this project, with paths from the root."""
    within = [other for other in survey.other_folders if other.key.startswith(survey.project.git_prefix)]
    return [other._replace(folder=survey.root_path(other.key)) for other in within]


def duplicates_left_behind(rule: Rule, context: Context) -> Iterator[Finding]:
    """Report the records that a branch from before the series moved has put in its former folder."""
    survey, inventory = context.survey, context.inventory
    for other in other_folders(survey):
        left = store.load(survey.project, other, inventory.snapshot).records
        for stray in left:
            record = next(iter(inventory.by_key.get(stray.name.key, ())), None)
            # The series' own folder is the one with the first records.
            if not record or stray.path in inventory.held or inventory.records[0].name.number > left[0].name.number:
                continue
            if record.id != stray.id and not names.companions([record.name, stray.name]):
                message = f"2 records share the number {record.name.short_id}, one in a folder that the series has left"
                # Once the two are side by side, the usual rule says which of them moves.
                verb = ["git"] * (stray.path in survey.history)
                there = posixpath.join(inventory.series.folder, stray.name.filename)
                fix = shell(*verb, "mv", stray.entry, there, words="bring it along, then run this again")
                yield rule.finding(
                    stray.name.number, (stray.path, record.path), message, fix, f"{stray.name.sub} left behind"
                )


def duplicates(inventory: Inventory) -> dict[Key, list[Record]]:
    """The records at each number that more than one has, by filename or by id. Number 0 never collides."""
    groups = dict(inventory.by_key)
    for record in inventory.records:
        by_id = None if record.has_right_id else ids.key_of(record.metadata.id)
        if by_id and by_id != record.key:
            groups[by_id] = [*groups.get(by_id, ()), record]
    shared = (item for item in groups.items() if len(item[1]) > 1 and item[0][0])
    live = ((key, [one for one in group if not has_given_up_its_number(one.path)]) for key, group in shared)
    return {key: group for key, group in live if len(group) > 1}


def duplicate_number(rule: Rule, context: Context) -> Iterator[Finding]:
    order = InOneTree(context.survey, context.branches, context.inventory)
    for (number, sub), group in duplicates(context.inventory).items():
        named = [record for record in group if record.key == (number, sub)]
        label = named[0].name.short_id if named else f"{number}{sub}"
        message = f"{len(group)} records share the number {label}" + (", by id" if named != group else "")
        holders = order.holders(named) if len(named) > 1 else ()
        if holders:
            fix = command(context.project, "renumber", holders[-1].path)
            if twins := _twins(context, [next(one for one in named if one.path == holder.path) for holder in holders]):
                fix, holders = removal_of_a_twin(context.project, *twins), ()
        else:
            fix = Fix(f"set the id in {group[-1].path} to {_wanted_id(group[-1])}")
        yield rule.finding(number, [record.path for record in group], message, fix, sub, holders=holders)
    yield from duplicates_left_behind(rule, context)


def _twins(context: Context, records: list[Record]) -> tuple[Record, str] | None:
    """A record that has the title and text of an earlier one, and that one's path."""
    if len({record.metadata.title for record in records}) < len(records):
        first: dict[tuple[str, ...], str] = {}
        texts = context.inventory.snapshot.texts([record.path for record in records])
        for record in records:
            gist = RecordText(record.path, texts[record.path]).gist
            if gist and first.setdefault(gist, record.path) != record.path:
                return record, first[gist]
    return None


def id_mismatch(rule: Rule, context: Context) -> Iterator[Finding]:
    for record in context.readable:
        written = record.metadata.id
        if not record.has_right_id and (written or not record.metadata.fault):
            message = f"its id '{written}' names {'another' if ids.key_of(written) else 'no'} number"
            fix = f"set its id to {_wanted_id(record)}, if the filename is the one that is right"
            yield rule.about(record, message, fix, written, line=context.document(record.path).line_of_field("id"))
    numbered = [record for record in context.readable if record.metadata.number]
    wrong = [
        record for record in numbered if ids.key_of(record.metadata.number) not in (record.key, (record.number, ""))
    ]
    for record in wrong if 2 * len(wrong) <= len(numbered) + 1 else ():  # or else `number` is something else here
        written = record.metadata.number
        line = context.document(record.path).line_of_field("number")
        fix = f"set it to {record.number}, if the filename is the one that is right"
        yield rule._replace(severity="warning").about(record, f"its `number` is {written}", fix, written, line=line)


def bad_frontmatter(rule: Rule, context: Context) -> Iterator[Finding]:
    for record in context.inventory.records:
        said = record.metadata
        if said.fault == "invalid":
            fix = "fix the frontmatter by hand; a value that holds ': ' needs quotes"
            yield rule.about(record, said.detail, fix, line=said.fault_line)


def unreadable(rule: Rule, context: Context) -> Iterator[Finding]:
    for record in context.inventory.records:
        if record.metadata.fault == "unreadable":
            fix = "make it a readable text file within the limits, or move it out of the series"
            yield rule.about(record, record.metadata.detail, fix)
        elif record.name.too_long:
            message = f"its number is past the limit of {MAX_DIGITS} digits"
            yield rule.about(record, message, command(context.project, "renumber", record.path))


def merge_conflict(rule: Rule, context: Context) -> Iterator[Finding]:
    for record in context.inventory.records:
        if line := record.metadata.conflict_line:
            yield rule.about(record, "it has a merge conflict", "keep what is right, and delete the markers", line=line)


def unread_entry(rule: Rule, context: Context) -> Iterator[Finding]:
    for path in context.inventory.unread:
        name = context.inventory.held[path]
        message = "it looks numbered, so its number counts, but it cannot be read as a record"
        if layouts.is_document(name.filename):
            message = f"it gives the number {name.digits}, which counts, but it is not named like a record"
            fix = "name it as the records are named, or move it out of the series"
        elif name.suffix:
            fix = f"save it as one of {', '.join(formats.SUFFIXES)}, or move it out of the series"
        else:
            fix = "give it a spec, README or index document, or move it out of the series"
        if rivals := context.inventory.by_key.get(name.key):
            message += f"; {rivals[0].name.filename} has that number too"
        yield rule.finding(name.number, [layouts.entry_of(path, name)], message, fix)


def unlisted_series(rule: Rule, context: Context) -> Iterator[Finding]:
    project, series = context.project, context.inventory.series
    if project.config.series and project.only_folder is None and not series.is_listed and context.inventory.held:
        folder = series.folder or "."
        fix = command(project, "init", "--dir", folder, words="put it in `exclude` if it is no series; else")
        yield rule.finding(
            None, [folder], "it is checked as a series, which the config does not list", fix, series.prefix
        )


def heading_mismatch(rule: Rule, context: Context) -> Iterator[Finding]:
    suspects = list(filter(_heading_names_another_number, context.readable))
    suspects = [one for one in suspects if one.metadata.heading_label in ("", *context.inventory.labels)]
    if not suspects:
        return
    shared = duplicates(context.inventory)
    neighbours = set(context.readable).difference(suspects)
    usual_form = "".join(of_most([[record.metadata.heading_form] for record in neighbours]))
    for record in suspects:
        said, repair = record.metadata.heading_id, None
        fix = f"change the heading's number to {record.name.figures}"
        if record.key in shared or ids.key_of(record.metadata.id) == ids.key_of(said):
            fix += ", if the filename is the one that is right"
        elif not _is_plainly_its_number(record, usual_form):
            fix += ", unless that figure belongs to the title"
        else:
            repair = context.if_it_works(record.path, partial(_with_right_heading, record))
        document = context.document(record.path)
        line = document.line_at(document.title.text_start) if document.title else None
        yield rule.about(record, f"its heading names the number {said}", fix, said, line=line, repair=repair)


def _with_right_heading(record: Record, document: Document) -> Document:
    """The heading's number becomes the filename's, padded if it was. So does the rest of a proposal's whole id."""
    name, title = record.name, document.title
    number, words = ids.in_heading(document.heading)
    if title is None or number is None:
        raise RefusalError("its heading has no number")
    if sum(heading.level == 1 for heading in document.headings) > 1 or words.lower() in SECTION_NAMES:
        raise RefusalError("the number in its first heading may be a section's")
    written, end = ids.respelled(number.digits, name.digits, name.sub), number.end
    if record.is_a_proposal and (rest := _REST_OF_AN_ID.match(title.text, end)):
        written, end = name.figures + name.tail, rest.end()
    return document.retitled(title, spliced(title.text, (number.start, end), written))


def _is_plainly_its_number(record: Record, usual_form: str) -> bool:
    """The neighbours' headings have their numbers, and this one is written as theirs are, or has the series' label."""
    said = record.metadata
    is_in_the_slug = re.search(rf"(?<![0-9]){re.escape(said.heading_id)}\b", record.name.slug)
    return bool(usual_form and (said.heading_form == usual_form or said.heading_label) and not is_in_the_slug)


def _heading_names_another_number(record: Record) -> bool:
    said, name = record.metadata.heading_id, record.name
    if said in ("", name.digits) or name.number == 0:
        return False
    return ids.key_of(said) not in (name.key, (name.number, ""))


def _wanted_id(record: Record) -> str:
    return record.id if record.is_a_proposal else record.name.short_id


def _as_it_is(document: Document) -> Document:
    """Any repair brings the index along, so this one need do nothing more."""
    return document


def unknown_status(rule: Rule, context: Context) -> Iterator[Finding]:
    """A word that several records use is the series' own. If the latest records give none, the habit has ended."""
    records = [record for record in context.readable if record.number and record.metadata.fault != "invalid"]
    used = Counter([record.status for record in records])
    known = sum(count for word, count in used.items() if statuses.is_known(word))
    is_a_habit = 3 * known > 2 * len(records) and is_mostly([one.status for one in records[-5:]])
    odd = {word for word, count in used.items() if not statuses.is_known(word) and (count == 1 or not word)}
    if not (odd and is_a_habit) or context.inventory.series.scheme.statuses:
        return
    usual = ", ".join([word for word, _ in used.most_common() if statuses.is_known(word)][:4])
    for record in (record for record in records if record.status in odd):
        word = record.status
        message = f"its status '{word}' is not a known one" if word else "it gives no status that can be read"
        yield rule.about(record, message, f"give it a status as the others do: {usual}", word)


def status_mismatch(rule: Rule, context: Context) -> Iterator[Finding]:
    for record in context.readable:
        if other := record.metadata.other_status:
            message = f"it is {record.status} in one place, and {other.lower()} in another"
            yield rule.about(record, message, "make the two agree")


def one_way_supersession(rule: Rule, context: Context) -> Iterator[Finding]:
    for record in (record for record in context.readable if record.metadata.relation_lines):
        said = context.successions.said_by(record)
        for written in said.unknown_successors:
            yield rule.about(record, f"its successor, {written}, does not exist", "correct that id", written)
        for old in said.supersedes if _stage_of(record) == "in force" else ():
            # In any words: "Partly superseded by", or a section on it, is the writer's choice.
            tells_of_it = rf"(?is)(?:super[sc]ede|replace|amend).{{0,200}}?(?<![0-9])0*{record.number}(?![0-9])"
            text = context.inventory.snapshot.text(old.path) if _stage_of(old) in ("open", "in force") else ""
            if text and not (statuses.is_partial(old.status) or re.search(tells_of_it, text)):
                yield _missing_half(rule, context, old, record)


def _stage_of(record: Record) -> str:
    return record.stage if statuses.is_known(record.status) else ""


def _missing_half(rule: Rule, context: Context, old: Record, new: Record) -> Finding:
    """Words after the id, as in `Supersedes ADR-7 (its storage)`, may limit it, so then nothing is written unasked."""
    from floodmark.edits.supersede import Ruling

    ruling, project = Ruling(context.project, [context.inventory]), context.project
    is_qualified = _QUALIFIED.search(re.sub(r"\[.*?\]\(.*?\)", "0", context.inventory.snapshot.text(new.path)))
    repair = None
    if not (is_qualified or old.metadata.status_file or project.ignored([new.path])):
        repair = context.if_it_works(old.path, partial(ruling.superseded, old, successor=ruling.other(new)))
    fix = command(project, "act", "supersede", old.path, "--by", new.path, words="unless only a part is replaced")
    return rule.about(old, f"it is {old.status}, though {new.id} supersedes it", fix, new.id, repair=repair)


def stale_index(rule: Rule, context: Context) -> Iterator[Finding]:
    series = context.inventory.series
    if not series.options.index:
        return
    from floodmark.indexes.update import IndexUpdate  # a series with no index does not pay for this

    (path,) = index_paths(context.inventory)
    fix = command(context.project, "index", "--series", series.name)
    update = IndexUpdate(context.inventory, context.inventory.document(path))
    if not update.has_index:
        start = command(context.project, "index", "--series", series.name, "--start")
        yield rule.finding(None, [path], "it has no table or list of the records", start)
        return
    update.revised(is_named=True)
    for change in update.remarks.changes:
        subject = f"{change.kind} {change.record or change.message}"
        yield rule.finding(None, [path], change.message, fix, subject, line=change.line, repair=_as_it_is)
    for doubt in update.remarks.doubts:
        finding = rule.finding(None, [path], doubt.message, "fix that by hand", doubt.message)
        yield finding._replace(line=doubt.line, severity="error" if doubt.is_wrong else "warning")


RULES = (
    Rule("duplicate-number", "error", "two records share a number, by filename or by id", duplicate_number),
    Rule("id-mismatch", "error", "a record's id does not agree with its name", id_mismatch),
    Rule("bad-frontmatter", "warning", "the frontmatter is missing, unclosed or invalid", bad_frontmatter),
    Rule("unreadable", "error", "a record is not a readable text file, or is past a limit", unreadable),
    Rule(
        "unread-entry", "warning", "an entry looks numbered, but is in no layout or markup that is read", unread_entry
    ),
    Rule("unlisted-series", "warning", "there is a series that the config does not list", unlisted_series),
    Rule("merge-conflict", "warning", "a record still has the markers of a merge conflict", merge_conflict),
    Rule("heading-mismatch", "warning", "the heading names another number", heading_mismatch),
    Rule("unknown-status", "warning", "a status is missing or misspelt", unknown_status),
    Rule("status-mismatch", "warning", "a record gives two statuses that disagree", status_mismatch),
    Rule("one-way-supersession", "warning", "only one of two records tells of a supersession", one_way_supersession),
    Rule("broken-link", "warning", "a link leads to a record that does not exist", link_rules.broken_link),
    Rule("stale-index", "error", "the series' index does not agree with its records", stale_index),
)

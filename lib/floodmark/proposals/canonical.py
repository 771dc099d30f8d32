"""What `migrate --rename` makes of one proposal: its name, and sound frontmatter. What it cannot fix is a refusal."""

import re
from functools import partial

from floodmark.edits import plan_edit
from floodmark.markup import formats, frontmatter, frontmatter_editor, ids
from floodmark.markup.document import Document
from floodmark.markup.frontmatter_editor import Settable, compose
from floodmark.project import Project
from floodmark.records import metadata, names
from floodmark.records.names import PROPOSAL_ID, Name, slugify
from floodmark.records.store import Record
from floodmark.support import clock, regex
from floodmark.support.errors import RefusalError

SUFFIX = ".md"
"""In lower case, or the tools that read proposals pass them over."""

_TEXT_FIELDS = ("source", "session", "category", "self_eval_key", "accepted_in_session", "success_signal")
_LIST_FIELDS = ("tags", "related_sessions")
_TIME_IN_A_NAME = regex.lazy(r"(?:^|[-_. ])([0-9]{6}[a-z]?)$", re.IGNORECASE)
_TIME_IN_A_STAMP = regex.lazy(r"[T ](\d\d):(\d\d)(?::(\d\d))?")
# A top-level line with `: ` or a last `:` in its value, which does not go on in the next line.
_WITH_A_COLON = regex.lazy(r"^(\w[\w-]*+:[ \t]++)(?=.*:\s)(.*\S)(?=[ \t\r]*+\n(?![ \t]++[^\s#]))", re.MULTILINE)


def has_canonical_name(record: Record) -> bool:
    return record.name.suffix == SUFFIX and bool(PROPOSAL_ID.fullmatch(record.id))


def name_for(record: Record) -> Name:
    """The same number, the slug that it has or else its title's, and its time or else that of `created`."""
    name = record.name
    if has_canonical_name(record):
        return name
    if name.sub or name.too_long:
        raise RefusalError(f"a proposal's name cannot hold the number {name.figures}")
    if name.suffix.lower() != SUFFIX:
        raise RefusalError(f"a proposal is one {SUFFIX} file, and this is not")
    words = _TIME_IN_A_NAME.sub("", name.tail).strip("-_. ") or _title(record)
    proper = names.parse_stem(f"PROP-{name.number:03}-{slugify(words)}-{_time_of(record)}", SUFFIX)
    if proper is None:
        raise RefusalError("with its slug, it would not be read as a record")
    return proper


def rehearse(project: Project, record: Record) -> None:
    """Refuse whatever speaks against migrating this one record."""
    if record.metadata.fault == "unreadable":
        raise RefusalError(record.metadata.detail)
    new = name_for(record)
    place = project.locate(record.path)
    if new != record.name:
        if place.is_symlink():
            raise RefusalError("it is a symlink")
        target = place.with_name(new.filename)
        if target.exists() and target.samefile(place):
            raise RefusalError(f"this file system takes {new.filename} for the same name; rename it with git mv")
    plan_edit(project, record.path, partial(with_sound_frontmatter, record._replace(name=new)))


def with_sound_frontmatter(record: Record, document: Document) -> Document:
    """The document with valid frontmatter that has the record's id."""
    fence = document.head.fence
    if document.head.fault == "absent":
        # It says what the `**Key:** value` lines do, which stay as they are. Nothing is made up.
        if formats.suffix_of(record.path).lower() != SUFFIX:
            raise RefusalError(f"a proposal is one {SUFFIX} file, and this is not")
        if ids.key_of(document.value("id")) not in (None, record.key):
            raise RefusalError(f"its id '{document.value('id')}' names another number")
        fields = {"id": record.id, "title": document.value("title") or _title(record), "status": record.status}
        known = {key: value for key, value in fields.items() if value} | _other_fields(record, document)
        document = document.spliced(0, 0, compose(known).replace("\n", document.newline))
    elif document.head.fault and fence:
        document = document.spliced(
            fence.start, fence.end, _WITH_A_COLON.sub(_quoted, document.text[fence.start : fence.end])
        )
    return with_right_id(record, document)


def _title(record: Record) -> str:
    title = record.metadata.title
    return title if record.metadata.has_title else title.removeprefix("Proposal:").strip()


def _time_of(record: Record) -> str:
    if in_name := _TIME_IN_A_NAME.search(record.name.tail):
        return in_name[1].lower()
    created = _TIME_IN_A_STAMP.search(record.metadata.created)
    return "".join(created.groups("00")) if created else "000000"


def _other_fields(record: Record, said: Document) -> dict[str, Settable]:
    fields: dict[str, Settable] = {key: said.value(key) for key in _TEXT_FIELDS if said.value(key)}
    dates = {key: said.value(key) for key in metadata.DATES} | {"created": record.metadata.created}
    fields |= {key: date for key, date in dates.items() if clock.parse(date)}
    for key in filter(said.value, _LIST_FIELDS):
        items = (item.strip(" \"'`") for item in said.value(key).strip("[]").split(","))
        fields[key] = list(filter(None, items))
    if said.value("responded"):
        fields["responded"] = record.metadata.responded
    return fields


def _quoted(line: re.Match[str]) -> str:
    """All the rest of the line is the value, ` #` too, as tools that read line by line have it."""
    key, value = line.groups()
    is_a_collection = value[0] in "[{" and not key.lower().startswith("title:")
    if is_a_collection or not frontmatter.read(f"---\n{line[0]}\n---\n").fault:
        return line[0]
    return key + frontmatter_editor.render(value, '"')


def with_right_id(record: Record, document: Document) -> Document:
    """A proposal's short or missing id becomes its filename's. With another number, the filename may be the mistake."""
    written = document.head.fields.get("id")
    key = ids.key_of(written) if isinstance(written, str) else None
    if written and str(written).strip() and key != record.key:
        raise RefusalError(f"its id '{record.metadata.id}' names {'another' if key else 'no'} number")
    return document.with_frontmatter({"id": record.id})

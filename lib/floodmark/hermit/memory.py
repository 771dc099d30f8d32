"""Operator memory: MEMORY.md, an index of topic files that hold standing decisions and preferences."""

import os
import re
import zlib
from pathlib import Path
from typing import NamedTuple

from floodmark.changes import applying
from floodmark.changes.changeset import Edit
from floodmark.hermit import memory_folder, notes
from floodmark.hermit.memory_folder import INDEX
from floodmark.project import Project
from floodmark.records.slugs import slugify
from floodmark.records.store import Record
from floodmark.support import files
from floodmark.support.encoding import plain
from floodmark.support.words import one_line

_INDEX_LINE = re.compile(r"\s*[-*] \[([^\]]*)\]\(([^)]+)\)(.*)")


class Entry(NamedTuple):
    """One line of the index, and the topic that it links to."""

    source: str
    """The topic's filename, or the index's if the line links to none."""
    line: str
    title: str
    description: str
    topic_text: str = ""
    is_feedback: bool = False


def entries(project: Project) -> list[Entry]:
    found = []
    for home in memory_folder.for_reading(project):
        for index in notes.read_notes(project, [home.path / INDEX], is_users_choice=home.is_users_choice):
            found += [_entry(project, home, line) for line in index.body.split("\n")]
    return found


def remember(project: Project, record: Record, reason: str) -> Path:
    """Keep a dismissal's reason as a preference. Doing so again changes nothing."""
    printable = re.sub("[\x00-\x1f\x7f-\x9f\ufeff]", " ", reason.encode("utf-8", "replace").decode())
    description = one_line(printable)
    title = re.sub(r"[\[\]]", "", record.title)
    filename = f"feedback_{slugify(title)}_{zlib.crc32(description.encode()):08x}.md"
    topic = memory_folder.for_writing(project) / filename
    if not os.path.lexists(topic):
        applying.save(project, Edit(filename, topic, b"", _topic(record, title, description, reason)))
    index = topic.with_name(INDEX)
    before = files.read_optional(index) or b""
    if f"({filename})" not in plain(before):
        line = f"- [{title}]({filename}) — {description}\n"
        applying.save(project, Edit(INDEX, index, before, before).then(lambda old: old.with_lines(line)))
    return topic


def _entry(project: Project, home: memory_folder.Folder, line: str) -> Entry:
    link = _INDEX_LINE.fullmatch(line)
    if link is None:
        return Entry(INDEX, line, "", line)
    title, filename, description = link.groups()
    entry = Entry(filename, line, title, description)
    place = home.path / filename
    if "\0" in filename or not Path(os.path.realpath(place)).is_relative_to(os.path.realpath(home.path)):
        return entry
    for topic in notes.read_notes(project, [place], is_users_choice=home.is_users_choice):
        text = f"{topic.value('description')}\n\n{topic.body}"
        entry = entry._replace(topic_text=text, is_feedback=topic.value("type") == "feedback")
    return entry


def _topic(record: Record, title: str, description: str, reason: str) -> bytes:
    from floodmark.markup.frontmatter.writer import compose

    why = f"Why: the operator dismissed {record.id} for this reason."
    how = "How to apply: do not propose this, or things like it, again."
    text = compose({"name": title, "description": description, "type": "feedback"}, f"{reason}\n\n{why}\n{how}")
    return text.encode("utf-8", "replace")

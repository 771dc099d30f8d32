"""Operator memory: MEMORY.md, an index of topic files that hold standing decisions and preferences."""

import os
import re
import zlib
from pathlib import Path
from typing import NamedTuple

from floodmark.hermit import memory_folder, notes
from floodmark.hermit.memory_folder import INDEX
from floodmark.project import Project
from floodmark.records.slugs import slugify
from floodmark.records.store import Record
from floodmark.support import files
from floodmark.support.encoding import decode, newline_of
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
        files.create(topic, _topic(record, title, description, reason))
    _add_to_index(topic, f"- [{title}]({topic.name}) — {description}")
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


def _add_to_index(topic: Path, line: str) -> None:
    place = topic.with_name(INDEX)
    before = files.read_optional(place)
    index = decode(before or b"")
    if f"({topic.name})" in index.text:
        return
    text = index.text
    newline = newline_of(text)
    if text and not text.endswith("\n"):
        text += newline
    files.rewrite(place, before, index.encode(f"{text}{line}{newline}"))

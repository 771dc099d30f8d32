"""Operator memory: MEMORY.md, an index of topic files that hold standing decisions and preferences."""

import os
import re
import zlib
from pathlib import Path

from floodmark.project import Project
from floodmark.records.slugs import slugify
from floodmark.records.store import Record
from floodmark.support import files
from floodmark.support.encoding import decode, newline_of, one_line

INDEX = "MEMORY.md"


def folder(project: Project) -> Path:
    if project.config.memory:
        place = project.root / Path(project.config.memory).expanduser()
        return place.parent if place.name == INDEX else place
    if project.host.folder is None:
        return project.state / "memory"
    claude = Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser()
    return claude / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project.host.folder.parent)) / "memory"


def remember(project: Project, record: Record, reason: str) -> Path:
    """Keep a dismissal's reason as a preference. Doing so again changes nothing."""
    from floodmark.records.frontmatter.writer import compose

    said = one_line(re.sub("[\x00-\x1f\x7f-\x9f\ufeff]", " ", reason.encode("utf-8", "replace").decode()))
    title = re.sub(r"[\[\]]", "", record.title)
    topic = folder(project) / f"feedback_{slugify(title)}_{zlib.crc32(said.encode()):08x}.md"
    if not topic.exists():
        why = f"Why: the operator dismissed {record.id} for this reason."
        how = "How to apply: do not propose this, or things like it, again."
        text = compose({"name": title, "description": said, "type": "feedback"}, f"{reason}\n\n{why}\n{how}")
        files.create(topic, text.encode("utf-8", "replace"))
    before = files.read_optional(topic.with_name(INDEX))
    index = decode(before or b"")
    if f"({topic.name})" not in index.text:
        newline = newline_of(index.text)
        gap = newline if index.text and not index.text.endswith("\n") else ""
        files.rewrite(
            topic.with_name(INDEX),
            before,
            index.encode(f"{index.text}{gap}- [{title}]({topic.name}) — {said}{newline}"),
        )
    return topic

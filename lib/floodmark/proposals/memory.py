"""What the operator and earlier sessions have written: MEMORY.md and its topics, work reports and instructions."""

import os
import re
import zlib
from collections.abc import Iterable
from decimal import Decimal, InvalidOperation
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from floodmark.edits import Edit, apply_edit
from floodmark.markup import ids
from floodmark.markup.document import Document
from floodmark.markup.frontmatter_editor import compose
from floodmark.project import Project
from floodmark.proposals.hermit import notes_folder
from floodmark.records.names import slugify
from floodmark.records.store import Record
from floodmark.support import files, git
from floodmark.support.encoding import plain
from floodmark.support.errors import RefusalError, UsageError, describe
from floodmark.support.words import one_line

MEMORY_INDEX = "MEMORY.md"
VARIABLE = "FLOODMARK_MEMORY"
_CLAUDE_SETTING = "autoMemoryDirectory"

_INDEX_LINE = re.compile(r"\s*[-*] \[([^\]]*)\]\(([^)]+)\)(.*)")


def read_notes(project: Project, places: Iterable[Path], *, is_users_choice: bool = False) -> list[Document]:
    """The side documents that exist. One that cannot be read is noted, and passed over."""
    read = files.read if is_users_choice else project.read
    notes = []
    for place in places:
        try:
            notes.append(Document(place.name, plain(read(place))))
        except FileNotFoundError:
            continue
        except OSError as error:
            project.note(f"not read: {describe(error)}")
    return notes


def work_reports(project: Project, latest: int = 0) -> list[Document]:
    """All of them, or only the latest few, oldest first."""
    found = _notes_in(project, "sessions", "S-*-REPORT.md")
    in_order = sorted(found, key=lambda path: ids.key_of(path.name) or (0, ""))
    return read_notes(project, in_order[-latest:])


def report_id(report: Document) -> str:
    return report.value("id") or report.path.removesuffix("-REPORT.md")


def cost_of(report: Document) -> Decimal | None:
    """None unless the report gives a positive cost."""
    try:
        cost = Decimal(report.value("cost_usd").strip().removeprefix("$"))
    except InvalidOperation:
        return None
    return cost if cost.is_finite() and 0 < cost < 10**12 else None


def compiled_notes(project: Project) -> list[Document]:
    return read_notes(project, _notes_in(project, "compiled", "*.md"))


def _notes_in(project: Project, folder: str, pattern: str) -> list[Path]:
    home = notes_folder(project) / folder
    return [home / name for name in project.list_folder(home) if fnmatchcase(name, pattern)]


class MemoryFolder(NamedTuple):
    path: Path
    is_users_choice: bool
    """Only then may it lie outside the project: a repository's files are someone else's input."""


def memory_folder(project: Project) -> MemoryFolder:
    if named := os.environ.get(VARIABLE):
        return MemoryFolder(_named(named, project.root, VARIABLE), is_users_choice=True)
    if project.config.memory:
        path = _named(project.config.memory, project.root, "`memory` in the config")
        return MemoryFolder(
            path, is_users_choice=not path.is_relative_to(project.root) and not project.has_tracked_config
        )
    if project.host.folder:
        return MemoryFolder(_claude_codes_own(project), is_users_choice=True)
    return MemoryFolder(project.state / "memory", is_users_choice=False)


def folders_to_read(project: Project) -> list[MemoryFolder]:
    """Also where floodmark 0.1 kept a hermit's memory, which is not always where Claude Code looks."""
    folders = [memory_folder(project)]
    if project.host.folder and not (project.config.memory or os.environ.get(VARIABLE)):
        former = _claude_home() / "projects" / _key(project.host.folder.parent) / "memory"
        folders.append(MemoryFolder(former, is_users_choice=True))
    return list(dict.fromkeys(folders))


def folder_to_write(project: Project) -> Path:
    folder = memory_folder(project)
    if folder.is_users_choice:
        return folder.path
    if project.config.memory and not folder.path.is_relative_to(project.root):
        raise RefusalError(
            f"the config that git tracks names a memory folder outside the project, {folder.path}",
            f"if that folder is yours, name it in {VARIABLE}",
        )
    project.writable(folder.path / MEMORY_INDEX)
    return project.writable(folder.path)


def _named(written: str, base: Path, where: str) -> Path:
    if "\0" in written:
        raise UsageError(f"{where} holds a NUL character")
    try:
        path = Path(os.path.normpath(base / Path(written).expanduser()))
    except RuntimeError as error:
        raise UsageError(f"{where} is {written}, and there is no such home folder", "give the whole path") from error
    return path.parent if path.name == MEMORY_INDEX else path


def _claude_codes_own(project: Project) -> Path:
    for name in ("settings.json", "settings.local.json"):
        settings = project.root / ".claude" / name
        if project.may_read(settings) and _CLAUDE_SETTING in project.text(settings):
            project.note(f"{_CLAUDE_SETTING} in .claude/{name} is not followed; name that folder in {VARIABLE}")
    home = _claude_home()
    if chosen := _chosen_in(home / "settings.json"):
        return chosen
    # Claude Code heeds the one variable only together with the other.
    if os.environ.get("CLAUDE_CONFIG_DIR") and (key := os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")):
        return home / "projects" / key / "memory"
    return home / "projects" / _key(git.main_checkout(project.repo)) / "memory"


def _chosen_in(settings: Path) -> Path | None:
    data = files.read_optional(settings)
    if data is None or _CLAUDE_SETTING.encode() not in data:
        return None
    written = files.parse_object(data, settings).get(_CLAUDE_SETTING)
    if written is None:
        return None
    where = f"{_CLAUDE_SETTING} in {settings}"
    if not isinstance(written, str) or not (written.startswith("~/") or os.path.isabs(written)):
        raise UsageError(f"{where} must be an absolute path, or begin with ~/")
    return _named(written, settings.parent, where)


def _claude_home() -> Path:
    return _named(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude", Path.cwd(), "CLAUDE_CONFIG_DIR")


def _key(repository: Path) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", str(repository))


class MemoryEntry(NamedTuple):
    """One line of the index, and the topic that it links to."""

    source: str
    """The topic's filename, or the index's if the line links to none."""
    line: str
    title: str
    description: str
    topic_text: str = ""
    is_feedback: bool = False


def memory_entries(project: Project) -> list[MemoryEntry]:
    found = []
    for home in folders_to_read(project):
        for index in read_notes(project, [home.path / MEMORY_INDEX], is_users_choice=home.is_users_choice):
            found += [_entry(project, home, line) for line in index.body.split("\n")]
    return found


def remember(project: Project, record: Record, reason: str) -> Path:
    """Keep a dismissal's reason as a preference. Doing so again changes nothing."""
    printable = re.sub("[\x00-\x1f\x7f-\x9f\ufeff]", " ", reason.encode("utf-8", "replace").decode())
    description = one_line(printable)
    title = re.sub(r"[\[\]]", "", record.title)
    filename = f"feedback_{slugify(title)}_{zlib.crc32(description.encode()):08x}.md"
    topic = folder_to_write(project) / filename
    if not os.path.lexists(topic):
        apply_edit(project, Edit(filename, topic, b"", _topic(record, title, description, reason)))
    index = topic.with_name(MEMORY_INDEX)
    before = files.read_optional(index) or b""
    if f"({filename})" not in plain(before):
        line = f"- [{title}]({filename}) — {description}\n"
        apply_edit(project, Edit(MEMORY_INDEX, index, before, before).then(lambda old: old.with_lines(line)))
    return topic


def _entry(project: Project, home: MemoryFolder, line: str) -> MemoryEntry:
    link = _INDEX_LINE.fullmatch(line)
    if link is None:
        return MemoryEntry(MEMORY_INDEX, line, "", line)
    title, filename, description = link.groups()
    entry = MemoryEntry(filename, line, title, description)
    place = home.path / filename
    if "\0" in filename or not Path(os.path.realpath(place)).is_relative_to(os.path.realpath(home.path)):
        return entry
    for topic in read_notes(project, [place], is_users_choice=home.is_users_choice):
        text = f"{topic.value('description')}\n\n{topic.body}"
        entry = entry._replace(topic_text=text, is_feedback=topic.value("type") == "feedback")
    return entry


def _topic(record: Record, title: str, description: str, reason: str) -> bytes:
    why = f"Why: the operator dismissed {record.id} for this reason."
    how = "How to apply: do not propose this, or things like it, again."
    text = compose({"name": title, "description": description, "type": "feedback"}, f"{reason}\n\n{why}\n{how}")
    return text.encode("utf-8", "replace")

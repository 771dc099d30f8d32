"""micro-proposals.json, as read. Keys and entries that we do not know are kept."""

from typing import Any

from floodmark.changes import applying
from floodmark.changes.changeset import Edit, plan_file
from floodmark.hermit import paths
from floodmark.project import Project
from floodmark.support import files

OUTCOMES = ("approved", "rejected", "answered", "expired", "moot")
Ask = dict[str, Any]


class AskQueue:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.path = paths.state_file(project, paths.ASKS)
        self.data = project.read_optional(self.path)
        self.entries = [] if self.data is None else files.list_in(self.data, self.path, "pending")

    @property
    def asks(self) -> list[Ask]:
        return [entry for entry in self.entries if isinstance(entry, dict)]

    def waiting(self) -> list[Ask]:
        """An entry whose status we do not know is still in `pending`, and so is shown."""
        return [ask for ask in self.asks if str(ask.get("status")).strip().lower() not in (*OUTCOMES, "resolved")]

    def save(self) -> None:
        applying.save(self._project, self.edit())

    def edit(self) -> Edit:
        return plan_file(self._project, self.path, self.data).with_json("pending", self.entries)

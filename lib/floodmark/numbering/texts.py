"""Reading the records that are to be compared, here and on other refs, in a fixed number of git processes."""

from collections.abc import Collection, Mapping
from functools import cached_property

from floodmark.errors import GitError
from floodmark.numbering.branches import Branches
from floodmark.numbering.likeness import Text
from floodmark.records.store import Inventory
from floodmark.support import files, git
from floodmark.support.encoding import plain


class Reader:
    def __init__(self, branches: Branches, inventory: Inventory) -> None:
        self._repo, self._project, self._inventory = branches.repo, branches.survey.project, inventory

    def here(self, paths: Collection[str]) -> dict[str, Text]:
        texts = self._inventory.snapshot.texts(paths)
        return {path: Text(path, text, self._boilerplate) for path, text in texts.items()}

    def in_git(self, documents: Mapping[str, str]) -> dict[str, Text]:
        """`documents` gives git's name for each path's text. A text that cannot be had is like no other."""
        timeout = self._project.config.remote_timeout
        data: dict[str, bytes] = {}
        try:
            if documents:
                data = git.read_objects(self._repo, set(documents.values()), files.MAX_BYTES, timeout)
        except GitError as error:
            self._project.note(f"records on other refs are compared by name alone, since {error.message}")
        return {path: Text(path, plain(data.get(name, b"")), self._boilerplate) for path, name in documents.items()}

    @cached_property
    def _boilerplate(self) -> frozenset[str]:
        from floodmark.records import templates

        template = templates.find(self._project, self._inventory.series)
        return frozenset(line.strip() for line in template.split("\n"))

"""What an agent is about to do to one file. Plain classes, since importing typing would slow the write hook."""

import os


class TextEdit:
    def __init__(self, old: str, new: str, *, everywhere: bool = False) -> None:
        self.old = old.replace("\r\n", "\n")
        self.new = new
        self.everywhere = everywhere

    def applied_to(self, text: str) -> str | None:
        if self.old not in text:
            return None
        if self.everywhere and self.old:
            return text.replace(self.old, self.new)
        return text.replace(self.old, self.new, 1)


class Write:
    """New `content`, or `edits` to the text that is at `source`; with neither, the file goes.

    `source` is `path` unless the file also moves.
    """

    def __init__(
        self, path: str, *, content: str | None = None, edits: list[TextEdit] | None = None, source: str = ""
    ) -> None:
        self.path = path
        self.content = content
        self.edits = edits
        self.source = source or path

    @property
    def is_deletion(self) -> bool:
        return self.content is None and self.edits is None

    @property
    def may_be_a_record(self) -> bool:
        # A record's number is in its own name, or in that of its folder.
        tail = "/".join(self.path.replace(os.sep, "/").split("/")[-2:])
        if not any(character.isdigit() for character in tail):
            return False
        from floodmark.records import layouts  # most writes never pay for this import

        return layouts.split(tail) is not None

    def applied_to(self, text: str) -> str | None:
        """The file's text afterwards. None if an edit does not apply, in which case it will fail by itself."""
        if self.content is not None:
            return self.content
        for edit in self.edits or []:
            edited = edit.applied_to(text)
            if edited is None:
                return None
            text = edited
        return text

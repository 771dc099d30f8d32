"""What a verb answers. The write hook makes one for every edit, so this imports almost nothing."""

from __future__ import annotations

TYPE_CHECKING = False  # importing typing would slow the write hook
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping


class Reply:
    """The one value that a script returns. Text is a list of lines, so a line break inside one is never taken for ours.

    lines     the result as text, for stdout
    data      the result for `--format json`, which takes the place of `lines`. None if the verb has only text
    code      the exit code
    details   for stderr, before the result
    remarks   for stderr, after the result
    refresh   False when nothing changed that the reports show, in a verb that usually refreshes them
    on_shown  what to do once the result has reached its reader. The door calls it, after flushing
    """

    def __init__(
        self,
        lines: list[str] | None = None,
        data: Mapping[str, object] | None = None,
        *,
        code: int = 0,
        details: list[str] | None = None,
        remarks: list[str] | None = None,
        refresh: bool = True,
        on_shown: Callable[[], None] = lambda: None,
    ) -> None:
        self.lines = lines or []
        self.data = data
        self.code = code
        self.details = details or []
        self.remarks = remarks or []
        self.refresh = refresh
        self.on_shown = on_shown

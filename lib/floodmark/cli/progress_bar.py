"""A progress line on a terminal, for work that has lasted over a second."""

import shutil
import sys
import threading
import time
from typing import Any

from floodmark.support import progress

_PATIENCE, _INTERVAL = 1.0, 0.1


class ProgressBar:
    """It draws from a thread, since the slowest work is waiting for git or for the lock."""

    def __init__(self) -> None:
        self._bar: Any = None
        self._stage: progress.Stage | None = None
        self._drawing = threading.Lock()
        threading.Thread(target=self._watch, daemon=True).start()

    def clear(self) -> None:
        with self._drawing:
            self._show(None)

    def _watch(self) -> None:
        time.sleep(_PATIENCE)
        while True:
            with self._drawing:
                self._show(next(reversed(progress.stages[:]), None))
            time.sleep(_INTERVAL)

    def _show(self, stage: progress.Stage | None) -> None:
        if stage is not self._stage and self._bar is not None:
            self._bar.close()
            self._bar = None
        self._stage = stage
        if stage is None:
            return
        if self._bar is None:
            self._bar = _new_bar(stage)
        self._bar.n = stage.done
        self._bar.refresh()


def _new_bar(stage: progress.Stage) -> Any:
    from tqdm import tqdm

    layout = "{desc} {bar} {n}/{total}" if stage.total else "{desc}..."
    columns, rows = shutil.get_terminal_size()  # tqdm alone draws nothing on a terminal that gives no size
    size: dict[str, Any] = {"ncols": (columns or 80) - 1, "nrows": rows or 24}
    return tqdm(desc=stage.label, total=stage.total, leave=False, bar_format=layout, file=sys.stderr, **size)

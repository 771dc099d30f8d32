"""What long work is doing right now, and the bar that the command draws once that has lasted a second."""

import sys
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")

_PATIENCE, _INTERVAL = 1.0, 0.1


class Stage:
    def __init__(self, label: str, total: int | None) -> None:
        self.label, self.total, self.done = label, total, 0


stages: list[Stage] = []


@contextmanager
def stage(label: str, total: int | None = None) -> Iterator[Stage]:
    current = Stage(label, total)
    stages.append(current)
    try:
        yield current
    finally:
        stages.remove(current)


def track(items: Collection[T], label: str) -> Iterator[T]:
    with stage(label, len(items)) as current:
        for item in items:
            yield item
            current.done += 1


class ProgressBar:
    """It draws from a thread, since the slowest work is waiting for git or for the lock."""

    def __init__(self) -> None:
        self._bar: Any = None
        self._stage: Stage | None = None
        self._drawing = threading.Lock()
        threading.Thread(target=self._watch, daemon=True).start()

    def clear(self) -> None:
        with self._drawing:
            self._show(None)

    def _watch(self) -> None:
        time.sleep(_PATIENCE)
        while True:
            with self._drawing:
                self._show(next(reversed(stages[:]), None))
            time.sleep(_INTERVAL)

    def _show(self, stage: Stage | None) -> None:
        if stage is not self._stage and self._bar is not None:
            self._bar.close()
            self._bar = None
        self._stage = stage
        if stage is None:
            return
        if self._bar is None:
            import shutil

            from tqdm import tqdm

            layout = "{desc} {bar} {n}/{total}" if stage.total else "{desc}..."
            columns, rows = shutil.get_terminal_size()  # tqdm alone draws nothing on a terminal that gives no size
            size: dict[str, Any] = {"ncols": (columns or 80) - 1, "nrows": rows or 24}
            self._bar = tqdm(
                desc=stage.label, total=stage.total, leave=False, bar_format=layout, file=sys.stderr, **size
            )
        self._bar.n = stage.done
        self._bar.refresh()

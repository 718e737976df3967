"""Progress on standard error: bars on a terminal, and a line now and then in a log."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from samehand.cli.terminal import err, plain
from samehand.runtime.run import Progress

SECONDS_BETWEEN_LINES = 5  # often enough to show life, without flooding a log


class Bars(Progress):
    def __init__(self) -> None:
        from rich import progress

        self._lock = threading.Lock()
        self._display = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(20),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.fields[note]}", markup=False),
            console=err,
            transient=True,
            redirect_stdout=False,
        )

    @contextmanager
    def bar(self, label: str, total: int | None) -> Iterator[Callable[..., None]]:
        with self._lock:
            task = self._display.add_task(plain(label), total=None if total == 1 else total, note="")
            self._display.start()
        try:
            yield lambda steps=1, note="": self._display.update(task, advance=steps, note=plain(note))
        finally:
            with self._lock:
                self._display.remove_task(task)
                if not self._display.tasks:
                    self._display.stop()


class Lines(Progress):
    @contextmanager
    def bar(self, label: str, total: int | None) -> Iterator[Callable[..., None]]:
        done, last = 0, time.monotonic()

        def advance(steps: int = 1, note: str = "") -> None:
            nonlocal done, last
            done += steps
            if note or time.monotonic() - last > SECONDS_BETWEEN_LINES:
                last = time.monotonic()
                err.print(plain(f"{label}: {note or f'{done:,}' + (f' of {total:,}' if total else '')}"))

        yield advance

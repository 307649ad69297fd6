"""Progress bars on stderr."""

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

PLAIN_FROM = 200


class ProgressBars:
    """A bar for each long task in a terminal, and a line for each elsewhere."""

    def __init__(self) -> None:
        self._bar: tuple[Progress, TaskID] | None = None

    def __call__(self, task: str, done: int, total: int) -> None:
        if done >= total:
            self.close()
        elif not sys.stderr.isatty():
            if done == 0 and total >= PLAIN_FROM:
                print(f"{task}: {total:,}", file=sys.stderr)
        else:
            bar, number = self._bar = self._bar or _start(task)
            bar.update(number, description=task, completed=done, total=total)

    def close(self) -> None:
        if self._bar:
            self._bar[0].stop()
            self._bar = None


def _start(task: str) -> "tuple[Progress, TaskID]":
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.start()
    return bar, bar.add_task(task)

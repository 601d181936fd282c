"""How far a long command has come, on standard error: a bar on a terminal, and plain lines anywhere else."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from .output import console

if TYPE_CHECKING:
    from rich.progress import Progress


class Bar:
    def __init__(self, display: "Progress | None") -> None:
        self._display = display

    def show(self, done: int, total: int | None = None, *, doing: str | None = None, line: str = "") -> None:
        """What is left out stays as it was. `line` is printed where there is no terminal to draw on."""
        if self._display:
            self._display.update(self._display.task_ids[0], completed=done, total=total, description=doing)
        elif line:
            print(line, file=sys.stderr)


@contextmanager
def progress_bar(doing: str, total: int | None = None) -> Iterator[Bar]:
    """What the block prints appears above the bar."""
    if not sys.stderr.isatty():
        yield Bar(None)
        return
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=console(stderr=True), transient=True) as display:
        display.add_task(doing, total=total)
        yield Bar(display)

"""What every command prints with: results on standard output, progress on standard error."""

import contextlib
import json
import os
import sys
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from rich.console import Console

JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]


def console(*, stderr: bool = False) -> "Console":
    """A console on which names of files, maps and players stay plain text."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def counts_text(counts: Mapping[str, int]) -> str:
    """Such as `Attack 12, Explore 3`, the largest first."""
    return ", ".join(f"{name} {count}" for name, count in sorted(counts.items(), key=lambda item: -item[1]))


def print_json(result: Mapping[str, object]) -> None:
    print(json.dumps(result))


@contextlib.contextmanager
def stdout_guarded(as_json: bool) -> Iterator[None]:
    """With `--json`, whatever the block or a process that it starts prints goes to standard error."""
    if not as_json:
        yield
        return
    sys.stdout.flush()
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)

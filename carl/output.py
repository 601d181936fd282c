"""What every command prints with: results on standard output, progress on standard error."""

import contextlib
import json
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gamedata.names import InputError, expanded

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


def page_path(out: Path | None, source: Path) -> Path:
    """Where the page made from `source` goes. Only an earlier page is written over."""
    out = expanded(out or f"{source.stem}.html")
    if os.path.isdir(out) or (os.path.exists(out) and out.suffix.lower() not in (".html", ".htm")):  # noqa: PTH110, PTH112
        raise InputError(f"{out} exists and is not a page; give --out a name that ends in .html")
    if os.path.realpath(out) == os.path.realpath(source):
        raise InputError(f"{out} is the file to read; give --out another name")
    return out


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

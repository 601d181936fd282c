"""What every command prints with: results on standard output, progress on standard error."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from rich.console import Console

JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]


def console(*, stderr: bool = False) -> "Console":
    """A console on which names of files, maps and players stay plain text."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def print_json(result: Mapping[str, object]) -> None:
    print(json.dumps(result))

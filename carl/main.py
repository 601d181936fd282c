"""The `carl` command. Each command imports what it needs when it runs, so that `--help` answers at once."""

import sys
from collections.abc import Sequence

import typer

from carl import maps
from gamedata.names import InputError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.add_typer(maps.app, name="maps")


@app.callback()
def carl() -> None:
    """CARL: a StarCraft II bot that learns, and a simulator to play it on."""


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command. Bad input exits 2 with one line."""
    try:
        app(args=arguments, prog_name="carl")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)

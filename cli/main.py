"""The `carl` command. Each command imports what it needs when it runs, so that `--help` answers at once."""

import io
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from ..arena.errors import EngineError
from ..common.errors import InputError
from ..common.startup import spare_imports_from_collection
from . import (
    analyze,
    arena,
    attacks,
    cases,
    compare,
    dataset,
    doctor,
    evaluate,
    ladder,
    maps,
    new,
    play,
    positions,
    practice,
    sim,
    train,
    transfer,
    watch,
)
from .interrupts import repeat_lost_interrupts, termination_as_interrupt

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.add_typer(cases.app, name="cases")
app.add_typer(dataset.app, name="dataset")
app.add_typer(ladder.app, name="ladder")
app.add_typer(maps.app, name="maps")
app.add_typer(practice.app, name="practice")
app.add_typer(sim.app, name="sim")
app.command()(new.new)
app.command()(play.play)
app.command()(arena.arena)
app.command()(attacks.attacks)
app.command()(compare.compare)
app.command()(positions.positions)
app.command()(transfer.transfer)
app.command()(train.train)
app.command()(evaluate.evaluate)
app.command()(analyze.analyze)
app.command()(watch.watch)
app.command()(doctor.doctor)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from ..common.startup import release

        print(f"carl {release()}")
        raise typer.Exit


@app.callback()
def carl(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """CARL: a StarCraft II bot that learns, and a simulator to play it on."""


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command. Bad usage or input exits 2 with one line, and an engine that fails exits 1."""
    repeat_lost_interrupts()
    spare_imports_from_collection()
    if isinstance(sys.stdout, io.TextIOWrapper):  # On Windows a pipe has a code page, which lacks most scripts.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with termination_as_interrupt():
            sys.exit(app(args=arguments, prog_name="carl", standalone_mode=False) or 0)
    except typer.TyperException as error:
        message = error.format_message()
        is_help = message.startswith("Usage:")
        cause = " ".join(message.split())
        cause += "" if cause.endswith((".", "?", "?)")) else "."
        _stop(message if is_help else f"error: {cause} Add --help to see the options.", 2)
    except InputError as error:
        _stop(f"error: {error}", 2)
    except EngineError as error:
        _stop(f"error: {error}", 1)


def _stop(message: str, status: int) -> None:
    print(message, file=sys.stderr)
    sys.exit(status)

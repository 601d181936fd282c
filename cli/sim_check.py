"""`carl sim check`."""

from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Annotated

import typer

from ..common.engines import SIMULATOR, engine_of
from ..common.names import expanded
from .output import JsonOption, print_json, stdout_guarded
from .progress import progress_bar

if TYPE_CHECKING:
    from ..arena.fidelity.readings import Quantity, Value
    from ..arena.fidelity.report import FidelityReport

MOST_LINES = 12
"""Of one scenario. Another patch changes hundreds of figures in the tables."""


def check(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The report.")] = Path("carl-sim-check.json"),
    game_map: Annotated[str | None, typer.Option("--map", help="One of the game's maps. [default: any]")] = None,
    only: Annotated[list[str] | None, typer.Option(metavar="SCENARIO", help="Play only this one. Repeatable.")] = None,
    patch: Annotated[
        str | None, typer.Option(metavar="NAME_OR_FILE", help="The simulator's. [default: by the game's version]")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31, help="Picks the map, and seeds the games.")] = 1,
    as_json: JsonOption = False,
) -> None:
    """Play the same scenarios on StarCraft II and on the simulator, and say where they differ."""
    from ..arena.fidelity.report import report_output
    from ..arena.fidelity.running import check_simulator

    out = expanded(out)
    report_output(out).check()
    with stdout_guarded(as_json), progress_bar("Starting") as bar:

        def show(name: str, done: int, total: int) -> None:
            bar.show(done, total, doing=name, line=f"{done + 1}/{total} {name}")

        report = check_simulator(game_map, only or (), patch, seed, show)
    if not as_json:
        _print(report)
    report.write(out)
    if as_json:
        print_json(report.as_json() | {"file": str(out)})
    else:
        print(f"\nWrote {out}. It names no folder or account of yours, and can be attached to an issue as it is.")
    if any(scenario.failures for scenario in report.scenarios):
        raise typer.Exit(1)


def _print(report: "FidelityReport") -> None:
    if report.ping and report.patch and report.game_map:
        version, patch = report.ping.game_version, report.patch.name
        game = "A simulator in the game's place" if engine_of(report.ping) == SIMULATOR else "StarCraft II"
        print(f"{game} ({version}) beside the simulator of patch {patch}, on {report.game_map.name}.")
        if not version.startswith(f"{patch}."):
            print("The versions are not the same, so expect differences of balance unless the map brings its own.")
        print()
    for scenario in report.scenarios:
        differences, count = scenario.differences, len(scenario.compared)
        verdict = f"{len(differences)} of {count} differ" if differences else f"{count} agree"
        print(f"{scenario.name:<12} {'failed; ' * bool(scenario.failures)}{verdict}")
        for where, error in scenario.failures.items():
            print(f"    {where}: {str(error) or type(error).__name__}")
        for quantity in differences[:MOST_LINES]:
            print(f"    {quantity.name}: {_both(quantity)}")
        if more := differences[MOST_LINES:]:
            print(f"    and {len(more)} more in the file")


def _both(quantity: "Quantity") -> str:
    game, simulator = quantity.game, quantity.simulator
    if game and simulator and isinstance(game[0], tuple) and isinstance(simulator[0], tuple):
        real, ours = set(game[0]), set(simulator[0])
        return (
            f"{len(real & ours)} in both, {len(real - ours)} only in the game, {len(ours - real)} only in the simulator"
        )
    return f"game {_summary(game)} | simulator {_summary(simulator)}"


def _summary(values: "list[Value]") -> str:
    """The mean of the figures, and each word."""
    from ..arena.fidelity.readings import numbers

    words = sorted({value for value in values if isinstance(value, str)})
    return " or ".join([f"{round(fmean(figures), 3):g}", *words] if (figures := numbers(values)) else words) or "absent"

"""`carl transfer`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..common.errors import InputError
from ..common.names import choose, expanded
from .game_options import DIFFICULTY_HELP, SEEDS, EngineOption, SchedulerOption, WorkersOption
from .output import JsonOption, console, print_json, stdout_guarded
from .progress import progress_bar
from .threads import limit_threads

if TYPE_CHECKING:
    from ..arena.transfer.experiment import Pair

MAP = "NAME_OR_CAPTURE"
GAINS = {"jump_start": "Jump start", "asymptotic_gain": "Asymptotic gain", "overall_gain": "Overall gain"}


def transfer(
    level: Annotated[
        int | None, typer.Option(min=3, max=4, help="3: ownership mirrored. 4: everything half as large again.")
    ] = None,
    map_: Annotated[
        str | None, typer.Option("--map", metavar=MAP, help="For --level. Default: the seed picks.")
    ] = None,
    source: Annotated[list[str] | None, typer.Option(metavar=MAP, help="Learn here first.")] = None,
    target: Annotated[list[str] | None, typer.Option(metavar=MAP, help="Then transfer to here.")] = None,
    trials: Annotated[int, typer.Option(min=1, help="Of each curve.")] = 100,
    runs: Annotated[int, typer.Option(min=1, help="Independent repeats. p below 0.01 takes at least 8.")] = 5,
    seed: Annotated[int, typer.Option(min=0, max=SEEDS - 1, help="Seeds every run.")] = 0,
    learner: Annotated[str, typer.Option(help="carl, or paper for the paper's rule, features and settings.")] = "carl",
    controls: Annotated[
        bool, typer.Option("--controls", help="Also play a shuffled source, random tactics and each fixed tactic.")
    ] = False,
    full_games: Annotated[bool, typer.Option("--full-games", help="A trial is a game against the computer.")] = False,
    race: Annotated[str | None, typer.Option(help="Ours, in full games. Default: terran.")] = None,
    opponent: Annotated[str | None, typer.Option(help="The computer's race, in full games. Default: terran.")] = None,
    difficulty: Annotated[str | None, typer.Option(help=f"{DIFFICULTY_HELP} Default: cheatinsane.")] = None,
    engine: EngineOption = "auto",
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the plot, the trials and the cases here, and resume.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Measure how much learning on one task helps on another.

    Give --level, or --source and --target. Repeat those two for a matrix of maps.
    """
    limit_threads()
    if (level is None) == (not source and not target) or bool(source) != bool(target):
        raise InputError("name the tasks in one way: --level 3 or 4, or --source MAP --target MAP")
    if level is None and map_ is not None:
        raise InputError("--map goes with --level; --source and --target name their maps themselves")
    if full_games and level is not None:
        raise InputError("a level is a territory scenario; for --full-games give --source MAP --target MAP")
    if not full_games and (race or opponent or difficulty):
        raise InputError("--race, --opponent and --difficulty are for full games; add --full-games or leave them out")

    from ..arena.engines.choice import choose_engine
    from ..arena.transfer.experiment import Experiment, level_pair
    from ..arena.transfer.journal import CurveJournal
    from ..arena.transfer.learners import LEARNERS
    from ..arena.transfer.running import Runner

    if level is None:
        sides = (race or "terran", opponent or "terran", difficulty or "cheatinsane") if full_games else None
        pairs = _map_pairs(source or [], target or [], sides, engine, seed)
    else:
        pairs = [level_pair(choose_engine(engine, map_, seed), level)]
    learner = choose("learner", learner, {name: name for name in LEARNERS})
    experiment = Experiment(pairs, LEARNERS[learner], trials, runs, seed, controls)
    if out:
        from ..arena.transfer.report import report_files, write_report

        for output in report_files(out := expanded(out)):
            output.check()
    runner, began = Runner(experiment.all_curves(), CurveJournal(out) if out else None), time.perf_counter()
    total = runner.trials_left
    with stdout_guarded(as_json), progress_bar("Playing", total) as bar:
        runner.run(workers, scheduler, lambda done: bar.show(done, line=f"Trial {done} of {total}"))
    rate = runner.trials_played / (time.perf_counter() - began)

    from ..arena.transfer.gains import summary

    results = summary(experiment, runner.progress)
    results |= {"learner": learner, "trials_per_second": rate, "failed_games": runner.failures.total()}
    if out:
        write_report(experiment, runner.progress, results, out)
    if as_json:
        print_json(results)
    else:
        _print_tables(results, out)
    if results["errors"]:
        console(stderr=True).print(f"The bot survived {results['errors']} errors")
        raise typer.Exit(1)


def _map_pairs(
    sources: list[str], targets: list[str], sides: tuple[str, str, str] | None, engine: str, seed: int
) -> "list[Pair]":
    from ..arena.engines.choice import choose_engine
    from ..arena.players import Carl, Computer, read_difficulty, read_race
    from ..arena.transfer.curve import TERRITORY, FullGames
    from ..arena.transfer.experiment import map_pairs

    if sides and read_race(sides[0]).name == "Random":
        raise InputError("a curve has one library, and each race has its own; give --race terran, protoss or zerg")
    game = sides and FullGames(Carl(read_race(sides[0])), Computer(read_race(sides[1]), read_difficulty(sides[2])))
    choices = {name: choose_engine(engine, name, seed) for name in dict.fromkeys(sources + targets)}
    return map_pairs([choices[name] for name in sources], [choices[name] for name in targets], game or TERRITORY)


def _print_tables(results: dict[str, Any], out: Path | None) -> None:
    from rich.table import Table

    screen = console()
    setting = (f"{key.title()}: {results[key]}." for key in ("engine", "learner", "runs", "trials"))
    screen.print(*setting, "± gives a 95% interval.")
    for pair in results["pairs"]:
        table = Table("Gain in P", *GAINS.values(), "p", box=None, pad_edge=False)
        for name, gains in (("T/S over T", pair), ("Shuffled over T", pair.get("shuffled"))):
            if gains:
                cells = (_with_interval(gains[key], gains["intervals"][key]) for key in GAINS)
                table.add_row(name, *cells, f"{gains['p_value']:.2g}")
        scores = ", ".join(f"{name} {score:.2f}" for name, score in pair["final_scores"].items())
        screen.print(f"\n{pair['source']} to {pair['target']}", table, f"Final P: {scores}")
    if len(results["pairs"]) > 1:
        gain = _with_interval(results["overall_gain"], results["intervals"]["overall_gain"])
        screen.print(f"\nOverall gain in all pairs: {gain}, p {results['p_value']:.2g}")
    screen.print(f"\nThe plot and the trials are in {out}" if out else "\nAdd --out DIR for the plot and the trials.")


def _with_interval(value: float, interval: list[float] | None) -> str:
    return f"{value:+.2f}" + (f" ± {(interval[1] - interval[0]) / 2:.2f}" if interval else "")

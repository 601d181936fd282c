"""`carl transfer`."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..common.errors import InputError
from ..common.names import expanded
from .game_options import DIFFICULTY_HELP, SEEDS, EngineOption, PatchOption, SchedulerOption, WorkersOption
from .output import JsonOption, console, print_json, stdout_guarded
from .progress import progress_bar
from .threads import limit_threads

if TYPE_CHECKING:
    from ..arena.scenarios.scenario import Scenario
    from ..arena.transfer.curve import FullGames

MAP, SCENARIO = "NAME_OR_CAPTURE", "FILE_OR_NAME"
LEARNER_HELP = (
    "carl (the default), paper for the paper's rule, features and settings, or your own as FILE.py:Class. "
    "Repeat it to compare the first with the others."
)
GAINS = {"jump_start": "Jump start", "asymptotic_gain": "Asymptotic gain", "overall_gain": "Overall gain"}


def transfer(
    level: Annotated[
        int | None, typer.Option(min=3, max=4, help="3: ownership mirrored. 4: everything half as large again.")
    ] = None,
    map_: Annotated[
        str | None,
        typer.Option("--map", metavar=MAP, help="Default: the scenario's, or the seed picks."),
    ] = None,
    source: Annotated[list[str] | None, typer.Option(metavar=MAP, help="Learn here first.")] = None,
    target: Annotated[list[str] | None, typer.Option(metavar=MAP, help="Then transfer to here.")] = None,
    scenario: Annotated[
        str | None, typer.Option(metavar=SCENARIO, help="What is played in the source. Default: territory.")
    ] = None,
    target_scenario: Annotated[
        str | None, typer.Option(metavar=SCENARIO, help="What is played in the target. Default: the same.")
    ] = None,
    trials: Annotated[int, typer.Option(min=1, help="Of each curve.")] = 100,
    runs: Annotated[int, typer.Option(min=1, help="Independent repeats. p below 0.01 takes at least 8.")] = 5,
    seed: Annotated[int, typer.Option(min=0, max=SEEDS - 1, help="Seeds every run.")] = 0,
    learner: Annotated[list[str] | None, typer.Option(metavar="NAME_OR_CLASS", help=LEARNER_HELP)] = None,
    controls: Annotated[
        bool, typer.Option("--controls", help="Also play a shuffled source, random tactics and each fixed tactic.")
    ] = False,
    full_games: Annotated[bool, typer.Option("--full-games", help="A trial is a game against the computer.")] = False,
    race: Annotated[str | None, typer.Option(help="Ours, in full games. Default: terran.")] = None,
    opponent: Annotated[str | None, typer.Option(help="The computer's race, in full games. Default: terran.")] = None,
    difficulty: Annotated[str | None, typer.Option(help=f"{DIFFICULTY_HELP} Default: cheatinsane.")] = None,
    engine: EngineOption = "auto",
    patch: PatchOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the plots, the trials and the cases here, and resume.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Measure how much learning on one task helps on another.

    Give --level, or --scenario and --target-scenario, or --source and --target, which repeat for a matrix of maps.
    """
    limit_threads()
    has_scenario = scenario is not None or target_scenario is not None
    if bool(level) == bool(source or target or has_scenario) or bool(source) != bool(target):
        ways = "--level 3 or 4, or --source MAP --target MAP, or --scenario FILE --target-scenario FILE"
        raise InputError(f"name the tasks in one way: {ways}")
    if source and map_ is not None:
        raise InputError("--map goes with --level or --scenario; --source and --target name their maps themselves")
    if full_games and level is not None:
        raise InputError("a level is a territory scenario; for --full-games give --source MAP --target MAP")
    if full_games and has_scenario:
        raise InputError("a full game has no scenario; for --full-games give only --source MAP --target MAP")
    if not full_games and (race or opponent or difficulty):
        raise InputError("--race, --opponent and --difficulty are for full games; add --full-games or leave them out")

    from ..arena.engines.choice import choose_engine
    from ..arena.transfer.experiment import Experiment, curves_of, map_pairs
    from ..arena.transfer.journal import CurveJournal
    from ..arena.transfer.learners import read_learners
    from ..arena.transfer.running import Runner

    first, second = _scenarios(level, scenario, target_scenario)
    sources = [choose_engine(engine, name, seed, patch) for name in _maps(source, map_, first)]
    targets = [choose_engine(engine, name, seed, patch) for name in _maps(target, map_, second)]
    if full_games:
        games = _full_games(race or "terran", opponent or "terran", difficulty or "cheatinsane")
        pairs = map_pairs(sources, targets, games)
    else:
        pairs = map_pairs(sources, targets, first, second)
    with stdout_guarded(as_json):
        learners = read_learners(learner or ["carl"], full_games=full_games)
    experiments = {name: Experiment(pairs, each, trials, runs, seed, controls) for name, each in learners.items()}
    if out:
        from ..arena.transfer.report import report_files, write_report

        for output in report_files(out := expanded(out)):
            output.check()
    runner, began = Runner(curves_of(experiments.values()), CurveJournal(out) if out else None), time.perf_counter()
    total = runner.trials_left
    with stdout_guarded(as_json), progress_bar("Playing", total) as bar:
        runner.run(workers, scheduler, lambda done: bar.show(done, line=f"Trial {done} of {total}"))
    rate = runner.trials_played / (time.perf_counter() - began)

    from ..arena.transfer.gains import results_of

    results = results_of(experiments, runner.progress)
    results |= {"trials_per_second": rate, "failed_games": runner.failures.total()}
    if out:
        write_report(experiments, runner.progress, results, out)
    if as_json:
        print_json(results)
    else:
        for each in results.get("learners", [results]):
            _print_gains(each)
        for each in results.get("comparisons", ()):
            _print_comparison(each)
        console().print(f"The plots and the trials are in {out}" if out else "Add --out DIR for plots and the trials.")
    if results["errors"]:
        console(stderr=True).print(f"The bot survived {results['errors']} errors")
        raise typer.Exit(1)


def _full_games(race: str, opponent: str, difficulty: str) -> "FullGames":
    from ..arena.players import Carl, Computer, read_difficulty, read_race
    from ..arena.transfer.curve import FullGames

    if read_race(race).name == "Random":
        raise InputError("a curve has one library, and each race has its own; give --race terran, protoss or zerg")
    return FullGames(Carl(read_race(race)), Computer(read_race(opponent), read_difficulty(difficulty)))


def _scenarios(level: int | None, source: str | None, target: str | None) -> "tuple[Scenario, Scenario]":
    from ..arena.transfer.curve import LEVELS, TERRITORY
    from ..arena.transfer.decisions import read_tactics_scenario

    first = TERRITORY if source is None else read_tactics_scenario(source)
    if target is None:
        return first, LEVELS[level] if level else first
    second = read_tactics_scenario(target)
    if first != second and first.name == second.name:
        raise InputError(f"both scenarios are called {first.name}, and results go by name; give one another `name`")
    return first, second


def _maps(named: list[str] | None, for_both: str | None, scenario: "Scenario") -> Sequence[str | None]:
    if named:
        return named
    return [scenario.map_name if for_both is None else for_both]


def _print_gains(results: dict[str, Any]) -> None:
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
    screen.print()


def _print_comparison(comparison: dict[str, Any]) -> None:
    from rich.table import Table

    table = Table("", "Difference", "p", box=None, pad_edge=False)
    parts = {"Mean P of T": comparison["target_alone"], "Overall gain": comparison["overall_gain"]}
    for name, each in ({"Mean P of T/S": comparison} | parts).items():
        table.add_row(name, _with_interval(each["difference"], each["interval"]), f"{each['p_value']:.2g}")
    console().print(f"{comparison['learner']} less {comparison['against']}, paired by run", table, "")


def _with_interval(value: float, interval: list[float] | None) -> str:
    return f"{value:+.2f}" + (f" ± {(interval[1] - interval[0]) / 2:.2f}" if interval else "")

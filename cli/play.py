"""`carl play`."""

import secrets
from pathlib import Path
from typing import Annotated

import typer

from ..common.errors import InputError
from ..common.names import expanded
from .cases import CasesOption, case_file
from .game_options import (
    BOT_HELP,
    DIFFICULTY_HELP,
    MAP_HELP,
    OPPONENT_HELP,
    RACE_HELP,
    SEEDS,
    EngineOption,
    OpponentPythonsOption,
    PatchOption,
    PythonsOption,
    RealtimeOption,
    ScenarioOption,
    TimeLimitOption,
    read_scenario_option,
    read_time_limit,
)
from .output import JsonOption, console, print_json, stdout_guarded
from .series_options import read_bots, read_opponents
from .threads import limit_threads


def play(
    race: Annotated[str | None, typer.Option(help=RACE_HELP)] = None,
    map_name: Annotated[str | None, typer.Option("--map", metavar="NAME_OR_CAPTURE", help=MAP_HELP)] = None,
    opponent: Annotated[str | None, typer.Option(help=OPPONENT_HELP)] = None,
    difficulty: Annotated[str | None, typer.Option(help=DIFFICULTY_HELP)] = None,
    scenario: ScenarioOption = None,
    engine: EngineOption = "auto",
    patch: PatchOption = None,
    seed: Annotated[int | None, typer.Option(min=0, max=SEEDS - 1, help="Default: a new one, which is shown.")] = None,
    cases: CasesOption = None,
    time_limit: TimeLimitOption = 3600,
    record: Annotated[Path | None, typer.Option(metavar="FILE", help="Record what the bot saw and decided.")] = None,
    bot: Annotated[str | None, typer.Option(help=BOT_HELP)] = None,
    realtime: RealtimeOption = False,
    save_replay: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the engine's replay.")] = None,
    python: PythonsOption = None,
    opponent_python: OpponentPythonsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Play one game, in StarCraft II or in the simulator."""
    limit_threads()
    from ..arena.attacks.names import is_suite
    from ..arena.engines.choice import choose_engine
    from ..arena.scenarios.files import map_of

    if opponent and is_suite(opponent):
        raise InputError(f"{opponent} names many opponents; use `carl arena`, or name one from `carl attacks`")
    seed = secrets.randbelow(SEEDS) if seed is None else seed
    staged = read_scenario_option(scenario)
    bots, races, opponents, levels = ([] if each is None else [each] for each in (bot, race, opponent, difficulty))
    [first], [second] = (
        read_bots(bots, races, python, staged),
        read_opponents(opponents, levels, opponent_python, staged),
    )
    seconds = read_time_limit(time_limit)
    choice = choose_engine(engine, map_of(staged) if staged and map_name is None else map_name, seed, patch)

    from ..arena.match import play as match
    from ..arena.match.logs import quiet_python_sc2
    from .play_display import ProgressDisplay, print_summary

    quiet_python_sc2()
    record, save_replay = record and expanded(record), save_replay and expanded(save_replay)
    kept = None if staged and cases is None else case_file(cases)  # A staged fight says nothing of an opening.
    game = match.Match(choice, first, second, seed, kept, seconds, realtime, record, save_replay, scenario=staged)
    with stdout_guarded(as_json), ProgressDisplay(game) as progress:
        outcome = match.play(game, progress)
    if as_json:
        print_json(outcome.as_json())
    else:
        print_summary(console(), game, outcome)
    for error in filter(None, (outcome.bot.start_error, outcome.opponent.start_error)):
        console(stderr=True).print(f"warning: {error}", soft_wrap=True)
    for file in outcome.unsaved:
        console(stderr=True).print(f"error: could not write {file}", soft_wrap=True)
    if outcome.bot.crash or outcome.unsaved:
        raise typer.Exit(1)

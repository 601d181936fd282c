"""`carl compare`."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..common.errors import InputError
from ..common.names import choose, expanded
from .arena import print_faults, print_notes
from .game_options import (
    EngineOption,
    OpponentPythonsOption,
    PatchOption,
    PythonsOption,
    RealtimeOption,
    ScenarioOption,
    SchedulerOption,
    TimeLimitOption,
    WorkersOption,
    read_scenario_option,
    read_time_limit,
)
from .output import JsonOption, print_json, stdout_guarded
from .progress import progress_bar
from .series_options import (
    DifficultiesOption,
    FirstSeedOption,
    MapsOption,
    OpponentsOption,
    RacesOption,
    RecordingsOption,
    ReplaysOption,
    ResultsOption,
    read_opponents,
    read_player,
)
from .threads import limit_threads

if TYPE_CHECKING:
    from ..arena.compare.comparison import Comparison
    from ..arena.compare.running import PairedGames
    from ..arena.series.running import Series

DEFAULT_DURATION_SECONDS = 60
MEASURE_HELP = "wins, value (killed less lost) or score. Default: wins; value with --positions; score with --scenario."
MARGIN_HELP = "Stop if any difference is below this. Default: 0.05 in win rate, 100 in value, 5% of the score."
DURATION_HELP = f"Play each position this long. Default: {DEFAULT_DURATION_SECONDS}, or to its end for --measure wins."


def compare(
    bot: Annotated[list[str] | None, typer.Option(help="Twice: A, then B. Written like a bot for --opponent.")] = None,
    race: RacesOption = None,
    maps: MapsOption = None,
    opponent: OpponentsOption = None,
    difficulty: DifficultiesOption = None,
    games: Annotated[int, typer.Option(min=1, help="The most games for each bot against each opponent.")] = 200,
    measure: Annotated[str | None, typer.Option(help=MEASURE_HELP)] = None,
    margin: Annotated[float | None, typer.Option(help=MARGIN_HELP)] = None,
    positions: Annotated[
        list[Path] | None, typer.Option(metavar="FILE_OR_DIR", help="Start from what `carl positions` saved.")
    ] = None,
    duration: Annotated[float | None, typer.Option(metavar="SECONDS", help=DURATION_HELP)] = None,
    scenario: ScenarioOption = None,
    engine: EngineOption = "auto",
    patch: PatchOption = None,
    seed: FirstSeedOption = 0,
    cases: Annotated[
        Path | None, typer.Option(metavar="DB", help="Start each game from a copy of these cases.")
    ] = None,
    time_limit: TimeLimitOption = 3600,
    record: RecordingsOption = None,
    save_replay: ReplaysOption = None,
    realtime: RealtimeOption = False,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    out: ResultsOption = None,
    python: PythonsOption = None,
    opponent_python: OpponentPythonsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find out which of two bots is better. They play the same seeds, maps and opponents until the answer is clear.

    --race, --opponent, --difficulty, --map and --positions may each be given more than once.
    """
    limit_threads()
    if not bot or len(bot) != 2:
        raise InputError(f"a comparison takes two bots, and got {len(bot or ())}; write --bot A --bot B")
    seconds = read_time_limit(time_limit)

    from ..arena.compare.comparison import Comparison
    from ..arena.compare.measures import MEASURES, SCORE, WINS
    from ..arena.compare.running import pair_up
    from ..arena.players import with_pythons
    from ..arena.series.running import Series

    staged = read_scenario_option(scenario)
    measured = choose("measure", measure or ("value" if positions else "score" if staged else "wins"), MEASURES)
    if measured is SCORE and not staged:
        raise InputError("only a scenario has a score; add --scenario, or choose --measure wins or value")
    if margin is not None and not 0 <= margin < (measured.bound or math.inf):
        raise InputError(f"--margin is {margin:g}; give 0 or more, and for a win rate a share such as 0.05")
    if duration is not None and not (positions and duration > 0):
        raise InputError("--duration is how long a position is played; give over 0 game seconds, and --positions")
    cases, record, save_replay, out = (path and expanded(path) for path in (cases, record, save_replay, out))
    series = Series(
        [], [], maps or [], games, engine, seed, seconds, realtime, cases, record, save_replay, staged, patch
    )
    if positions:
        if maps or difficulty or staged:
            raise InputError("a position has its own map and computer; leave out --map, --difficulty and --scenario")
        if patch is not None:
            raise InputError("a position keeps the patch that it was played on; leave out --patch")
        duration = duration or (None if measured is WINS else DEFAULT_DURATION_SECONDS)
        planned = _from_positions(
            series, positions, bot, race or [], opponent or [], duration, (python, opponent_python)
        )
    else:
        races: list[str | None] = [*(race or ())] or [None]
        both = ([read_player(named, each, staged) for named in bot] for each in races)
        pairs = dict.fromkeys(tuple(with_pythons(pair, python, first=True)) for pair in both)
        bots = [side for pair in pairs for side in pair]
        opponents = read_opponents(opponent, difficulty, opponent_python, staged)
        planned = pair_up(replace(series, bots=bots, opponents=opponents))
    _run(planned, Comparison(measured, planned.round_pairs, margin), out, workers, scheduler, as_json)


def _from_positions(
    series: "Series",
    paths: Sequence[Path],
    bots: Sequence[str],
    races: Sequence[str],
    opponents: Sequence[str],
    duration: float | None,
    pythons: tuple[list[str] | None, list[str] | None],
) -> "PairedGames":
    from ..arena.compare.positions import open_positions
    from ..arena.compare.running import pair_up_positions
    from ..arena.engines.choice import ENGINES, STARCRAFT
    from ..arena.players import RACES, read_any_bot, read_race, with_pythons

    if choose("engine", series.engine, ENGINES) == STARCRAFT or series.realtime:
        raise InputError("positions are played on the simulator, step by step; leave out --engine and --realtime")
    if any(named.lower() in RACES for named in opponents):
        raise InputError("a position has its own computer; leave out --opponent, or name a bot")
    return pair_up_positions(
        series,
        open_positions([expanded(path) for path in paths], [read_race(race) for race in races]),
        lambda race: with_pythons([read_any_bot(named, race) for named in bots], pythons[0], first=True),
        lambda race: list(
            dict.fromkeys(with_pythons([read_any_bot(named, race) for named in opponents], pythons[1], first=False))
        ),
        duration,
    )


def _run(
    planned: "PairedGames",
    comparison: "Comparison",
    out: Path | None,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """The interval holds at any moment, so Ctrl-C gives the answer so far."""
    from ..arena.compare.running import check_files, play_pairs, write_comparison
    from .compare_display import print_answer, print_left_out, progress_line

    check_files(planned, out)
    is_interrupted = False
    try:
        with stdout_guarded(as_json), progress_bar("Comparing", len(planned.matches)) as bar:
            for _ in play_pairs(planned, comparison, out, workers, scheduler):
                line = progress_line(comparison)
                bar.show(len(comparison.rows), doing=line.rpartition("; ")[2], line=line)
    except KeyboardInterrupt:
        if not comparison.rows:
            raise
        is_interrupted = True
    if out:
        write_comparison(comparison, out)
    summary = comparison.as_json()
    print_notes(comparison.rows, out)
    print_faults(comparison.rows)
    print_left_out(comparison)
    if as_json:
        print_json(summary)
    else:
        print_answer(comparison)
    if is_interrupted:
        raise KeyboardInterrupt
    if summary["failures"] or comparison.has_failed or not summary["pairs"]:
        raise typer.Exit(1)

"""`carl positions`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from ..common.errors import InputError
from ..common.names import expanded
from .arena import print_faults
from .game_options import (
    LONGEST_GAME_SECONDS,
    OpponentPythonsOption,
    PatchOption,
    PythonsOption,
    TimeLimitOption,
    WorkersOption,
    read_time_limit,
)
from .output import JsonOption, console, print_json, stdout_guarded
from .progress import progress_bar
from .series_options import (
    BotsOption,
    DifficultiesOption,
    FirstSeedOption,
    GamesOption,
    MapsOption,
    OpponentsOption,
    RacesOption,
    read_bots,
    read_opponents,
)
from .threads import limit_threads


def positions(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Save the positions here.")],
    at: Annotated[
        list[float] | None,
        typer.Option(metavar="SECONDS", help="The game time to save. Default: before big fights."),
    ] = None,
    replay: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE_OR_DIR", help="Take them from simulator replays, and play nothing."),
    ] = None,
    race: RacesOption = None,
    maps: MapsOption = None,
    opponent: OpponentsOption = None,
    difficulty: DifficultiesOption = None,
    bot: BotsOption = None,
    games: GamesOption = 10,
    patch: PatchOption = None,
    seed: FirstSeedOption = 0,
    time_limit: TimeLimitOption = 3600,
    workers: WorkersOption = None,
    python: PythonsOption = None,
    opponent_python: OpponentPythonsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Save mid-game positions from simulator games, for `carl compare --positions`.

    --at, --replay, --race, --bot, --opponent, --difficulty and --map may each be given more than once.
    """
    limit_threads()
    times, folder = at or [], expanded(folder)
    if not all(0 < seconds < LONGEST_GAME_SECONDS for seconds in times):
        raise InputError(f"--at is out of range; give over 0 and under {LONGEST_GAME_SECONDS} game seconds")
    limit = min(read_time_limit(time_limit), max(times, default=LONGEST_GAME_SECONDS) + 1)
    if replay and any((race, maps, opponent, difficulty, bot, patch)):
        raise InputError(
            "a replay has its own map, patch and players; leave out --replay, or the options that name them"
        )

    from ..arena.compare.positions import files_in
    from ..arena.compare.saving import check_folder, save_positions
    from ..arena.series.running import Series, play_all

    check_folder(folder)
    saved: list[Path] = []
    rows = []
    with stdout_guarded(as_json), TemporaryDirectory() as scratch:
        for file in files_in([expanded(path) for path in replay or ()], ".SC2Replay"):
            saved += save_positions(file, times, folder)
        if not replay:
            sides = read_bots(bot, race, python), read_opponents(opponent, difficulty, opponent_python)
            matches = Series(
                *sides, maps or [], games, "sim", seed, limit, replays=Path(scratch), patch=patch
            ).matches()
            with progress_bar("Playing", len(matches)) as bar:
                for row in play_all(matches, None, workers, None):
                    rows.append(row)
                    if row["result"] and not row["unsaved"]:
                        saved += save_positions(Path(row["replay"]), times, folder)
                        Path(row["replay"]).unlink()
                    bar.show(len(rows), line=f"Game {len(rows)} of {len(matches)}; positions saved: {len(saved)}")
    print_faults(rows)
    if not saved:
        too_late = f"no game lasted {min(times, default=0):g} seconds; lower --at"
        raise InputError(too_late if times else "no game had a fight; choose a stronger opponent, or a time with --at")
    files = [str(file) for file in dict.fromkeys(saved)]
    if as_json:
        print_json({"positions": len(files), "files": files})
    else:
        console().print(f"Positions saved in {folder}: {len(files)}", soft_wrap=True)

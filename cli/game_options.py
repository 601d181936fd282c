"""The options that the commands which play games have in common."""

from typing import TYPE_CHECKING, Annotated

import typer

from ..common.errors import InputError

if TYPE_CHECKING:
    from ..arena.scenarios.scenario import Scenario

SEEDS = 1 << 31
LONGEST_GAME_SECONDS = 23_400
"""StarCraft II stops a game at 2^19 loops."""

RACE_HELP = "terran (the default), protoss, zerg or random."
MAP_HELP = "A map's name, or a captured map's file. Default: the seed picks one."
OPPONENT_HELP = (
    "A race for the computer; carl, carl-no-models or carl-no-cases[:race]; "
    "a scripted attack from `carl attacks`, or in a series `attacks` for all; FILE.py:Class:race; "
    "a ladder bot's FOLDER:race or ZIP:race; or human[:race]. Default: random, or a scenario's own."
)
DIFFICULTY_HELP = (
    "The computer's level by the API's name: veryeasy, easy (default), medium ... veryhard ... cheatinsane."
)
BOT_HELP = "Play this bot in CARL's place. Written like a bot for --opponent."
PYTHON_HELP = (
    "The Python, or the venv's folder, for {}'s file, folder or zip. Once, or once for each. Default: this one."
)

PythonsOption = Annotated[list[str] | None, typer.Option("--python", metavar="PATH", help=PYTHON_HELP.format("--bot"))]
OpponentPythonsOption = Annotated[
    list[str] | None, typer.Option("--opponent-python", metavar="PATH", help=PYTHON_HELP.format("--opponent"))
]
EngineOption = Annotated[str, typer.Option(help="sc2, sim, or auto: StarCraft II if it is installed and has the map.")]
PatchOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME_OR_FILE", help="The simulator's: 5.0.14 (the ladder's, default) to 5.0.17, or a TOML file."
    ),
]
ScenarioOption = Annotated[
    str | None, typer.Option(metavar="FILE_OR_NAME", help="Play this scenario: a TOML file, or a shipped one's name.")
]
TimeLimitOption = Annotated[float, typer.Option(metavar="SECONDS", help="Call a tie after this much game time.")]
RealtimeOption = Annotated[bool, typer.Option("--realtime", help="Play at the speed of a human game.")]
WorkersOption = Annotated[int | None, typer.Option(help="Default: one a core, or 1 for StarCraft II.")]
SchedulerOption = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.")]


def read_scenario_option(typed: str | None) -> "Scenario | None":
    if typed is None:
        return None
    from ..arena.scenarios.files import read_scenario

    return read_scenario(typed)


def read_time_limit(seconds: float) -> float:
    if not 0 < seconds <= LONGEST_GAME_SECONDS:
        raise InputError(f"--time-limit is {seconds:g}; give over 0 and up to {LONGEST_GAME_SECONDS} game seconds")
    return seconds

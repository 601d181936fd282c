"""The options of the commands that play many games: `arena`, `compare` and `positions`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .game_options import BOT_HELP, DIFFICULTY_HELP, MAP_HELP, OPPONENT_HELP, RACE_HELP, SEEDS

if TYPE_CHECKING:
    from ..arena.players import Carl, ExternalBot, Player

RacesOption = Annotated[list[str] | None, typer.Option(help=RACE_HELP)]
MapsOption = Annotated[list[str] | None, typer.Option("--map", metavar="NAME_OR_CAPTURE", help=MAP_HELP)]
OpponentsOption = Annotated[list[str] | None, typer.Option(help=OPPONENT_HELP)]
DifficultiesOption = Annotated[list[str] | None, typer.Option(help=DIFFICULTY_HELP)]
BotsOption = Annotated[list[str] | None, typer.Option(help=BOT_HELP)]
GamesOption = Annotated[int, typer.Option(min=1, help="Games for each bot against each opponent.")]
FirstSeedOption = Annotated[int, typer.Option(min=0, max=SEEDS - 1, help="The first game's. Each next one adds 1.")]
RecordingsOption = Annotated[Path | None, typer.Option(metavar="DIR", help="Record each game here.")]
ReplaysOption = Annotated[Path | None, typer.Option(metavar="DIR", help="Save each game's replay here.")]
ResultsOption = Annotated[Path | None, typer.Option(metavar="DIR", help="Keep results here, and resume from them.")]


def read_bots(bots: list[str] | None, races: list[str] | None) -> list["Carl | ExternalBot"]:
    """Each bot in each race, once."""
    from ..arena.players import read_first_player

    named, played = [*(bots or ())] or [None], [*(races or ())] or [None]
    return list(dict.fromkeys(read_first_player(bot, race) for bot in named for race in played))


def read_opponents(opponents: list[str] | None, difficulties: list[str] | None) -> list["Player"]:
    """Each bot, and the computer in each race at each level, once."""
    from ..arena.players import read_difficulty, read_opponent

    levels = [read_difficulty(level) for level in difficulties or ["easy"]]
    return list(dict.fromkeys(read_opponent(named, level) for named in opponents or ["random"] for level in levels))

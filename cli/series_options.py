"""The options of the commands that play many games: `arena`, `compare` and `positions`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..common.errors import InputError
from .game_options import BOT_HELP, DIFFICULTY_HELP, MAP_HELP, OPPONENT_HELP, RACE_HELP, SEEDS

if TYPE_CHECKING:
    from ..arena.players import Carl, ExternalBot, Player
    from ..arena.scenarios.scenario import Scenario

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


def read_bots(
    bots: Sequence[str] | None,
    races: Sequence[str] | None,
    pythons: Sequence[str] | None,
    scenario: "Scenario | None" = None,
) -> list["Carl | ExternalBot"]:
    """Each bot in each race, once."""
    from ..arena.players import with_pythons

    named: Sequence[str | None] = bots or (None,)
    played: Sequence[str | None] = races or (None,)
    players = [read_player(bot, race, scenario) for bot in named for race in played]
    return list(dict.fromkeys(with_pythons(players, pythons, first=True, repeats=len(played))))


def read_player(bot: str | None, race: str | None, scenario: "Scenario | None") -> "Carl | ExternalBot":
    """In a scenario, the race may be left out."""
    from ..arena.players import CARL, read_any_bot, read_first_player
    from ..arena.scenarios.sides import as_first_player

    if scenario is None or scenario.ours.race is None:
        return read_first_player(bot, race)
    player = read_first_player(bot, race) if race is not None else read_any_bot(bot or CARL, scenario.ours.race)
    return as_first_player(scenario, player)


def read_opponents(
    opponents: list[str] | None,
    difficulties: list[str] | None,
    pythons: Sequence[str] | None,
    scenario: "Scenario | None" = None,
) -> list["Player"]:
    """Each bot, and the computer in each race at each level, once."""
    from ..arena.attacks.names import with_suite
    from ..arena.players import Computer, read_difficulty, read_opponent, with_pythons
    from ..arena.scenarios.sides import as_opponent

    levels = [read_difficulty(level) for level in difficulties or [scenario.difficulty if scenario else "easy"]]
    opponents = with_suite(opponents or ())
    players: list[Player]
    if scenario is None:
        players = [read_opponent(named, level) for named in opponents or ["random"] for level in levels]
    elif opponents:
        named = (read_opponent(each, level, scenario.theirs.race) for each in opponents for level in levels)
        players = [as_opponent(scenario, player) for player in named]
    else:
        players = [as_opponent(replace(scenario, difficulty=level.name)) for level in levels]
        if difficulties and not isinstance(players[0], Computer):
            raise InputError(
                f"{scenario.name} has a scripted opponent; leave out --difficulty, or add --opponent random"
            )
    return list(dict.fromkeys(with_pythons(players, pythons, first=False, repeats=len(levels))))

"""What a game is made from, and the check of a create_game request."""

import secrets
from dataclasses import dataclass

from s2clientprotocol import common_pb2 as common
from s2clientprotocol import sc2api_pb2 as api

from ...common.errors import InputError
from ...common.immutable import Immutable
from ...common.names import choose
from ...gamedata.patch import Patch
from ...gamedata.patch_files import LADDER_PATCH
from ..maps.gamemap import GameMap
from .map_store import MapStore
from .refusal import RefusalError

PLAYERS = 2
SEED_BITS = 32


@dataclass(frozen=True)
class Setup(Immutable):
    """With the players' commands, this decides the whole game."""

    game_map: GameMap
    map_path: str
    players: tuple[api.PlayerInfo, ...]
    seed: int
    disable_fog: bool = False
    patch: Patch = LADDER_PATCH


def fresh_seed() -> int:
    return secrets.randbits(SEED_BITS)


def read_setup(request: api.RequestCreateGame, maps: MapStore, patch: Patch = LADDER_PATCH) -> Setup:
    players = _read_players(request)
    path = request.local_map.map_path or request.battlenet_map_name
    if not path and not request.local_map.map_data:
        raise RefusalError("MissingMap", "name a map in local_map.map_path")
    try:
        game_map = maps.find(path, request.local_map.map_data)
    except InputError as error:
        code = "InvalidMapData" if request.local_map.map_data else "InvalidMapPath"
        raise RefusalError("InvalidMapName" if request.battlenet_map_name else code, str(error)) from error
    seed = request.random_seed if request.HasField("random_seed") else fresh_seed()
    return Setup(game_map, path, players, seed, request.disable_fog, patch)


def _read_players(request: api.RequestCreateGame) -> tuple[api.PlayerInfo, ...]:
    if not request.player_setup:
        raise RefusalError("MissingPlayerSetup", "add two players to player_setup")
    kinds = [player.type for player in request.player_setup]
    if len(kinds) != PLAYERS or api.Participant not in kinds or api.Observer in kinds:
        raise RefusalError("InvalidPlayerSetup", "the simulator plays a participant against another or a computer")
    players = []
    for player_id, wanted in enumerate(request.player_setup, start=1):
        player = api.PlayerInfo(player_id=player_id, type=wanted.type)
        if wanted.player_name:
            player.player_name = wanted.player_name
        if wanted.type == api.Computer:
            player.race_requested = wanted.race or common.Random
            player.difficulty = wanted.difficulty
            if wanted.HasField("ai_build"):
                player.ai_build = wanted.ai_build
        players.append(player)
    return tuple(players)


def typed_game(game_map: str, opponent: str, difficulty: str, seed: int | None) -> api.RequestCreateGame:
    """The request for a game as the command line describes it. The opponent is a race, or `bot` for a second client."""
    races = {name.lower(): race for name, race in common.Race.items() if race}
    race = choose("opponent", opponent, races | {"bot": common.NoRace})
    level = choose("difficulty", difficulty, {name.lower(): level for name, level in api.Difficulty.items()})
    client = api.PlayerSetup(type=api.Participant)
    other = api.PlayerSetup(type=api.Computer, race=race, difficulty=level) if race else client
    return api.RequestCreateGame(
        local_map=api.LocalMap(map_path=game_map), player_setup=[client, other], random_seed=seed
    )

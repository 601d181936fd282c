"""How a client tells the simulator from the real game, and asks it what only it can tell. Needs no numba."""

import json

from s2clientprotocol import sc2api_pb2 as api

from ...common.engines import SIMULATOR, SIMULATOR_DATA_VERSION, engine_of
from ...gamedata.patch import Patch
from ...gamedata.patch_files import LADDER_PATCH

BASE_BUILD = LADDER_PATCH.build
"""Names the one executable of an installed simulator, which plays the replays of every patch."""

GAME_VERSION = f"{LADDER_PATCH.name}.{BASE_BUILD}"
NAME = SIMULATOR_DATA_VERSION
PATCH_FILE = "carl-patch.json"
"""In the folder of an installed simulator: the patch that it plays."""
UNMODELLED = "carl.unmodelled"
"""The map command that asks for the abilities refused as not modelled. The real game has no such trigger."""
COMPUTER_SIGHT = "carl.computer_sight"
"""The map command that is answered with an observation, as the computer opponent would get it. For recordings."""
FULL_REPLAY = "carl.full_replay"
"""The map command that is answered as `save_replay` is, for a client that takes larger messages than python-sc2."""
CONCEDE = "carl.concede"
"""The map command that gives the game up without leaving it, so that its replay can be saved with the result."""
FAULT_STATUS = api.unknown
"""The status that comes with an error which is the simulator's own fault, and for which no player should lose."""


def ping(patch: Patch = LADDER_PATCH) -> api.ResponsePing:
    return api.ResponsePing(
        game_version=f"{patch.name}.{patch.build}-{NAME}",
        data_version=NAME,
        data_build=patch.build,
        base_build=patch.build,
    )


def is_simulator(answer: api.ResponsePing) -> bool:
    return engine_of(answer) == SIMULATOR


def is_fault(answer: api.Response) -> bool:
    return answer.status == FAULT_STATUS


def read_unmodelled(answer: api.ResponseMapCommand) -> dict[int, dict[str, int]]:
    """The answer to the map command UNMODELLED: by player id, how often each ability was refused."""
    return {int(player): counts for player, counts in json.loads(answer.error_details).items()}

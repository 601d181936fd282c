"""The names of the two engines, as results and stored files have them, and how to tell which one is answering."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from s2clientprotocol import sc2api_pb2 as api

STARCRAFT, SIMULATOR = "sc2", "sim"
SIMULATOR_DATA_VERSION = "carl-simulator"
"""In the simulator's answer to `ping`, where StarCraft II has a hash of its data."""
SIMULATOR_MARKER = "carl-simulator.txt"
"""The file that marks a folder from `carl sim install`."""


def patch_name(game_version: str) -> str:
    """`5.0.16` of `5.0.16.97563`, the version as `ping` and replays state it."""
    return game_version.rpartition(".")[0]


def engine_of(ping: "api.ResponsePing") -> str:
    return SIMULATOR if ping.data_version == SIMULATOR_DATA_VERSION else STARCRAFT

"""Compiles or loads the kernels ahead of a game."""

import dataclasses
import functools

from s2clientprotocol import common_pb2 as common
from s2clientprotocol import sc2api_pb2 as api

from ..computer import scans
from ..engine import queries
from ..maps.builtin import empty_128
from .setup import Setup
from .simulation import Simulation
from .view import ApiView


@functools.cache
def warm_up() -> None:
    """Play a moment of a game, which uses every kernel."""
    game_map = dataclasses.replace(empty_128(), starts=((30.5, 30.5), (90.5, 90.5)))
    players = tuple(api.PlayerInfo(player_id=number, race_requested=common.Zerg) for number in (1, 2))
    simulation = Simulation(Setup(game_map, game_map.name, players, seed=0))
    simulation.step(1)
    ApiView(simulation, 1, api.InterfaceOptions(raw=True)).observe()
    queries.pathing(simulation.game, (60, 60), (70, 70))
    for finder in (scans.enemies_in_sight, scans.making_something):
        scans.scan(simulation.game, finder, 1)

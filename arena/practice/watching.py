"""Plays a game in this process, and keeps the record of what each player saw."""

from dataclasses import replace

from s2clientprotocol import sc2api_pb2 as api

from ...common.engines import SIMULATOR
from ...dataset.game import ParsedGame, PlayerView
from ...dataset.live.observer import Observer
from ...dataset.recorded import simulated_id
from ...formats.replay.file import last_figures
from ...simulator.api.view import ApiView
from ..local_game import LocalGame
from ..match.interface import AGENT_DATA, AGENT_INTERFACE

COMPUTER_LOOPS = 32
"""How often the computer's side is observed."""
DECIDED_FACTOR, DECIDED_SUPPLY, DECIDED_SECONDS = 3, 12, 40
"""A game is decided once a player has had that many times the other's supply, and so much more, for this long."""


class _Onlooker:
    def __init__(self, game: LocalGame, player: int) -> None:
        self._side = game.sides.get(player)
        self._view = self._side.view if self._side else ApiView(game.simulation, player, AGENT_INTERFACE)
        info = api.ResponseGameInfo.FromString(b"".join(self._view.game_info()))
        self.observer = Observer(info, data=api.ResponseData.FromString(b"".join(self._view.data(AGENT_DATA))))
        self._loop = -COMPUTER_LOOPS
        self.look(game.loop)

    def look(self, loop: int) -> None:
        if self._side:
            self.seen = self._side.observation
        elif loop // COMPUTER_LOOPS > self._loop // COMPUTER_LOOPS:
            self._loop, self.seen = loop, api.ResponseObservation.FromString(b"".join(self._view.observe()))
        self.observer.observe(self.seen)

    @property
    def supply(self) -> int:
        common = self.seen.observation.player_common
        return common.food_army + common.food_workers


def watched(game: LocalGame, seed: int, source: str) -> ParsedGame:
    """It stops once it is decided. Without a victor, the larger supply has won."""
    first, second = onlookers = [_Onlooker(game, player) for player in (1, 2)]
    open_seconds = 0.0
    while game.result is None and game.seconds < open_seconds + DECIDED_SECONDS:
        game.step()
        for onlooker in onlookers:
            onlooker.look(game.loop)
        less, more = sorted((first.supply, second.supply))
        if more < DECIDED_FACTOR * less + DECIDED_SUPPLY:
            open_seconds = game.seconds
    first_won = game.result == "victory" if game.result in ("victory", "defeat") else first.supply >= second.supply
    records = [onlooker.observer.record() for onlooker in onlookers]
    loops, name = min(record.loops for record in records), game.simulation.game.map.name
    views = tuple(
        PlayerView(player, first_won == (player == 1), replace(record, loops=loops))
        for player, record in enumerate(records, 1)
    )
    id_ = simulated_id(name, seed, loops, last_figures(first.seen.observation.player_common))
    return ParsedGame(id_, source, name, 0, SIMULATOR, views)

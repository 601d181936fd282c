"""What has happened to one player since it last observed. Each thing is reported once."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from s2clientprotocol import sc2api_pb2 as api

from ..state.copying import Copyable
from ..state.page import Page
from ..state.unit import Point
from .echo import echo
from .simulation import Simulation
from .wire import Parts

CALM_LOOPS = 6300
"""An attack on a unit raises an alert only after it has been left alone for this long."""


class News(Copyable):
    shallow = ("_attacked_loops",)

    def __init__(self, simulation: Simulation, player: int, origin: Point) -> None:
        self._simulation = simulation
        self._player = simulation.game.players[player]
        self._origin = origin
        self._read_loop = simulation.loop
        self._attacked_loops: dict[int, int] = {}

    @cached_property
    def _hurt_loops(self) -> NDArray[np.int32]:
        return self._simulation.game.memory["units"]["hurt_loop"]

    def report(self, response: api.ResponseObservation, page: Page, *, raw: bool) -> Parts:
        """Fill in the response, but for the player's actions, which are returned as further parts of it."""
        player, simulation = self._player, self._simulation
        if raw and player.deaths:
            response.observation.raw_data.event.dead_units.extend(player.deaths)
        if player.alerts:
            response.observation.alerts.extend(map(api.Alert.Value, player.alerts))
        if max(player.account.unit_attacked_loop, player.account.structure_attacked_loop) >= self._read_loop:
            self._report_attacks(response, page)
        for failure in player.failures:
            response.action_errors.add(unit_tag=failure.tag, ability_id=failure.ability, result=failure.result)
        if chat := simulation.chat[player.id]:
            response.chat.extend(chat)
        for number, result in simulation.results.items():
            response.player_result.add(player_id=number, result=result)
        actions = echo(player.actions, self._origin)
        self.forget()
        return actions

    def forget(self) -> None:
        player = self._player
        for news in (player.deaths, player.alerts, player.failures, player.actions, self._simulation.chat[player.id]):
            news.clear()
        self._read_loop = self._simulation.loop

    def _report_attacks(self, response: api.ResponseObservation, page: Page) -> None:
        """As in the real game, an attack that the camera shows raises no alert."""
        game = self._simulation.game
        hurt = self._hurt_loops[: game.world.slot_count] >= max(self._read_loop, 1)
        for slot in hurt.nonzero()[0].tolist():
            unit = game.roster.slots[slot]
            if unit.owner != self._player.id:
                continue
            was_calm = unit.hurt_loop - self._attacked_loops.get(unit.tag, -CALM_LOOPS) >= CALM_LOOPS
            self._attacked_loops[unit.tag] = unit.hurt_loop
            if was_calm and (
                abs(unit.x - page.camera_x) > page.screen_half_width
                or abs(unit.y - page.camera_y) > page.screen_half_height
            ):
                response.observation.alerts.append(
                    api.BuildingUnderAttack if unit.stats.structure else api.UnitUnderAttack
                )

"""The one module that uses python-sc2's private names. tests/bot/test_python_sc2.py holds it to the pinned versions."""

import logging
from collections.abc import Awaitable, Callable, Iterable, MutableSequence
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any

from s2clientprotocol import raw_pb2, sc2api_pb2
from sc2.bot_ai import BotAI
from sc2.data import Race
from sc2.game_info import GameInfo
from sc2.game_state import EffectData, GameState
from sc2.ids.unit_typeid import UnitTypeId
from sc2.ids.upgrade_id import UpgradeId
from sc2.pixel_map import PixelMap
from sc2.protocol import ProtocolError

from ..layers.unit import Unit
from .catalogue import AGENT_DATA

logger = logging.getLogger(__name__)

KNOWN_UNITS = {unit.value for unit in UnitTypeId}
KNOWN_UPGRADES = {upgrade.value for upgrade in UpgradeId}

# fmt: off
FROM_UNITS = frozenset((
    "all_units", "units", "workers", "larva", "structures", "townhalls", "gas_buildings", "all_own_units",
    "enemy_units", "enemy_structures", "all_enemy_units", "resources", "destructables", "watchtowers", "mineral_field",
    "vespene_geyser", "placeholders", "techlab_tags", "reactor_tags", "blips",
))
"""What python-sc2 makes from an observation's units."""

EVENT_HOOKS = (
    "on_unit_created", "on_unit_destroyed", "on_unit_type_changed", "on_unit_took_damage",
    "on_building_construction_started", "on_building_construction_complete",
    "on_enemy_unit_entered_vision", "on_enemy_unit_left_vision",
)
"""Those that compare one step's units with the last step's."""
# fmt: on

UNREAD_GRID_LOOPS = 16
"""How often the pathing grid is fetched until the bot first reads it. From then on it is fetched in every step."""

ZERG_SUPPLY = ("supply_army", "supply_used", "supply_left")
"""python-sc2 corrects these by counting the units that take half a supply."""


class LazyBotAI(BotAI):
    """A BotAI that builds a step's `Units` only if they are asked for, and survives ids from a later patch.

    python-sc2 offers no hook before it parses an observation, so this overrides methods that it marks final.
    """

    _is_lazy = False
    """True once the game has begun, unless the bot listens to events of units."""
    _is_parsed = True
    _all_upgrades: list[int] | None = None
    """The observation's upgrades, while those that python-sc2 does not know are kept from it."""

    if not TYPE_CHECKING:  # A type checker would then allow any attribute.

        def __getattr__(self, name: str) -> Any:
            if not self._is_parsed and (name in FROM_UNITS or name in ZERG_SUPPLY):
                self._parse_units()
            return object.__getattribute__(self, name)

    async def game_messages(self) -> tuple[sc2api_pb2.ResponseGameInfo, sc2api_pb2.ResponseData]:
        """The data is asked for again, since python-sc2 drops the abilities whose ids are not those of its patch."""
        response = await self.client._execute(data=AGENT_DATA)
        return self.game_info._proto, response.data

    async def send_actions(self, actions: list[sc2api_pb2.Action]) -> Iterable[int]:
        """The game's answer to each, or none if it has ended or gone, which python-sc2 finds at its next request."""
        try:
            response = await self.client._execute(action=sc2api_pb2.RequestAction(actions=actions))
        except (ProtocolError, ConnectionError):
            return ()
        return response.action.result

    def count_created(self, own: dict[int, Unit]) -> None:
        """Keep up `units_created`, which python-sc2 does only while it issues its events."""
        if not self._is_lazy:
            return
        seen = self._unit_tags_seen_this_game
        if not seen.issuperset(own):
            self._uncounted += [tag for tag in own if tag not in seen]
            seen.update(self._uncounted)
        for tag in list(self._uncounted):
            unit = own.get(tag)
            if unit is None or not unit.kind.is_structure or unit.proto.build_progress >= 1:
                self._uncounted.remove(tag)
                if unit is not None and unit.proto.unit_type in KNOWN_UNITS:
                    self._units_created[UnitTypeId(unit.proto.unit_type)] += 1

    def before_orders_are_sent(self) -> None:
        """Called after `on_step`, while `actions` still holds the step's orders."""

    def _prepare_start(self, client: Any, *arguments: Any, **options: Any) -> None:  # type: ignore[misc]
        super()._prepare_start(client, *arguments, **options)
        self._is_lazy, self._is_parsed = False, True
        self._uncounted: list[int] = []
        self._last_info: tuple[int, sc2api_pb2.Response] | None = None
        client._execute = partial(self._intercept, client._execute)

    async def _intercept(self, execute: Callable[..., Awaitable[Any]], **request: Any) -> sc2api_pb2.Response:
        """Stands before the client's method, through which every request goes."""
        if "game_info" in request and self._is_lazy and not vars(self.game_info).get("is_grid_read"):
            # python-sc2 asks for the whole map in every step, for its pathing grid, which CARL does not use.
            if self._last_info is None or self.state.game_loop >= self._last_info[0] + UNREAD_GRID_LOOPS:
                self._last_info = self.state.game_loop, await execute(**request)
            return self._last_info[1]
        response = await execute(**request)
        if "observation" in request:
            upgrades: MutableSequence[int] = response.observation.observation.raw_data.player.upgrade_ids
            self._all_upgrades = None if KNOWN_UPGRADES.issuperset(upgrades) else list(upgrades)
            if self._all_upgrades:
                upgrades[:] = [upgrade for upgrade in upgrades if upgrade in KNOWN_UPGRADES]
        return response

    def _prepare_first_step(self) -> None:  # type: ignore[misc]
        try:
            super()._prepare_first_step()
        except Exception:
            logger.info("python-sc2 could not analyse this map. CARL has its own analysis, and plays on.")

    def _prepare_step(self, state: GameState, proto_game_info: sc2api_pb2.Response) -> None:  # type: ignore[misc]
        if self._all_upgrades:
            state.observation_raw.player.upgrade_ids[:] = self._all_upgrades
        if self._is_lazy:
            self._prepare_lazily(state, proto_game_info.game_info)
            return
        try:
            super()._prepare_step(state, proto_game_info)
        except (KeyError, ValueError):
            self._hide_unknown_units()
            super()._prepare_step(state, proto_game_info)

    def _prepare_lazily(self, state: GameState, game_info: sc2api_pb2.ResponseGameInfo) -> None:
        """All of python-sc2's `_prepare_step` that needs no units."""
        members, common = vars(self), state.observation.player_common
        self.state = _LazyState.of(state, self)
        vars(self.game_info)["pathing_grid"] = game_info.start_raw.pathing_grid
        if self._is_parsed:
            self._is_parsed = False
            for name in FROM_UNITS:
                members.pop(name, None)
        self.minerals, self.vespene, self.supply_cap = common.minerals, common.vespene, common.food_cap
        self.supply_workers, self.army_count = common.food_workers, common.army_count
        self.idle_worker_count, self.warp_gate_count = common.idle_worker_count, common.warp_gate_count
        if self.race == Race.Zerg:
            for name in ZERG_SUPPLY:
                members.pop(name, None)
        else:
            self._read_supply()
        self._time_before_step = perf_counter()

    def _read_supply(self) -> None:
        common = self.state.observation.player_common
        self.supply_army, self.supply_used = common.food_army, common.food_used
        self.supply_left = common.food_cap - common.food_used

    def _parse_units(self) -> None:
        self._is_parsed = True
        try:
            self._prepare_units()
        except (KeyError, ValueError):
            self._hide_unknown_units()
            self._prepare_units()
        if self.race == Race.Zerg:
            self._read_supply()
            self._correct_zerg_supply()

    def _hide_unknown_units(self) -> None:
        """Only python-sc2 goes without them. `state.observation` stays whole."""
        known, raw = KNOWN_UNITS & self.game_data.units.keys(), raw_pb2.ObservationRaw()
        raw.CopyFrom(self.state.observation_raw)
        for index in reversed(range(len(raw.units))):
            if raw.units[index].unit_type not in known:
                del raw.units[index]
        self.state.observation_raw = raw

    async def issue_events(self) -> None:  # type: ignore[misc]
        if self._is_lazy:
            await self._issue_upgrade_events()
            return
        await super().issue_events()
        if not self._total_steps_iterations and all(map(self._has_default, EVENT_HOOKS)):
            self._is_lazy, self.game_info.__class__ = True, _LazyGameInfo
            self._unit_tags_seen_this_game |= self.units.tags | self.structures.ready.tags

    def _has_default(self, hook: str) -> bool:
        return hook not in vars(self) and getattr(type(self), hook) is getattr(BotAI, hook)

    async def _after_step(self) -> int:  # type: ignore[misc]
        self.before_orders_are_sent()
        return await super()._after_step()


class _LazyGameInfo(GameInfo):
    """Unpacks the pathing grid when it is read, and notes that somebody wants it."""

    @property
    def pathing_grid(self) -> PixelMap:
        members = vars(self)
        members["is_grid_read"] = True
        if not isinstance(members["pathing_grid"], PixelMap):
            members["pathing_grid"] = PixelMap(members["pathing_grid"], in_bits=True)
        return members["pathing_grid"]

    @pathing_grid.setter
    def pathing_grid(self, grid: PixelMap) -> None:
        vars(self)["pathing_grid"] = grid


class _LazyState(GameState):
    """python-sc2 finds some effects, such as force fields, among the units."""

    _bot: LazyBotAI

    @classmethod
    def of(cls, state: GameState, bot: LazyBotAI) -> GameState:
        lazy = cls.__new__(cls)
        lazy.__dict__, lazy._bot = vars(state), bot
        return lazy

    @property
    def effects(self) -> set[EffectData]:
        if not self._bot._is_parsed and self._bot.state is self:
            self._bot._parse_units()
        return vars(self)["effects"]

    @effects.setter
    def effects(self, effects: set[EffectData]) -> None:
        vars(self)["effects"] = effects

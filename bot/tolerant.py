"""A BotAI that survives what makes python-sc2 itself raise: ids from a later patch, and unusual maps."""

import logging
from collections.abc import MutableSequence
from typing import Any

from s2clientprotocol import raw_pb2, sc2api_pb2
from sc2.bot_ai import BotAI
from sc2.game_state import GameState
from sc2.ids.unit_typeid import UnitTypeId
from sc2.ids.upgrade_id import UpgradeId

logger = logging.getLogger(__name__)

KNOWN_UNITS = {unit.value for unit in UnitTypeId}
KNOWN_UPGRADES = {upgrade.value for upgrade in UpgradeId}


class TolerantBotAI(BotAI):
    """python-sc2 offers no hook before it parses an observation, so this overrides three methods marked final."""

    def _prepare_start(self, client: Any, *arguments: Any, **options: Any) -> None:  # type: ignore[misc]
        super()._prepare_start(client, *arguments, **options)
        observe = client.observation

        async def observe_known_upgrades(*arguments: Any, **options: Any) -> sc2api_pb2.Response:
            response = await observe(*arguments, **options)
            upgrades: MutableSequence[int] = response.observation.observation.raw_data.player.upgrade_ids
            if not KNOWN_UPGRADES.issuperset(upgrades):
                upgrades[:] = [upgrade for upgrade in upgrades if upgrade in KNOWN_UPGRADES]
            return response

        client.observation = observe_known_upgrades

    def _prepare_step(self, state: GameState, proto_game_info: sc2api_pb2.Response) -> None:  # type: ignore[misc]
        try:
            super()._prepare_step(state, proto_game_info)
        except (KeyError, ValueError):
            # Only python-sc2 goes without them. `state.observation` stays whole.
            known, raw = KNOWN_UNITS & self.game_data.units.keys(), raw_pb2.ObservationRaw()
            raw.CopyFrom(state.observation_raw)
            for index in reversed(range(len(raw.units))):
                if raw.units[index].unit_type not in known:
                    del raw.units[index]
            state.observation_raw = raw
            super()._prepare_step(state, proto_game_info)

    def _prepare_first_step(self) -> None:  # type: ignore[misc]
        try:
            super()._prepare_first_step()
        except Exception:
            logger.info("python-sc2 could not analyse this map. CARL has its own analysis, and plays on.")

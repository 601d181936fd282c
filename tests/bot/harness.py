"""Feeds recorded observations to the bot as python-sc2 would, with no game running."""

import asyncio
import gzip
import struct

from s2clientprotocol import error_pb2, sc2api_pb2
from sc2.action import combine_actions
from sc2.game_data import GameData
from sc2.game_info import GameInfo
from sc2.game_state import GameState

from carl_sc2.gamedata.abilities import UNIT_ABILITIES
from carl_sc2.gamedata.units import UNITS_BY_ID


class Tape:
    """Stands in for python-sc2's client, and keeps the commands."""

    game_step = 4

    def __init__(self, bot, data, game_info, player_id=1):
        self.bot = bot
        self.commands = []
        self.result = error_pb2.Success
        self._info = sc2api_pb2.Response(game_info=game_info)
        self.tables = sc2api_pb2.Response(data=data)
        self.abilities = {ability.ability_id: ability for ability in data.abilities}
        self._is_started = False
        bot._prepare_start(self, player_id, GameInfo(game_info), GameData(data))

    async def actions(self, actions):
        self.commands += [one.unit_command for one in combine_actions(actions)]

    async def _send_debug(self):
        pass

    async def _execute(self, action=None, data=None):
        if data is not None:
            return self.tables
        self.commands += [one.action_raw.unit_command for one in action.actions]
        return sc2api_pb2.Response(action=sc2api_pb2.ResponseAction(result=[self.result] * len(action.actions)))

    def show(self, observation):
        """One step. Returns its commands, having checked that each is for an own unit that has the ability."""
        self.commands = []
        self.bot._prepare_step(GameState(observation), self._info)
        if not self._is_started:
            self._is_started = True
            asyncio.run(self.bot.on_start())
            self.bot._prepare_step(GameState(observation), self._info)
        asyncio.run(self._step())
        units = {unit.tag: unit for unit in observation.observation.raw_data.units}
        for command in self.commands:
            assert not command.HasField("target_unit_tag") or command.target_unit_tag in units
            for tag in command.unit_tags:
                assert units[tag].owner == self.bot.player_id
                name, sent = UNITS_BY_ID[units[tag].unit_type].name, self.abilities[command.ability_id]
                assert (sent.link_name, sent.link_index) in {(one.link, one.link_index) for one in UNIT_ABILITIES[name]}
        return self.commands

    async def _step(self):
        await self.bot.issue_events()
        await self.bot.on_step(0)
        await self.bot._after_step()


def read_messages(path, message_type):
    stream, messages = gzip.decompress(path.read_bytes()), []
    while stream:
        (length,) = struct.unpack_from("<I", stream)
        messages.append(message_type.FromString(stream[4 : 4 + length]))
        stream = stream[4 + length :]
    return messages

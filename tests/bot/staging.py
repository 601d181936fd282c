"""Stages a situation by editing the first observation of a game."""

import copy
from functools import cache

from s2clientprotocol import raw_pb2
from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.arena.match.interface import AGENT_INTERFACE
from carl_sc2.bot.carl_bot import CarlBot
from carl_sc2.formats.capture import read_capture
from carl_sc2.gamedata.abilities import ABILITIES, ABILITIES_BY_ID
from carl_sc2.gamedata.clock import LOOPS_PER_SECOND
from carl_sc2.gamedata.units import UNITS, UNITS_BY_ID, Race
from carl_sc2.gamedata.upgrades import UPGRADES
from carl_sc2.layers.geometry import towards
from carl_sc2.layers.races import race_data
from carl_sc2.simulator.api.setup import Setup
from carl_sc2.simulator.api.simulation import Simulation
from carl_sc2.simulator.api.view import ApiView
from carl_sc2.simulator.maps.catalog import find_map
from tests.bot.harness import Tape

read_once = cache(read_capture)
TABLES = api.RequestData(unit_type_id=True, upgrade_id=True, ability_id=True)
MAP = "CopperBasin"
FIELD = 75 + 52j
"""Amid open, level ground on that map."""


@cache
def first_frame(map_name):
    """The data, game_info and observation that the simulator gives a Terran player against Zerg."""
    players = (
        api.PlayerInfo(player_id=1, type=api.Participant, race_requested=Race.TERRAN),
        api.PlayerInfo(player_id=2, type=api.Computer, race_requested=Race.ZERG, difficulty=api.Easy),
    )
    view = ApiView(Simulation(Setup(find_map(map_name), map_name, players, 1)), 1, AGENT_INTERFACE)
    return (
        api.ResponseData.FromString(b"".join(view.data(TABLES))),
        api.ResponseGameInfo.FromString(b"".join(view.game_info())),
        api.ResponseObservation.FromString(b"".join(view.observe())),
    )


def real_first_frame(shared, map_name):
    """The same from a capture, with the ladder's balance."""
    capture = read_once(shared / "maps" / f"{map_name}.xz")
    return read_once(shared / "maps" / "PylonAIE.xz").data, capture.game_info, capture.observation


class Stage:
    """A map at loop 0, with a townhall and twelve workers of the race. Nothing moves unless the test moves it."""

    def __init__(self, race=Race.TERRAN, bot=None, frame=None, enemy_race=Race.ZERG):
        data, info, response = frame or first_frame(MAP)
        info, self.response = copy.deepcopy(info), copy.deepcopy(response)
        for player, played in zip(info.player_info, (race, enemy_race), strict=True):
            player.race_actual = player.race_requested = played
        self.observation = self.response.observation
        self.common = self.observation.player_common
        self.units = self.observation.raw_data.units
        for unit in self.own():
            is_townhall = UNITS_BY_ID[unit.unit_type].is_townhall
            unit.unit_type = UNITS[race_data(race).townhall if is_townhall else race_data(race).worker].id
            unit.ClearField("orders")
            if is_townhall:
                self.townhall, self.home = unit, complex(unit.pos.x, unit.pos.y)
        start = info.start_raw.start_locations[0]
        self.enemy_start = complex(start.x, start.y)
        self.bot = bot or CarlBot()
        self.tape = Tape(self.bot, data, info)
        self.fogged = set()
        self._tags = iter(range(1, 10_000))

    def own(self, name=None):
        own = [unit for unit in self.units if unit.alliance == raw_pb2.Self]
        return [unit for unit in own if name is None or unit.unit_type == UNITS[name].id]

    def ahead(self, cells):
        """A point on the straight line from home to the enemy."""
        return towards(self.home, self.enemy_start, cells)

    def add(self, name, at, count=1, *, enemy=False, order=None, **fields):
        """Returns the last unit added."""
        kind = UNITS[name]
        for index in range(count):
            place = at + 0.8 * complex(index % 4, index // 4)
            unit = self.units.add(
                **{
                    "tag": next(self._tags),
                    "unit_type": kind.id,
                    "display_type": raw_pb2.Visible,
                    "alliance": raw_pb2.Enemy if enemy else raw_pb2.Self,
                    "owner": 2 if enemy else 1,
                    "pos": {"x": place.real, "y": place.imag},
                    "build_progress": 1,
                    "health": kind.health,
                    "health_max": kind.health,
                    "shield": kind.shields,
                    "shield_max": kind.shields,
                    "is_powered": "needs_power" in kind.traits,
                    "orders": [{"ability_id": ABILITIES[order].id}] if order else [],
                    **fields,
                }
            )
        return unit

    def remove(self, *units):
        for tag in [unit.tag for unit in units]:
            del self.units[[unit.tag for unit in self.units].index(tag)]

    def research(self, name):
        self.observation.raw_data.player.upgrade_ids.append(UPGRADES[name].id)

    def wait(self, seconds):
        self.observation.game_loop += round(seconds * LOOPS_PER_SECOND)

    def shown(self):
        """The observation, with the cell of each visible enemy in sight unless its tag is in `fogged`."""
        response = copy.deepcopy(self.response)
        grid = response.observation.raw_data.map_state.visibility
        cells = bytearray(grid.data)
        for unit in self.units:
            if unit.alliance == raw_pb2.Enemy and unit.display_type == raw_pb2.Visible and unit.tag not in self.fogged:
                cells[int(unit.pos.y) * grid.size.x + int(unit.pos.x)] = 2
        grid.data = bytes(cells)
        return response

    def step(self, *, faults=0):
        """The step's commands, by the name of the ability."""
        commands = {}
        for command in self.tape.show(self.shown()):
            commands.setdefault(ABILITIES_BY_ID[command.ability_id].name, []).append(command)
        assert self.bot.report.errors == faults
        return commands


def point(command):
    return complex(command.target_world_space_pos.x, command.target_world_space_pos.y)


def tags(commands):
    return {tag for command in commands for tag in command.unit_tags}

"""The scripted opponent of a territory scenario. It garrisons, patrols and counter-attacks on what it sees."""

import itertools
import math
import random
from collections.abc import Iterator
from dataclasses import dataclass

from s2clientprotocol import raw_pb2
from s2clientprotocol import sc2api_pb2 as api
from sc2.ids.ability_id import AbilityId

from ...gamedata.clock import LOOPS_PER_SECOND
from ...gamedata.units import UNITS
from ...layers.geometry import Point
from ..match.slot import PlayerSlot
from .scenario import TROOP, Scenario

STEP_LOOPS = 48
MOBILE = {UNITS[TROOP].id, UNITS["Probe"].id}
ALARM_RADIUS = 14
"""An enemy this close to a territory of its own calls out the patrol and the reserve."""
ARRIVED = 6
COUNTER_ATTACK_SECONDS = (120, 180)
"""At a random time between these the patrol joins the reserve, and they set out against our territories."""


@dataclass
class ScriptedSquad:
    tags: list[int]
    stops: Iterator[Point]
    goal: Point
    here: Point = 0j


class Script:
    """One trial's orders."""

    def __init__(self, scenario: Scenario, seed: int) -> None:
        chance = random.Random(seed)
        self._scenario = scenario
        self._patrol_route = [place for place in scenario.territories if place not in scenario.ours]
        chance.shuffle(self._patrol_route)
        self._reserve_base = chance.choice(scenario.theirs)
        self._counter_attack_loop = chance.uniform(*COUNTER_ATTACK_SECONDS) * LOOPS_PER_SECOND
        self._groups: list[ScriptedSquad] = []

    @property
    def has_begun(self) -> bool:
        """Whether all its troops have appeared."""
        return bool(self._groups)

    def troops(self) -> list[tuple[Point, int]]:
        """Where each group starts, and its size: the garrisons, the patrol and the reserve."""
        size = self._scenario.size
        garrisons = [(place, size.enemy_garrison) for place in self._scenario.theirs]
        return [*garrisons, (self._patrol_route[0], size.enemy_patrol), (self._reserve_base, size.enemy_reserve)]

    def orders(self, loop: int, own: dict[int, Point], seen: list[Point]) -> list[tuple[list[int], Point]]:
        """Attack-moves: the troops, and where to."""
        if not self.has_begun:
            if len(own) != self._scenario.size.enemy_troops:
                return []
            self._form_groups(own)
            self._counter_attack_loop += loop
        for group in self._groups:
            group.tags = [tag for tag in group.tags if tag in own]
            group.here = sum(own[tag] for tag in group.tags) / len(group.tags) if group.tags else self._reserve_base
        *_, patrol, reserve = self._groups
        if loop >= self._counter_attack_loop:
            self._counter_attack(patrol, reserve)
        alarms = [place for place in self._scenario.theirs if any(abs(enemy - place) < ALARM_RADIUS for enemy in seen)]
        for group in (patrol, reserve):
            if alarms:
                group.goal = min(alarms, key=lambda place: self._scenario.walk(group.here, place))
            elif abs(group.here - group.goal) < ARRIVED:
                group.goal = next(group.stops)
        return [(group.tags, group.goal) for group in self._groups if abs(group.here - group.goal) >= ARRIVED]

    def _form_groups(self, own: dict[int, Point]) -> None:
        free = dict(own)
        for place, count in self.troops():
            tags = sorted(free, key=lambda tag: abs(free[tag] - place))[:count]
            self._groups.append(ScriptedSquad(tags, itertools.repeat(place), place))
            free = {tag: pos for tag, pos in free.items() if tag not in tags}
        self._groups[-2].stops = itertools.cycle(self._patrol_route)

    def _counter_attack(self, patrol: ScriptedSquad, reserve: ScriptedSquad) -> None:
        """Once the patrol is in, the reserve tours the territories that are not its own, the nearest first."""
        patrol.goal, patrol.stops = self._reserve_base, itertools.repeat(self._reserve_base)
        if abs(patrol.here - self._reserve_base) < ALARM_RADIUS:
            reserve.tags, patrol.tags = reserve.tags + patrol.tags, []
            targets = [place for place in self._scenario.territories if place not in self._scenario.theirs]
            reserve.stops = itertools.cycle(
                sorted(targets, key=lambda place: self._scenario.walk(self._reserve_base, place))
            )
            self._counter_attack_loop = math.inf


def mobile_tags(observation: api.Observation) -> list[int]:
    """The player's troops and workers."""
    return [
        unit.tag for unit in observation.raw_data.units if unit.unit_type in MOBILE and unit.alliance == raw_pb2.Self
    ]


class Opponent:
    """A client of the raw API, which follows whatever script it has been given."""

    def __init__(self) -> None:
        self.script: Script | None = None
        self.mobile_tags: list[int] = []
        """As last seen between trials, so that they can be removed."""

    async def play(self, slot: PlayerSlot) -> None:
        await slot.ask(api.Request(join_game=api.RequestJoinGame(options=api.InterfaceOptions(raw=True))))
        while True:
            seen = (await slot.ask(api.Request(observation=api.RequestObservation()))).observation.observation
            if slot.result is not None:
                return
            if actions := self._actions(seen):
                await slot.ask(api.Request(action=api.RequestAction(actions=actions)))
            await slot.ask(api.Request(step=api.RequestStep(count=STEP_LOOPS)))

    def _actions(self, observation: api.Observation) -> list[api.Action]:
        if self.script is None:
            self.mobile_tags = mobile_tags(observation)
            return []
        units = [unit for unit in observation.raw_data.units if unit.unit_type in MOBILE]
        own = {unit.tag: complex(unit.pos.x, unit.pos.y) for unit in units if unit.alliance == raw_pb2.Self}
        seen = [complex(unit.pos.x, unit.pos.y) for unit in units if unit.alliance == raw_pb2.Enemy]
        fighting = {unit.tag for unit in units if unit.engaged_target_tag}
        actions = []
        for tags, goal in self.script.orders(observation.game_loop, own, seen):
            if free := [tag for tag in tags if tag not in fighting]:
                actions.append(api.Action())
                command = actions[-1].action_raw.unit_command
                command.ability_id = AbilityId.ATTACK.value
                command.unit_tags.extend(free)
                command.target_world_space_pos.x, command.target_world_space_pos.y = goal.real, goal.imag
        return actions

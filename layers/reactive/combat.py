"""Carries out the tactical layer's missions, unit by unit."""

import math
from collections.abc import Container, Mapping
from dataclasses import replace
from typing import NamedTuple

from ..army import anchor
from ..faults import name_of
from ..geometry import Point
from ..goals import Mission, Mode
from ..unit import Unit, supply
from ..view import View
from .battle import Battle, enemies_near, find_battle
from .claims import Claims
from .contact import Fighter, Group, note_contacts
from .formation import Formations
from .hazards import Hazard, hazards
from .micro import USUAL, Behaviour, dodge
from .modes import CONDUCTS
from .routes import Router
from .scene import Scene
from .targeting import choose_targets

UNHURRIED = (Mode.HOLD, Mode.FLEE, Mode.SCOUT)
"""In these modes units need not be kept together on the way."""

WARY = (Mode.SCOUT, Mode.FLEE, Mode.SNEAK, Mode.UNLOAD)
"""In these they go round the enemy."""


class Keeper(NamedTuple):
    """A behaviour that has taken its unit, the role that it gave it, and the mission that the unit was on."""

    behaviour: Behaviour
    role: str
    mission: Mission


class Combat:
    def __init__(self, behaviours: Mapping[str, tuple[Behaviour, ...]]) -> None:
        self._behaviours = {name: (*own, *USUAL) for name, own in behaviours.items()}
        self._own_behaviours = behaviours
        self._marched_loop = -math.inf
        self._marched_on: list[Mission] = []
        self._is_fighting = False
        """Whether, when last looked at, some unit was about to shoot or be hit."""
        self._router = Router()
        self._formations = Formations()
        self._claims = Claims()
        self._posts: dict[int, Point] = {}
        self._keepers: dict[int, Keeper] = {}

    def __call__(self, scene: Scene, missions: list[Mission]) -> None:
        view = scene.view
        marches = self._is_march_due(scene, missions)
        # In step with the spells, so that a caster which keeps its distance misses no turn.
        all_act = marches or view.loop % scene.settings.micro.approach_loops < view.step_loops
        if not (all_act or self._is_fighting):
            return
        enemies = enemies_near(view)
        if not (enemies or marches):
            return
        if self._keepers:
            taken = scene.roles.taken
            self._keepers = {tag: keeper for tag, keeper in self._keepers.items() if taken.get(tag) == keeper.role}
        orders = [(mission, _units_on(mission, scene, scene.roles.busy)) for mission in missions]
        orders += [(keeper.mission, _units_on(keeper.mission, scene, ())) for keeper in self._keepers.values()]
        battle = find_battle(view, [unit for _, units in orders for unit in units], enemies)
        dangerous = hazards(view)
        all_act = all_act or bool(dangerous)
        self._is_fighting = bool(dangerous or (battle and any(battle.is_close)))
        engaged = None
        if marches:
            self._marched_loop, self._marched_on, self._posts = view.loop, missions, {}
        elif battle is None:
            return
        else:
            engaged = set(battle.ours)
            orders = [(mission, units) for mission, units in orders if not engaged.isdisjoint(units)]
        groups = [self._group(scene, mission, units, dangerous, engaged) for mission, units in orders if units]
        self._act(scene, groups, battle, marches, all_act)
        for group in groups:
            group.let_go()

    def _is_march_due(self, scene: Scene, missions: list[Mission]) -> bool:
        """Whether every unit is to be looked at in this step, and not only those near an enemy."""
        settings = scene.settings.micro
        is_waiting = (
            missions is self._marched_on and not self._keepers and all(one.mode in UNHURRIED for one in missions)
        )
        return scene.view.is_due(self._marched_loop, settings.march_loops, settings.quiet_march_loops * is_waiting)

    def _act(self, scene: Scene, groups: list[Group], battle: Battle | None, marches: bool, all_act: bool) -> None:
        fighters = [fighter for group in groups for fighter in group.fighters]
        if battle is not None:
            note_contacts(battle, fighters)
            choose_targets(battle, fighters, scene.view.step_loops)
        for group in groups:
            if marches and group.mode not in CONDUCTS:
                self._posts |= self._formations.posts(scene.view, group.fighters[0].mission, group)
            group.posts = self._posts
        taken, keepers, acted = scene.roles.taken, self._keepers, scene.acted
        if battle is not None and not all_act:
            fighters = [fighter for fighter in fighters if battle.is_close[fighter.row]]
        for fighter in fighters:
            tag = fighter.unit.tag
            if conduct := CONDUCTS.get(fighter.group.mode):
                behaviours = (*conduct.first, *self._own_behaviours.get(fighter.unit.kind.name, ()), *conduct.last)
            else:
                behaviours = self._behaviours.get(fighter.unit.kind.name, USUAL)
            if tag in taken:
                behaviours = (keepers[tag].behaviour,) if tag in keepers else ()
            elif fighter.group.hazards:
                behaviours = (dodge, *behaviours)
            for behaviour in behaviours:
                try:
                    has_acted = behaviour(fighter, scene)
                except Exception:
                    has_acted = False
                    scene.faults.note(name_of(behaviour))
                if acted is not None and has_acted:
                    acted[tag] = name_of(behaviour)
                if tag in taken:
                    mission = keepers[tag].mission if tag in keepers else replace(fighter.mission, tags=(tag,))
                    keepers[tag] = Keeper(behaviour, taken[tag], mission)
                    break
                if has_acted:
                    break

    def _group(
        self, scene: Scene, mission: Mission, units: list[Unit], dangerous: list[Hazard], engaged: set[Unit] | None
    ) -> Group:
        """With a fighter for each unit, or only for those that are engaged."""
        settings, group = scene.settings.micro, Group(scene.view, units, self._claims, dangerous)
        leash = settings.leash + settings.leash_per_root_supply * math.sqrt(supply(units))
        group.mode = mission.mode
        group.waypoint = self._safe_waypoint(scene.view, group, mission) if mission.mode in WARY else mission.target
        if conduct := CONDUCTS.get(mission.mode):
            mission = replace(mission, mode=conduct.seen_as)
        elif group.waypoint != mission.target:
            mission = replace(mission, target=group.waypoint)
        melee_leash = settings.melee_leash_share * leash if mission.mode == Mode.FIGHT else leash
        units = units if engaged is None else [unit for unit in units if unit in engaged]
        group.fighters = [Fighter(unit, mission, group, melee_leash if unit.kind.is_melee else leash) for unit in units]
        return group

    def _safe_waypoint(self, view: View, group: Group, mission: Mission) -> Point:
        """A retreat avoids the enemies that stand near its way just now, and the rest every one that we know of."""
        enemies = view.fresh_fighters if mission.mode == Mode.FLEE else view.enemy_army + view.enemy_defences
        if not (unseen := mission.mode in CONDUCTS) and not enemies:
            return mission.target
        units = group.units
        if mission.mode == Mode.UNLOAD and not (units := [unit for unit in units if unit.proto.passengers]):
            return mission.target
        flies = all(unit.kind.is_flying for unit in units)
        start = group.anchor if units is group.units else anchor(units)
        return self._router.waypoint(view, start, mission.target, enemies, flies=flies, unseen=unseen)


def _units_on(mission: Mission, scene: Scene, but: Container[int]) -> list[Unit]:
    """Those that are in the field, and are not in the middle of a morph or a spell."""
    own, busy_until, loop = scene.view.own, scene.busy_until, scene.view.loop
    units = [own[tag] for tag in mission.tags if tag in own and tag not in but and busy_until.get(tag, 0) <= loop]
    return [unit for unit in units if unit.kind.is_army or unit.kind.is_transport]

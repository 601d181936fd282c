"""How one unit of an attack fights: what it aims at, and when it steps back."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from ...gamedata.buffs import BUFFS
from ...layers.geometry import Point, centre, nearest, towards, within
from ...layers.reactive.scene import Scene
from ...layers.unit import Unit, gap
from .breach import Barriers
from .build import Build

TRUE_DPS = {"Baneling": 14, "Mutalisk": 8.5}
"""A baneling strikes once, and a mutalisk's shot bounces."""

TURNS = (1, 0.7 + 0.7j, 0.7 - 0.7j, 1j, -1j)
CHASE_CELLS = 8
SPELL_TARGETS = ("SiegeTankSieged", "SupplyDepot", "Pylon", "ShieldBattery")


def strength(units: Iterable[Unit]) -> float:
    """By Lanchester's square law. It is the attacks' own, so that they do not change with the bot's estimate."""
    total = 0.0
    for unit in units:
        kind = unit.kind
        dps = TRUE_DPS.get(kind.name, kind.dps)
        total += math.sqrt(dps * unit.life) * (1 + 0.06 * max(0, kind.ground_range)) * (0.7 if kind.is_worker else 1)
    return total


@dataclass
class Skirmish:
    """One group's fight at one step."""

    scene: Scene
    build: Build
    barriers: Barriers
    friends: list[Unit]
    enemies: list[Unit]
    """Those near that can be attacked, structures too."""
    goal: Point
    refuge: Point
    is_raid: bool
    is_unseen: bool
    """Whether the group is cloaked, with no detector near."""

    def __post_init__(self) -> None:
        towers = [one for one in self.enemies if one.kind.is_structure and one.kind.is_armed]
        self.fighters = [one for one in self.enemies if not one.kind.is_structure]
        self.fighters += [one for one in towers if one.is_ready or not self.is_raid or self.is_unseen]
        self.structures = [one for one in self.enemies if one.kind.is_structure]

    def fight(self, unit: Unit, is_stuck: bool) -> None:
        threats = (
            [] if self.is_unseen else [one for one in self.fighters if gap(one, unit) < one.range_against(unit) + 2]
        )
        if self._casts(unit, threats):
            return
        if not unit.kind.is_armed:
            self.scene.commands.attack(unit, centre(self.friends))
        elif unit.kind.name == "Baneling":
            self._roll(unit, is_stuck)
        elif unit.kind.ground_range < 1:
            self._strike(unit, threats, is_stuck)
        else:
            self._shoot(unit, threats)

    def withdraw(self, unit: Unit) -> None:
        """A ranged unit still fires at what follows it."""
        is_loaded = unit.kind.ground_range > 1 and unit.cooldown_loops <= 1 and not unit.kind.is_flying
        if is_loaded and unit.life_share > 0.5 and (targets := self._in_range(unit, self.fighters, 0)):
            self.scene.commands.attack(unit, self._best(targets))
        elif unit.kind.is_flying and (foes := [one for one in self.fighters if one.range_against(unit) >= 0]):
            self.scene.commands.move(unit, self._away(unit, centre(foes), 6))
        else:
            self.scene.commands.move(unit, self.refuge)

    def _strike(self, unit: Unit, threats: list[Unit], is_stuck: bool) -> None:
        commands, view = self.scene.commands, self.scene.view
        is_hurt = unit.kind.is_worker and unit.life_share <= self.build.pull_back_life and self._has_fitter(unit)
        if is_hurt and threats and (fields := view.memory.mineral_fields[view.terrain.home]):
            commands.give(unit, "HARVEST_GATHER", fields[0])  # On its way to a field a worker passes through others.
            return
        if touching := self._in_range(unit, self.fighters, 0.4):
            commands.attack(unit, self._best(touching))
            return
        beside = self._in_range(unit, self.structures, 3) if is_stuck and not unit.kind.is_worker else []
        if beside := [one for one in beside if not one.kind.is_townhall]:
            commands.attack(unit, min(beside, key=lambda one: one.life + 100 * gap(unit, one)))
            return
        near = self._in_range(unit, self.fighters, CHASE_CELLS)
        near = [one for one in near if not self.barriers.are_apart(unit.pos, one.pos)]
        if self.is_unseen:
            near = [one for one in near if one.kind.is_worker or _detects(one) or is_stuck or self._is_there(unit)]
        elif not self._is_there(unit):
            near = [one for one in near if not one.kind.is_worker or gap(unit, one) < 3]
        if near:
            prey = min(near, key=lambda one: gap(unit, one) - self.build.worker_focus * one.kind.is_worker)
            commands.attack(unit, prey if self.is_unseen else prey.pos)
        else:
            self._advance(unit)

    def _shoot(self, unit: Unit, threats: list[Unit]) -> None:
        commands, reach = self.scene.commands, unit.kind.ground_range
        targets = self._in_range(unit, self.fighters, 0.3)
        is_passing = self.is_raid and not self._is_there(unit)
        if is_passing and (self.is_unseen or not threats):
            targets = [one for one in targets if one.kind.is_worker]
        is_loaded = unit.cooldown_loops <= self.scene.view.step_loops or unit.kind.name == "Battlecruiser"
        shorter = [one for one in threats if one.range_against(unit) < reach - 0.5 and one.kind.speed]
        shorter = [one for one in shorter if not self.barriers.are_apart(unit.pos, one.pos)]
        if is_passing or len(shorter) < len(threats):
            shorter = [one for one in shorter if gap(one, unit) < one.range_against(unit) + 0.7]
        is_hurt = unit.life_share < self.build.pull_back_life and self._has_fitter(unit)
        if unit.kind.name == "Oracle" and not unit.has_buff(BUFFS["OracleWeapon"].id):
            commands.move(unit, self._round_guards(unit))
        elif is_loaded and targets:
            commands.attack(unit, self._best(targets))
        elif not is_loaded and (feared := threats if is_hurt else shorter):
            commands.move(unit, self._away(unit, centre(feared)))
        elif is_passing and not any(one.kind.is_worker for one in targets):
            commands.move(unit, self.goal if not unit.kind.is_flying else self._round_guards(unit))
        elif targets:
            target = self._best(targets)
            # Stepping up lets those behind fire too, which is what takes a ramp.
            if len(self.friends) > 5 and gap(unit, target) > reach - 2 and unit.cooldown_loops > 6 and not is_hurt:
                commands.move(unit, target.pos)
        elif near := [one for one in self._in_range(unit, self.fighters, 4) if self._is_worth_a_chase(unit, one)]:
            commands.attack(unit, nearest(near, unit.pos))
        else:
            self._advance(unit)

    def _round_guards(self, unit: Unit) -> Point:
        """The goal, or the least turn from it that keeps a flyer from fire that it need not take."""
        view, here = self.scene.view, centre(self.friends)
        guards = [one for one in within(view.fresh_fighters, here, 20) if one.range_against(unit) >= 0]
        guards = [one for one in guards if abs(one.pos - self.goal) > 8]
        if self.is_unseen or not guards:
            return self.goal
        step = towards(here, self.goal, 7) - here
        aims = [here + step * turn for turn in TURNS if view.terrain.can_fly(here + step * turn)]
        return min(aims, key=lambda aim: strength(within(guards, aim, 9)), default=self.goal)

    def _is_worth_a_chase(self, unit: Unit, enemy: Unit) -> bool:
        if self.is_raid:
            return enemy.kind.is_worker or (self._is_there(unit) and not enemy.kind.is_flying)
        if enemy.kind.speed > unit.kind.speed and gap(unit, enemy) > unit.range_against(enemy) + 1.5:
            return False
        is_scout = enemy.kind.is_worker and not self.structures
        return not is_scout and not enemy.kind.is_flying and not self.barriers.are_apart(unit.pos, enemy.pos)

    def _roll(self, unit: Unit, is_stuck: bool) -> None:
        """Into the wall if there is one, and otherwise into a crowd of light units."""
        commands = self.scene.commands
        prey = [one for one in self._in_range(unit, self.fighters, 5) if not self.barriers.are_apart(unit.pos, one.pos)]
        crowds = [one for one in prey if len(within(prey, one.pos, 2)) >= 3 or one.kind.is_structure]
        beside = self._in_range(unit, self.enemies, 1.5) if is_stuck or unit.life_share < 0.5 else []
        if wall := [one for one in self.barriers.weakest(unit.pos, self.goal) if one.is_visible]:
            commands.attack(unit, wall[0])
        elif crowds or beside:
            commands.attack(unit, nearest(crowds or beside, unit.pos))
        elif self._is_there(unit):
            self._advance(unit)
        else:
            commands.move(unit, self.goal)

    def _advance(self, unit: Unit) -> None:
        """Through the wall, to the goal, and there on to what the enemy can least spare."""
        commands = self.scene.commands
        walks = not unit.kind.is_flying and unit.kind.name != "Reaper"
        wall = self.barriers.weakest(unit.pos, self.goal) if walks else []
        if wall := [one for one in wall if one.is_visible and gap(unit, one) < 10]:
            # Workers would keep the fighters from the weakest part.
            makes_room = unit.kind.is_worker and any(friend.kind.is_army for friend in self.friends)
            commands.attack(unit, wall[min(makes_room, len(wall) - 1)])
        elif self._is_there(unit) and (structures := self._in_range(unit, self.structures, 12)):
            commands.attack(unit, min(structures, key=lambda one: _sturdiness(one) + 40 * gap(unit, one)))
        elif self.structures or self.is_raid:
            commands.move(unit, self.goal)  # An attack-move would stop at the first structure.
        else:
            commands.attack(unit, self.goal)

    def _casts(self, unit: Unit, threats: list[Unit]) -> bool:
        scene, name = self.scene, unit.kind.name
        if name in ("Marine", "Marauder") and "Stimpack" in scene.view.upgrades:
            last = scene.cast_loops.get((unit.tag, "EFFECT_STIM"), -math.inf)
            if len(threats) > 1 and unit.life_share > 0.7 and scene.view.loop > last + 240:
                scene.cast_loops[unit.tag, "EFFECT_STIM"] = scene.view.loop
                scene.commands.give(unit, "EFFECT_STIM")
        elif name == "Ravager":
            fixed = [one for one in within(self.enemies, unit.pos, 9) if one.kind.name in SPELL_TARGETS]
            towers = [one for one in within(self.fighters, unit.pos, 9) if not one.kind.speed]
            aims = towers or fixed or [one for one in within(self.fighters, unit.pos, 9) if gap(unit, one) > 3]
            return bool(aims) and self._cast(unit, "EFFECT_CORROSIVEBILE", min(aims, key=lambda one: one.life).pos)
        elif name == "Reaper" and (aims := [one for one in within(threats, unit.pos, 5) if gap(unit, one) > 2.5]):
            return self._cast(unit, "KD8CHARGE_KD8CHARGE", towards(aims[0].pos, unit.pos, 0.5))
        elif name == "VoidRay" and self._in_range(unit, self.fighters + self.structures * self._is_there(unit), 0):
            scene.cast(unit, "EFFECT_VOIDRAYPRISMATICALIGNMENT")
        elif name == "Stalker" and threats and unit.proto.shield < 10:
            return self._cast(unit, "EFFECT_BLINK_STALKER", self._away(unit, centre(threats), 6))
        elif name == "Battlecruiser" and (aims := [one for one in threats if one.life >= 150]):
            return self._cast(unit, "YAMATO_YAMATOGUN", aims[0], 60)
        return False

    def _cast(self, unit: Unit, ability: str, target: Unit | Point, busy_loops: int = 8) -> bool:
        if has_cast := self.scene.cast(unit, ability, target):
            self.scene.busy_until[unit.tag] = self.scene.view.loop + busy_loops
        return has_cast

    def _in_range(self, unit: Unit, enemies: list[Unit], slack: float) -> list[Unit]:
        return [one for one in enemies if gap(unit, one) <= unit.range_against(one) + slack]

    def _best(self, targets: list[Unit]) -> Unit:
        """The most harm removed for each shot."""
        focus = self.build.worker_focus * (4 if self.is_raid else 1)
        return max(
            targets, key=lambda one: (min(one.kind.dps, 30) + 1) * (focus if one.kind.is_worker else 1) / one.life
        )

    def _is_there(self, unit: Unit) -> bool:
        return abs(unit.pos - self.goal) < 9

    def _has_fitter(self, unit: Unit) -> bool:
        return any(friend.life > unit.life + 10 for friend in self.friends)

    def _away(self, unit: Unit, danger: Point, cells: float = 3) -> Point:
        terrain, step = self.scene.view.terrain, towards(unit.pos, danger, -cells) - unit.pos
        is_open = terrain.can_fly if unit.kind.is_flying else terrain.can_walk
        return next((unit.pos + step * turn for turn in TURNS if is_open(unit.pos + step * turn)), self.refuge)


def _detects(unit: Unit) -> bool:
    return unit.kind.name in ("MissileTurret", "PhotonCannon", "SporeCrawler")


def _sturdiness(structure: Unit) -> float:
    """Less for what hurts most to lose."""
    return structure.life * (0.3 if structure.kind.name == "Pylon" or structure.kind.is_townhall else 1)

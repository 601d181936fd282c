"""Zerg units."""

import numpy as np

from ....gamedata.weapons import WEAPONS
from ...geometry import nearest, towards, within
from ...goals import Mode
from ...matchups import RADIUS, VALUE, VOLLEY
from ..contact import Fighter
from ..kiting import escape
from ..micro import is_too_early, keep_back
from ..scene import Scene

BLAST_RADIUS = WEAPONS["Baneling"][0].splash_radii[0]

BILE = "EFFECT_CORROSIVEBILE"
CONSUME = "VIPERCONSUMESTRUCTURE_VIPERCONSUME"
SPRAY = "CAUSTICSPRAY_CAUSTICSPRAY"


def roll(fighter: Fighter, scene: Scene) -> bool:
    """A baneling passes by what it would waste itself on, rolls to the best clump of enemies, and bursts in it."""
    unit, battle, settings = fighter.unit, fighter.battle, scene.settings.abilities
    is_fighting = fighter.mission.mode in (Mode.FIGHT, Mode.HOLD)
    if battle is None or not is_fighting or fighter.closest_gap > settings.baneling_radius:
        return False
    if is_too_early(fighter) or (unit.tag in fighter.group.posts and fighter.mission.mode == Mode.FIGHT):
        return False
    kinds, distances = battle.their_kinds, battle.distances[fighter.row]
    worths = VALUE[kinds] * np.minimum(1, VOLLEY[unit.kind.index, kinds] / battle.their_life)
    here = worths @ (distances - RADIUS[kinds] < BLAST_RADIUS)
    blasts = (battle.their_spacing < BLAST_RADIUS - 0.7) @ worths * (worths > 0)
    best = int((blasts / (distances + 3)).argmax())
    if here >= max(settings.good_blast_value, 0.8 * blasts[best]):
        scene.commands.give(unit, "EXPLODE_EXPLODE")
    elif blasts[best] >= settings.good_blast_value and distances[best] > 1.5:
        scene.commands.move(unit, battle.theirs[best].pos)
    else:
        return False
    return True


def surround(fighter: Fighter, scene: Scene) -> bool:
    """Zerglings run past the edge of a group that shoots, so that those behind them can reach it too."""
    unit, closest = fighter.unit, fighter.closest
    if closest is None or fighter.mission.mode != Mode.FIGHT or closest.kind.is_melee or not closest.kind.speed:
        return False
    if 1 < fighter.closest_gap < 3.5 and any(other.target is closest for other in fighter.group.engaged):
        side = 1j if unit.tag % 2 else -1j
        scene.commands.move(unit, closest.pos + (towards(closest.pos, unit.pos, 2) - closest.pos) * (side - 0.5))
        return True
    return False


def shell_towers(fighter: Fighter, scene: Scene) -> bool:
    """A ravager outranges a tower if it aims at the near edge. It does so while no army is there to stop it."""
    unit, view = fighter.unit, scene.view
    if not view.enemy_defences or fighter.mission.mode not in (Mode.FIGHT, Mode.HOLD):
        return False
    near = within(view.enemy_defences, unit.pos, scene.settings.abilities.shelling_radius)
    if not (towers := [tower for tower in near if tower.kind.ground_range >= 0]):
        return False
    is_alone = not any(foe.kind.is_army for foe in within(view.fresh_fighters, unit.pos, 12))
    if not is_alone or (
        fighter.mission.mode == Mode.FIGHT and fighter.group.odds > scene.settings.abilities.assault_odds
    ):
        return False
    tower = nearest(towers, unit.pos)
    if fighter.exposure > -0.3:
        scene.commands.move(unit, escape(fighter, scene))
    elif not unit.is_doing(BILE):
        aim = towards(tower.pos, unit.pos, tower.kind.type.radius)
        if not scene.cast(unit, BILE, aim) and unit.orders:
            scene.commands.give(unit, "STOP")
    return True


def burrow_to_heal(fighter: Fighter, scene: Scene) -> bool:
    """A roach heals fast underground, where only a detector can follow."""
    unit, battle = fighter.unit, fighter.battle
    if battle is None or "Burrow" not in scene.view.upgrades or unit.life_share > scene.settings.abilities.burrow_below:
        return False
    if any(foe.kind.type.detection for foe in battle.theirs):
        return False
    scene.cast(unit, "BURROWDOWN_ROACH")
    return True


def unburrow_when_fit(fighter: Fighter, scene: Scene) -> bool:
    is_fit = fighter.unit.life_share > scene.settings.abilities.unburrow_above
    if is_fit and not (fighter.mission.mode == Mode.FLEE and fighter.threat):
        scene.cast(fighter.unit, "BURROWUP_ROACH")
    return True


def consume(fighter: Fighter, scene: Scene) -> bool:
    """Between fights a viper draws energy from a sturdy structure near it."""
    unit = fighter.unit
    if fighter.battle or fighter.mission.mode == Mode.FIGHT or unit.energy > 190:
        return False
    if unit.is_doing(CONSUME):
        return True
    sturdy = [one for one in within(scene.view.structures, unit.pos, 25) if one.is_ready and one.life > 600]
    return unit.energy < 150 and bool(sturdy) and scene.cast(unit, CONSUME, nearest(sturdy, unit.pos))


def caustic_spray(fighter: Fighter, scene: Scene) -> bool:
    """With nothing to fear and nothing flying to shoot, a corruptor melts a structure."""
    unit = fighter.unit
    if fighter.closest or fighter.exposure > -3 or fighter.mission.mode not in (Mode.FIGHT, Mode.SEARCH):
        return False
    if unit.is_doing(SPRAY):
        return True
    structures = [one for one in within(scene.view.enemy_structures, unit.pos, 9) if one.is_visible]
    return bool(structures) and scene.cast(unit, SPRAY, max(structures, key=lambda one: one.kind.value))


def spawn_locusts(fighter: Fighter, scene: Scene) -> bool:
    unit, view = fighter.unit, scene.view
    near = within(view.fresh_fighters + view.enemy_structures, unit.pos, scene.settings.abilities.locust_range)
    walkers = [foe for foe in near if not foe.kind.is_flying]
    if walkers and scene.cast(unit, "EFFECT_SPAWNLOCUSTS", nearest(walkers, unit.pos).pos):
        scene.busy_until[unit.tag] = view.loop + 12
        return True
    return bool(walkers) and keep_back(fighter, scene)

"""Protoss units."""

import numpy as np

from ....gamedata.buffs import BUFFS
from ....gamedata.units import Attribute
from ...geometry import nearest, towards, within
from ...goals import Mode
from ...matchups import RADIUS
from ...unit import value
from ..contact import Fighter
from ..kiting import escape
from ..micro import keep_back
from ..scene import Scene
from . import spells

BLINK = "EFFECT_BLINK_STALKER"
BLINK_RANGE = 8
SHIELD = "GUARDIANSHIELD_GUARDIANSHIELD"
FIELD = "FORCEFIELD_FORCEFIELD"
FIELD_RADIUS = 1.5
RECHARGE_RADIUS = 6


def blink(fighter: Fighter, scene: Scene) -> bool:
    """Out of the fight when the shields are gone, and into it against a tank, which cannot fire at its own feet."""
    unit, threat, mode = fighter.unit, fighter.threat, fighter.mission.mode
    if threat is None or not fighter.is_under_fire or not scene.can_cast(unit, BLINK):
        return False
    if mode == Mode.FLEE:
        landing = towards(unit.pos, fighter.mission.target, BLINK_RANGE)
    elif unit.proto.shield <= scene.settings.abilities.blink_shields:
        landing = towards(unit.pos, escape(fighter, scene), scene.settings.abilities.blink_back_cells)
    elif mode == Mode.FIGHT and _is_worth_blinking_in(fighter, scene):
        landing = towards(unit.pos, threat.pos, BLINK_RANGE)
    else:
        return False
    # Over a cliff it would be cut off from the others.
    terrain = scene.view.terrain
    is_across = abs(terrain.to_home.length(landing) - terrain.to_home.length(unit.pos)) > 1.5 * BLINK_RANGE
    return terrain.can_walk(landing) and not is_across and scene.cast(unit, BLINK, landing)


def _is_worth_blinking_in(fighter: Fighter, scene: Scene) -> bool:
    is_outranged = fighter.exposure > 2 and fighter.closest_gap > 7.5
    return is_outranged and fighter.closest is not None and fighter.group.odds > scene.settings.abilities.blink_in_odds


def guardian_shield(fighter: Fighter, scene: Scene) -> bool:
    """Against enemies that shoot, unless another sentry's covers this one. It interrupts no order."""
    unit, battle, loop = fighter.unit, fighter.battle, scene.view.loop
    if battle is None or fighter.exposure < -3 or not scene.can_cast(unit, SHIELD):
        return False
    shooters = [foe for foe in within(battle.theirs, unit.pos, 12) if foe.kind.ground_range > 2]
    is_covered = unit.has_buff(BUFFS["GuardianShield"].id) or fighter.group.claims.tags(SHIELD, loop)
    if value(shooters) >= scene.settings.abilities.guardian_shield_value and not is_covered:
        scene.cast(unit, SHIELD)
        fighter.group.claims.add(SHIELD, loop + 16, tag=unit.tag)
    return False


def force_field(fighter: Fighter, scene: Scene) -> bool:
    """In front of the thickest clump of short-ranged walkers that has yet to reach us."""
    unit, battle, loop = fighter.unit, fighter.battle, scene.view.loop
    if (
        battle is None
        or not scene.can_cast(unit, FIELD)
        or battle.odds > scene.settings.abilities.force_field_below_odds
    ):
        return unit.is_doing(FIELD)
    worths = np.array(
        [
            foe.kind.value * (0 <= foe.kind.ground_range <= 4 and foe.kind.speed > 0 and not foe.kind.is_flying)
            for foe in battle.theirs
        ]
    )
    worths[[Attribute.MASSIVE in foe.kind.type.attributes for foe in battle.theirs]] = 0
    nearest_gaps = battle.gaps.min(axis=0)
    totals = ((battle.their_spacing < 2.5) @ worths) * (worths > 0) * (battle.distances[fighter.row] < 9)
    totals *= (nearest_gaps > 2) & (nearest_gaps < 6)
    for place in fighter.group.claims.places(FIELD, loop):
        totals[np.abs(battle.their_places - place) < 2.2 * FIELD_RADIUS] = 0
    if totals.max() < scene.settings.abilities.force_field_value:
        return unit.is_doing(FIELD)
    place = towards(battle.theirs[int(totals.argmax())].pos, fighter.group.anchor, 1)
    fighter.group.claims.add(FIELD, loop + 220, place=place)
    scene.busy_until[unit.tag] = loop + 8
    return scene.cast(unit, FIELD, place)


def merge(fighter: Fighter, scene: Scene) -> bool:
    """Two templar become an archon when they have no storm to give: it is not being researched, or they are spent."""
    unit, view = fighter.unit, scene.view
    if unit.is_doing("ARCHON_WARP_TARGET") or unit.is_doing("MORPH_ARCHON"):
        return True
    claims, has_storm = fighter.group.claims, view.counts["PsiStormTech"] > 0
    taken = claims.tags("MORPH_ARCHON", view.loop)
    if unit.tag in taken:
        return True
    least_energy = scene.settings.abilities.spent_templar_energy
    spent = [
        one
        for one in within(scene.named("HighTemplar"), unit.pos, 12)
        if (one.energy < least_energy or not has_storm) and one.is_ready and one.tag not in taken
    ]
    if unit not in spent or len(spent) < 2 or claims.tags("pair", view.loop):
        return False
    # The game takes the two in one action, and commands of one step that are alike share an action.
    claims.add("pair", view.loop + 1, tag=unit.tag)
    for one in unit, nearest([one for one in spent if one is not unit], unit.pos):
        scene.commands.give(one, "MORPH_ARCHON")
        claims.add("MORPH_ARCHON", view.loop + 48, tag=one.tag)
    return True


def steer_nova(fighter: Fighter, scene: Scene) -> bool:
    """A disruptor stands still while its nova rolls to the most valuable clump of enemies that it can still reach."""
    unit, battle, view = fighter.unit, fighter.battle, scene.view
    loops_left = scene.cast_loops.get((unit.tag, spells.nova.ability), -100) + 48 - view.loop
    if loops_left < 0:
        return False
    # Each disruptor steers one nova, the oldest first.
    claims = fighter.group.claims
    novas = [one for one in scene.named("DisruptorPhased") if one.tag not in claims.tags("nova", view.loop)]
    if battle and novas:
        nova = nearest(novas, unit.pos)
        claims.add("nova", view.loop + 1, tag=nova.tag)
        totals = (battle.their_spacing < 1.5) @ np.array([spells.nova.worth(foe) for foe in battle.theirs])
        is_under = battle.distances - RADIUS[battle.our_kinds, None] < 2
        totals -= np.array([spells.nova.worth(friend) for friend in battle.ours]) @ is_under
        totals /= 1 + np.maximum(0, np.abs(battle.their_places - nova.pos) - loops_left * nova.kind.speed) ** 2
        scene.commands.move(nova, battle.theirs[int(totals.argmax())].pos)
    return True


def bring_spell(fighter: Fighter, scene: Scene) -> bool:
    """A caster with a spell to give walks with the group, and one without stays behind it."""
    unit = fighter.unit
    ability = spells.nova.ability if unit.kind.name == "Disruptor" else spells.storm.ability
    if scene.can_cast(unit, ability) and fighter.mission.mode == Mode.FIGHT and fighter.closest_gap > 9:
        return False
    return fighter.battle is not None and keep_back(fighter, scene)


def prismatic_alignment(fighter: Fighter, scene: Scene) -> bool:
    target = fighter.target
    if target and Attribute.ARMORED in target.kind.type.attributes and fighter.mission.mode != Mode.FLEE:
        scene.cast(fighter.unit, "EFFECT_VOIDRAYPRISMATICALIGNMENT")
    return False


def pulsar_beam(fighter: Fighter, scene: Scene) -> bool:
    """An oracle can attack only with its beam on, which drains its energy."""
    unit = fighter.unit
    is_on, has_work = unit.has_buff(BUFFS["OracleWeapon"].id), fighter.closest_gap < 6
    if not is_on and has_work and unit.energy >= 40 and fighter.mission.mode != Mode.FLEE:
        scene.cast(unit, "BEHAVIOR_PULSARBEAMON")
    elif is_on and fighter.closest is None:
        scene.cast(unit, "BEHAVIOR_PULSARBEAMOFF")
    if not is_on:
        fighter.target = fighter.closest = None
    return not is_on and fighter.battle is not None and keep_back(fighter, scene)


def lift(fighter: Fighter, scene: Scene) -> bool:
    """A phoenix lifts a walker when there is no flyer to shoot, and others are there to shoot what it lifts."""
    unit = fighter.unit
    if unit.is_doing(spells.graviton_beam.ability):
        return True
    lifting = len(fighter.group.claims.tags(spells.graviton_beam.ability, scene.view.loop))
    gunners = sum(other.unit.kind.air_range > 0 for other in fighter.group.engaged)
    is_free = fighter.closest is None and fighter.mission.mode != Mode.FLEE and gunners >= 3 * (lifting + 1)
    return is_free and spells.graviton_beam(fighter, scene)


def recharge(fighter: Fighter, scene: Scene) -> bool:
    """A unit without shields steps into the reach of a battery close by, which then restores them by itself."""
    unit = fighter.unit
    if "ShieldBattery" not in scene.view.own_by_name:
        return False
    has_shields = unit.proto.shield > scene.settings.abilities.recharge_below * unit.proto.shield_max
    if has_shields or fighter.mission.mode not in (Mode.HOLD, Mode.FIGHT):
        return False
    batteries = [one for one in within(scene.view.named("ShieldBattery"), unit.pos, 13) if one.energy > 15]
    batteries = [battery for battery in batteries if battery.is_working]
    if not batteries or within(batteries, unit.pos, RECHARGE_RADIUS) or (fighter.target and not unit.cooldown_loops):
        return False
    scene.commands.move(unit, towards(nearest(batteries, unit.pos).pos, unit.pos, RECHARGE_RADIUS - 2))
    return True

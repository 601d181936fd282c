"""Terran units."""

from ....gamedata.buffs import BUFFS
from ....gamedata.units import Attribute
from ...geometry import cell, nearest, towards, within
from ...goals import Mode
from ...unit import value
from ..contact import Fighter
from ..kiting import escape
from ..scene import Scene

STIMS = {"Marine": "EFFECT_STIM_MARINE", "Marauder": "EFFECT_STIM_MARAUDER"}
STIMMED = (BUFFS["Stimpack"].id, BUFFS["StimpackMarauder"].id)

BOOST = "EFFECT_MEDIVACIGNITEAFTERBURNERS"
CLOAKED = (BUFFS["GhostCloak"].id, BUFFS["BansheeCloak"].id)
LOCK_ON_GAP = 11


def stim(fighter: Fighter, scene: Scene) -> bool:
    """To fight, to cross a tank's range, and to get away. It interrupts no order, so other behaviours follow."""
    unit, closest, settings = fighter.unit, fighter.closest, scene.settings.abilities
    if fighter.battle is None or "Stimpack" not in scene.view.upgrades:
        return False
    is_in_a_fight = closest is not None and fighter.closest_gap < settings.stim_gap and closest.kind.is_armed
    if fighter.mission.mode == Mode.FLEE:
        is_in_a_fight = fighter.exposure > -1.5
    elif fighter.mission.mode == Mode.FIGHT:
        is_in_a_fight = (is_in_a_fight or fighter.exposure > 0) and unit.tag not in fighter.group.posts
    is_fit = is_in_a_fight and not unit.has_buff(*STIMMED) and unit.life_share > settings.fit_to_stim
    if is_fit and fighter.group.odds < settings.rout_odds:
        scene.cast(unit, STIMS[unit.kind.name])
    return False


def heal(fighter: Fighter, scene: Scene) -> bool:
    """A medivac heals by itself on an attack-move, and not on a plain move. Hurt, it boosts out of range."""
    unit = fighter.unit
    is_fleeing = fighter.mission.mode == Mode.FLEE
    if fighter.exposure > -1 and (is_fleeing or unit.life_share < scene.settings.abilities.boost_below):
        scene.cast(unit, BOOST)
        if not is_fleeing:
            scene.commands.move(unit, escape(fighter, scene))
            return True
    if fighter.mission.mode not in (Mode.FIGHT, Mode.HOLD) or unit.energy < 5:
        return False
    if unit.is_doing("MEDIVACHEAL_HEAL"):
        return True
    patients = within(fighter.group.wounded_infantry, unit.pos, 10)
    if patients:
        scene.commands.attack(unit, nearest(patients, unit.pos).pos)
    return bool(patients)


def evacuate(fighter: Fighter, scene: Scene) -> bool:
    """In a retreat a medivac picks up those that are being caught, and puts them down where it is safe."""
    unit, proto, view = fighter.unit, fighter.unit.proto, scene.view
    is_fleeing = fighter.mission.mode == Mode.FLEE
    if proto.passengers and (not is_fleeing or fighter.battle is None or unit.life_share < 0.35):
        if not view.terrain.can_walk(unit.pos):
            scene.commands.move(unit, view.terrain.to_home.ahead(unit.pos, 2))
            return True
        scene.cast(unit, "UNLOADALLAT_MEDIVAC", unit)
    elif is_fleeing and fighter.battle and unit.life_share > 0.6:
        room, taken = proto.cargo_space_max - proto.cargo_space_taken, fighter.group.claims.tags("LOAD", view.loop)
        caught = [
            other.unit
            for other in fighter.group.engaged
            if other.exposure > -2
            and 0 < other.unit.kind.type.cargo_size <= room
            and other.unit.kind.speed
            and other.unit.is_doing("MOVE")
            and abs(other.unit.pos - unit.pos) < scene.settings.abilities.pick_up_radius
            and other.unit.tag not in taken
        ]
        if unit.is_doing("LOAD_MEDIVAC"):
            return True
        if caught:
            passenger = nearest(caught, unit.pos)
            scene.commands.give(unit, "LOAD_MEDIVAC", passenger)
            fighter.group.claims.add("LOAD", view.loop + 12, tag=passenger.tag)
            return True
    return False


def cloak(fighter: Fighter, scene: Scene) -> bool:
    """While an enemy could shoot it. Among the enemy's structures it stays cloaked, since each cloaking costs."""
    unit, name = fighter.unit, fighter.unit.kind.name.upper()
    is_cloaked = unit.has_buff(*CLOAKED)
    if not is_cloaked and fighter.exposure > -2 and unit.energy >= scene.settings.abilities.cloak_energy:
        scene.cast(unit, f"BEHAVIOR_CLOAKON_{name}")
    elif is_cloaked and fighter.threat is None and not within(scene.view.enemy_structures, unit.pos, 18):
        scene.cast(unit, f"BEHAVIOR_CLOAKOFF_{name}")
    return False


def hold_lock(fighter: Fighter, scene: Scene) -> bool:
    """A cyclone locks on by itself, and then fires from beyond the enemy's range."""
    unit, battle = fighter.unit, fighter.battle
    if battle is None or fighter.exposure < -2 or unit.is_doing("LOCKON_LOCKON"):
        return False
    locked = [foe for foe in within(battle.theirs, unit.pos, LOCK_ON_GAP - 2) if foe.has_buff(BUFFS["LockOn"].id)]
    if len(locked) < len(within(scene.view.named("Cyclone"), unit.pos, 6)):
        return False
    scene.commands.move(unit, escape(fighter, scene))
    return True


def land(fighter: Fighter, scene: Scene) -> bool:
    """With nothing left in the air, a viking joins the fight on the ground, from behind the line."""
    unit, view = fighter.unit, scene.view
    if _has_island_work(fighter, scene):
        ground = view.terrain.ground
        shore = complex(ground.points[ground.node(towards(fighter.mission.target, unit.pos, 4.5))])
        if abs(unit.pos - shore) < 1.5 or unit.is_doing("MORPH_VIKINGASSAULTMODE"):
            scene.cast(unit, "MORPH_VIKINGASSAULTMODE")
        else:
            scene.commands.move(unit, shore)
        return True
    if fighter.battle is None or fighter.mission.mode == Mode.FLEE or _has_air_work(fighter, scene):
        return unit.is_doing("MORPH_VIKINGASSAULTMODE")
    is_needed = fighter.group.odds < scene.settings.abilities.rout_odds
    is_needed = is_needed and any(other.target for other in fighter.group.engaged)
    if is_needed and not fighter.is_under_fire and view.terrain.can_walk(unit.pos):
        scene.cast(unit, "MORPH_VIKINGASSAULTMODE")
        return True
    return unit.is_doing("MORPH_VIKINGASSAULTMODE")


def take_off(fighter: Fighter, scene: Scene) -> bool:
    if _has_island_work(fighter, scene):
        return False
    if fighter.battle is None or fighter.mission.mode == Mode.FLEE or _has_air_work(fighter, scene):
        scene.cast(fighter.unit, "MORPH_VIKINGFIGHTERMODE")
        return True
    return False


def _has_island_work(fighter: Fighter, scene: Scene) -> bool:
    goal = fighter.mission.target
    if abs(fighter.unit.pos - goal) > 12 or scene.view.terrain.can_reach(goal):
        return False
    return any(not structure.kind.is_flying for structure in within(scene.view.enemy_structures, goal, 1))


def _has_air_work(fighter: Fighter, scene: Scene) -> bool:
    near = within(scene.view.fresh_fighters, fighter.unit.pos, 30)
    return any((foe.kind.is_flying or "tall" in foe.kind.type.traits) and not foe.is_hidden for foe in near)


def choose_payload(fighter: Fighter, scene: Scene) -> bool:
    """Between fights, a thor takes the missiles that suit the enemy's flyers: splash only for light ones."""
    unit = fighter.unit
    if fighter.battle is None and (flyers := [foe for foe in scene.view.enemy_army if foe.kind.is_flying]):
        is_light = 2 * value(foe for foe in flyers if Attribute.LIGHT in foe.kind.type.attributes) > value(flyers)
        if is_light != (unit.kind.name == "Thor"):
            scene.cast(unit, "MORPH_THOREXPLOSIVEMODE" if is_light else "MORPH_THORHIGHIMPACTMODE")
            return True
    return False


def drop_turret(fighter: Fighter, scene: Scene) -> bool:
    """With energy that a raven's other spells have found no use for."""
    unit, battle = fighter.unit, fighter.battle
    if battle is None or fighter.mission.mode == Mode.FLEE or fighter.group.odds > scene.settings.abilities.rout_odds:
        return False
    foe = nearest(battle.theirs, unit.pos)
    site = towards(unit.pos, foe.pos, 2)
    site = complex(round(site.real), round(site.imag))
    is_clear = scene.view.terrain.buildable[cell(site)] and not within(battle.ours + battle.theirs, site, 2.2)
    if abs(foe.pos - site) < 7 and is_clear and scene.cast(unit, "BUILDAUTOTURRET_AUTOTURRET", site):
        scene.busy_until[unit.tag] = scene.view.loop + 12
        return True
    return False


def jump_home(fighter: Fighter, scene: Scene) -> bool:
    unit = fighter.unit
    is_doomed = unit.life_share < scene.settings.abilities.jump_below and fighter.exposure > 0
    if is_doomed and scene.cast(unit, "EFFECT_TACTICALJUMP", scene.view.terrain.home.pos):
        scene.busy_until[unit.tag] = scene.view.loop + 40
        return True
    return False

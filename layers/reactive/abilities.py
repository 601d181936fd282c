"""What particular units do besides moving and shooting."""

from gamedata.buffs import BUFFS
from gamedata.units import Attribute
from layers.geometry import nearest, towards, within
from layers.goals import Mode
from layers.kinds import KINDS
from layers.reactive.contact import Fighter
from layers.reactive.micro import Behaviour
from layers.reactive.scene import Scene

STIMS = {"Marine": "EFFECT_STIM_MARINE", "Marauder": "EFFECT_STIM_MARAUDER"}
STIMMED = (BUFFS["Stimpack"].id, BUFFS["StimpackMarauder"].id)
DIG_IN = {
    "SiegeTank": ("SIEGEMODE_SIEGEMODE", "SiegeTankSieged"),
    "LurkerMP": ("BURROWDOWN_LURKER", "LurkerMPBurrowed"),
}
PACK_UP = {"SiegeTankSieged": "UNSIEGE_UNSIEGE", "LurkerMPBurrowed": "BURROWUP_LURKER"}
SIEGE_MEMORY_LOOPS = 70
BILE_RANGE = 9


def stim(fighter: Fighter, scene: Scene) -> bool:
    """Stim does not interrupt an order, so the unit goes on to its other behaviours."""
    unit, prey = fighter.unit, fighter.prey
    is_in_a_fight = prey is not None and fighter.prey_gap < 6.5 and prey.kind.is_armed and not prey.kind.is_worker
    if is_in_a_fight and "Stimpack" in scene.view.upgrades and unit.life_share > 0.6 and not unit.has_buff(*STIMMED):
        scene.cast(unit, STIMS[unit.kind.name])
    return False


def siege(fighter: Fighter, scene: Scene) -> bool:
    """Dig in when a walker comes within the dug-in form's range, and on reaching a place that is to be held."""
    unit, mission, prey = fighter.unit, fighter.mission, fighter.prey
    ability, form = DIG_IN[unit.kind.name]
    weapon = KINDS[form].weapons[0]
    is_too_close = fighter.prey_gap < 1.5 * weapon.minimum_range > 0
    has_work = prey is not None and fighter.prey_gap < weapon.range - 1
    is_at_post = mission.mode == Mode.HOLD and abs(unit.pos - mission.target) < 0.6 * fighter.leash + 1
    if not is_too_close and (is_at_post or (has_work and mission.mode in (Mode.FIGHT, Mode.HOLD))):
        scene.cast(unit, ability)
        return True
    return unit.is_doing(ability)


def unsiege(fighter: Fighter, scene: Scene) -> bool:
    unit, mission, view = fighter.unit, fighter.mission, scene.view
    if fighter.target or (mission.mode == Mode.HOLD and abs(unit.pos - mission.target) < fighter.leash + 3):
        return True
    near = within(view.enemy_army, unit.pos, unit.kind.ground_range + 2.5)
    if all(enemy.kind.is_flying or view.loop - enemy.seen_loop > SIEGE_MEMORY_LOOPS for enemy in near):
        scene.cast(unit, PACK_UP[unit.kind.name])
    return True


def heal(fighter: Fighter, scene: Scene) -> bool:
    """A medivac heals by itself on an attack-move, and not on a plain move."""
    unit = fighter.unit
    if fighter.mission.mode not in (Mode.FIGHT, Mode.HOLD) or unit.energy < 5:
        return False
    if unit.is_doing("MEDIVACHEAL_HEAL"):
        return True
    patients = [one for one in within(scene.view.named(*STIMS), unit.pos, 10) if one.life_share < 1]
    if patients:
        scene.commands.attack(unit, nearest(patients, unit.pos).pos)
    return bool(patients)


def blink(fighter: Fighter, scene: Scene) -> bool:
    """Out of the fight when the shields are gone."""
    unit, threat = fighter.unit, fighter.threat
    if threat is None or unit.proto.shield > 10 or fighter.threat_gap > threat.range_against(unit) + 0.5:
        return False
    landing = towards(unit.pos, threat.pos, -6)
    return scene.view.terrain.can_walk(landing) and scene.cast(unit, "EFFECT_BLINK_STALKER", landing)


def corrosive_bile(fighter: Fighter, scene: Scene) -> bool:
    """At the slowest enemy in range, since bile takes over a second to land."""
    unit = fighter.unit
    if (
        not fighter.is_near_enemy
        or fighter.mission.mode == Mode.FLEE
        or not scene.can_cast(unit, "EFFECT_CORROSIVEBILE")
    ):
        return unit.is_doing("EFFECT_CORROSIVEBILE")
    targets = [
        foe for foe in within(scene.view.dangers, unit.pos, BILE_RANGE) if not within(scene.view.army, foe.pos, 2)
    ]
    if not targets:
        return False
    return scene.cast(unit, "EFFECT_CORROSIVEBILE", min(targets, key=lambda foe: (foe.kind.speed, -foe.kind.value)).pos)


def prismatic_alignment(fighter: Fighter, scene: Scene) -> bool:
    if fighter.target and Attribute.ARMORED in fighter.target.kind.type.attributes:
        scene.cast(fighter.unit, "EFFECT_VOIDRAYPRISMATICALIGNMENT")
    return False


BEHAVIOURS: dict[str, tuple[Behaviour, ...]] = {
    "Marine": (stim,),
    "Marauder": (stim,),
    **dict.fromkeys(DIG_IN, (siege,)),
    **dict.fromkeys(PACK_UP, (unsiege,)),
    "Medivac": (heal,),
    "Stalker": (blink,),
    "VoidRay": (prismatic_alignment,),
    "Ravager": (corrosive_bile,),
}

"""Units that dig in to fight: tanks, lurkers, mines and liberators."""

from dataclasses import dataclass

from ...geometry import centre, towards, within
from ...goals import Mode
from ...kinds import KINDS
from ...unit import Unit, value
from ..contact import Fighter
from ..scene import Scene


@dataclass(frozen=True)
class SiegeForm:
    form: str
    dig_in: str
    pack_up: str
    lead: float
    """It digs in when a moving enemy is this far beyond the form's range."""


SIEGE_FORMS = {
    "SiegeTank": SiegeForm("SiegeTankSieged", "SIEGEMODE_SIEGEMODE", "UNSIEGE_UNSIEGE", 0.5),
    "LurkerMP": SiegeForm("LurkerMPBurrowed", "BURROWDOWN_LURKER", "BURROWUP_LURKER", -2),
    "WidowMine": SiegeForm("WidowMineBurrowed", "BURROWDOWN_WIDOWMINE", "BURROWUP_WIDOWMINE", 1.5),
    "Liberator": SiegeForm("LiberatorAG", "MORPH_LIBERATORAGMODE", "MORPH_LIBERATORAAMODE", -0.5),
}
DUG_IN = {siege_form.form: siege_form for siege_form in SIEGE_FORMS.values()}


ZONE_RANGE = 5


def dig_in(fighter: Fighter, scene: Scene) -> bool:
    """When enemies worth it come within the form's range, and on reaching a place that is to be held."""
    unit, mission, view = fighter.unit, fighter.mission, scene.view
    siege_form = SIEGE_FORMS[unit.kind.name]
    if unit.is_doing(siege_form.dig_in):
        return True
    if not _may_dig_in(fighter) or (unit.kind.is_flying and fighter.target):
        return False
    work = _work(fighter, scene, siege_form)
    post = fighter.group.posts.get(unit.tag)
    is_there = abs(unit.pos - post) < 2.5 if post else abs(unit.pos - mission.target) < 0.6 * fighter.leash + 1
    is_too_close = fighter.closest_gap < 1.5 * KINDS[siege_form.form].weapons[0].minimum_range > 0
    if is_too_close or not (work or (mission.mode == Mode.HOLD and is_there)):
        return False
    zone = None
    if unit.kind.is_flying:
        ahead = centre(work) if work else view.to_enemy.ahead(unit.pos, 6)
        zone = towards(unit.pos, ahead, ZONE_RANGE)
    if scene.cast(unit, siege_form.dig_in, zone):
        _wait(fighter, scene, times=2)
    return True


def _may_dig_in(fighter: Fighter) -> bool:
    """Also on a retreat, if towers are all that it would run from."""
    battle, mode = fighter.battle, fighter.mission.mode
    if mode == Mode.FLEE and battle and fighter.unit.kind.counts_as[-1] == "SiegeTank":
        return all(foe.kind.is_structure or foe.kind.is_worker for foe in battle.theirs) and fighter.exposure < 0
    return mode in (Mode.FIGHT, Mode.HOLD)


def _work(fighter: Fighter, scene: Scene, siege_form: SiegeForm) -> list[Unit]:
    """The enemies that it would dig in for. A tank shells structures too, from where nothing can be hiding."""
    unit, form, view = fighter.unit, KINDS[siege_form.form], scene.view
    reach = form.ground_range + view.range_bonuses.get(form.name, 0) + unit.kind.type.radius
    settings = scene.settings.abilities
    foes = [
        foe
        for foe in within(view.fresh_fighters + view.worker_mob, unit.pos, reach + 4)
        if (form.air_range > 0 or not foe.kind.is_flying)
        and (not foe.kind.is_structure or unit.kind.name in ("SiegeTank", "LurkerMP"))
        and view.loop - foe.seen_loop < settings.dug_in_patience_loops
    ]
    gaps = [abs(foe.pos - unit.pos) - foe.kind.type.radius - reach for foe in foes]
    is_due = any(gap < (siege_form.lead if foe.kind.speed else -0.5) for foe, gap in zip(foes, gaps, strict=True))
    if is_due and (value(foes) >= settings.worth_sieging_value or unit.kind.name != "SiegeTank"):
        return foes
    # A lurker has no other way to harm a base.
    if unit.kind.name == "LurkerMP":
        return [foe for foe in within(view.enemies, unit.pos, reach - 1) if foe.is_visible and _is_walker(foe)]
    return []


def _is_walker(foe: Unit) -> bool:
    return foe.kind.is_target and not foe.kind.is_flying


def stay_dug_in(fighter: Fighter, scene: Scene) -> bool:
    """Pick targets, and pack up when there has been nothing to shoot for a while."""
    unit, mission, view = fighter.unit, fighter.mission, scene.view
    siege_form = DUG_IN[unit.kind.name]
    # A liberator's range is its zone, and a mine aims itself.
    aims = "ATTACK" in unit.kind.abilities and not unit.kind.is_flying and not scene.is_changing_form(unit)
    # At the edge of its range the order would be refused.
    is_well_within = fighter.target and abs(fighter.target.pos - unit.pos) < unit.kind.ground_range
    if aims and fighter.target and is_well_within and fighter.is_loaded(view.step_loops):
        scene.commands.attack(unit, fighter.target)
    has_fired = unit.cooldown_loops > 0 and mission.mode != Mode.FLEE
    is_at_post = mission.mode == Mode.HOLD and abs(unit.pos - mission.target) < fighter.leash + 6
    if has_fired or is_at_post or (fighter.target and not unit.kind.is_flying):
        _wait(fighter, scene, times=2 if is_at_post else 1)
        return True
    near = [foe for foe in within(view.fresh_fighters, unit.pos, unit.kind.ground_range + 7) if _is_walker(foe)]
    is_waiting = unit.tag in fighter.group.claims.tags("dug in", view.loop)
    if not (near and is_waiting and mission.mode != Mode.FLEE) and not unit.is_doing(siege_form.pack_up):
        scene.cast(unit, siege_form.pack_up)
    return True


def _wait(fighter: Fighter, scene: Scene, times: int) -> None:
    loops = times * scene.settings.abilities.dug_in_patience_loops
    fighter.group.claims.add("dug in", scene.view.loop + loops, tag=fighter.unit.tag)

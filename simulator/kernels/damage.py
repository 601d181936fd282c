"""Hits, splash, missiles and deaths."""

from ...gamedata.units import Attribute
from ...gamedata.weapons import Splash
from ..state.codes import AIR, GROUND, NEUTRAL, NOBODY, OWNERS, EventKind
from ..state.unit import SimUnit
from ..state.world import MAX_MISSILES, Missile, World
from .basics import is_present, length, report
from .compiler import copy, inline, kernel
from .sectors import gather_near
from .vision import reveal_attacker

SWEEP_LOOPS, BURN_LOOPS = 4, 4
"""How long a colossus's beam takes to cross, and how much later its damage comes."""
LEAST_DAMAGE = 0.5
GOD_FACTOR = 10
STRUCTURE = 1 << Attribute.STRUCTURE


@kernel
def die(world: World, unit: SimUnit, killer: int) -> None:
    """Take the unit off the map and score it. Python does the rest."""
    unit.alive = False
    unit.health = 0
    report(world, EventKind.DIED, unit, killer)
    stats = unit.stats
    if unit.hallucination:
        return
    account = world.accounts[unit.owner]
    account.lost_minerals[stats.category] += stats.minerals
    account.lost_vespene[stats.category] += stats.vespene
    if killer == NOBODY:
        return
    if world.units[killer].owner == unit.owner:
        account.friendly_fire_minerals[stats.category] += stats.minerals
        account.friendly_fire_vespene[stats.category] += stats.vespene
        return
    account = world.accounts[world.units[killer].owner]
    account.killed_minerals[stats.category] += stats.minerals
    account.killed_vespene[stats.category] += stats.vespene
    if stats.structure:
        account.killed_value_structures += stats.minerals + stats.vespene
    else:
        account.killed_value_units += stats.minerals + stats.vespene


@kernel
def apply_damage(world: World, victim: SimUnit, amount: float, source: int, armored: bool, ranged: bool) -> None:
    """One hit: through the barrier, then the shields, then the health."""
    stats, account = victim.stats, world.accounts[victim.owner]
    if not victim.alive or stats.invulnerable or account.god:
        return
    if victim.hallucination:
        amount *= 2
    if ranged:
        amount = max(amount - stats.ranged_armor, LEAST_DAMAGE)
    absorbed = min(victim.barrier, amount)
    victim.barrier -= absorbed
    amount -= absorbed
    shields = life = 0.0
    if amount > 0 and victim.shields > 0:
        amount = max(amount - stats.shield_armor, LEAST_DAMAGE) if armored else amount
        shields = min(amount, victim.shields)
        life = max(amount - shields - stats.armor * armored, 0.0)
    elif amount > 0:
        life = max(amount - stats.armor, LEAST_DAMAGE) if armored else amount
    life = min(life, victim.health)
    victim.shields -= shields
    victim.health -= life
    victim.hurt_loop = world.loop
    account.taken_shields += shields
    account.taken_life += life
    if source != NOBODY and world.units[source].owner != victim.owner:
        victim.attacker, victim.alarm_loop, victim.scan_loop = source, world.loop, 0
        if victim.owner != NEUTRAL:
            reveal_attacker(world, world.units[source])
        dealer = world.accounts[world.units[source].owner]
        dealer.dealt_shields += shields
        dealer.dealt_life += life
        if stats.structure:
            account.structure_attacked_loop = world.loop
        else:
            account.unit_attacked_loop = world.loop
    if victim.health <= 0:
        die(world, victim, source)
    elif stats.reports_damage:
        report(world, EventKind.HURT, victim, source)


@kernel
def hurt(world: World, victim: int, amount: float, source: int, armored: bool, ranged: bool) -> None:
    apply_damage(world, world.units[victim], amount, source, armored, ranged)


@kernel
def slay(world: World, victim: int, killer: int) -> None:
    die(world, world.units[victim], killer)


@kernel
def _hit(world: World, shot: Missile, victim: SimUnit, share: float) -> None:
    weapon, stats = shot.weapon, victim.stats
    source = shot.source if world.units[shot.source].tag == shot.source_tag else NOBODY
    amount = weapon.damage + (weapon.bonus if stats.attributes & weapon.bonus_against else 0.0)
    amount += weapon.structure_bonus if stats.attributes & STRUCTURE else 0.0
    amount *= share * (GOD_FACTOR if world.accounts[shot.owner].god else 1)
    amount *= stats.air_damage_factor if world.units[shot.source].stats.flying else 1.0
    armored = not (weapon.ignores_armor or (weapon.spares_structures_armor and stats.structure))
    for _ in range(weapon.attacks if amount > 0 else 0):
        apply_damage(world, victim, amount, source, armored, weapon.ranged)
    if weapon.notifies and source != NOBODY:
        report(world, EventKind.HIT, world.units[source], victim.slot)


@inline
def _splash_share(shot: Missile, victim: SimUnit) -> float:
    """(shot.x, shot.y) is where the shot left from, or, for a missile, its last place."""
    weapon = shot.weapon
    if weapon.splash == Splash.LINE:
        x, y = shot.aim_x - shot.x, shot.aim_y - shot.y
        distance = max(length(x, y), 1e-9)
        x, y = x / distance, y / distance
        along = min(max((victim.x - shot.x) * x + (victim.y - shot.y) * y, 0.0), weapon.splash_length)
        centre_x, centre_y = shot.x + along * x, shot.y + along * y
        if along == 0:
            return 0.0
    elif weapon.splash == Splash.SELF:
        centre_x, centre_y = shot.x, shot.y
    else:
        centre_x, centre_y = shot.aim_x, shot.aim_y
    distance = length(victim.x - centre_x, victim.y - centre_y) - victim.stats.radius
    for ring in range(weapon.rings):
        if distance <= weapon.ring_radii[ring]:
            return weapon.ring_shares[ring]
    return 0.0


@inline
def _bounce(world: World, shot: Missile, candidates: int) -> None:
    """Each jump goes to the nearest enemy not yet hit."""
    x, y = shot.aim_x, shot.aim_y
    for ring in range(shot.weapon.rings):
        best, least = NOBODY, shot.weapon.ring_radii[ring]
        for index in range(candidates):
            if world.found[index] != NOBODY:
                other = world.units[world.found[index]]
                distance = length(other.x - x, other.y - y) - other.stats.radius
                if distance <= least and other.slot != shot.target and other.exposed[shot.owner]:
                    best, least = index, distance
        if best == NOBODY:
            return
        other = world.units[world.found[best]]
        world.found[best] = NOBODY
        _hit(world, shot, other, shot.weapon.ring_shares[ring])
        x, y = other.x, other.y


@kernel
def resolve_shot(world: World, shot: Missile) -> None:
    weapon = shot.weapon
    planes = weapon.planes
    if is_present(world, shot.target, shot.target_tag):
        target = world.units[shot.target]
        planes &= AIR if target.stats.flying else (GROUND | AIR if planes == AIR else GROUND)
        _hit(world, shot, target, 1.0)
    if weapon.splash == Splash.NONE:
        return
    reach = weapon.splash_length + 2 * weapon.ring_radii[weapon.rings - 1]
    count = 0
    for owner in range(NEUTRAL + 1, OWNERS):
        if owner != shot.owner or weapon.friendly_fire:
            count = gather_near(world, owner, shot.aim_x, shot.aim_y, reach + 1, count)
    if weapon.splash == Splash.BOUNCE:
        _bounce(world, shot, count)
        return
    for index in range(count):
        victim = world.units[world.found[index]]
        if victim.slot != shot.target and victim.slot != shot.source and victim.stats.planes & planes:
            share = _splash_share(shot, victim)
            if share:
                _hit(world, shot, victim, share)


@inline
def _beam_arrival(shot: Missile, victim: SimUnit, direction: int) -> float:
    """In how many loops the beam that sweeps this way meets the victim, if that keeps its course. Else below 0."""
    x, y, half = shot.aim_x - shot.x, shot.aim_y - shot.y, shot.weapon.splash_length / 2
    scale = direction / max(length(x, y), 1e-9)
    x, y, to_x, to_y = -y * scale, x * scale, victim.x - shot.aim_x, victim.y - shot.aim_y
    loops = SWEEP_LOOPS * min(max((to_x * x + to_y * y + half) / (2 * half), 0.0), 1.0)
    to_x, to_y = to_x + victim.heading_x * victim.pace * loops, to_y + victim.heading_y * victim.pace * loops
    along = min(max(to_x * x + to_y * y, -half), half)
    meets = length(to_x - along * x, to_y - along * y) <= shot.weapon.ring_radii[0] + victim.stats.radius
    return loops if meets or victim.slot == shot.target else -1.0


@kernel
def sweep(world: World, fired: Missile) -> None:
    """Two beams cross the target's place from opposite ends, and each burns those that it meets a moment later."""
    shot = world.missiles[MAX_MISSILES - 1]
    copy(shot, fired)
    count = gather_near(world, OWNERS - shot.owner, shot.aim_x, shot.aim_y, shot.weapon.splash_length, 0)
    if world.units[shot.target].owner != OWNERS - shot.owner:
        world.found[count] = shot.target
        count += 1
    for index in range(count):
        victim = world.units[world.found[index]]
        for direction in (1, -1):
            loops = _beam_arrival(shot, victim, direction)
            if loops >= 0 and victim.stats.planes & GROUND and world.missile_count < MAX_MISSILES - 2:
                burn = world.missiles[world.missile_count]
                world.missile_count += 1
                copy(burn, shot)
                burn.target, burn.target_tag = victim.slot, victim.tag
                burn.due_loop = world.loop + round(loops) + BURN_LOOPS
                burn.weapon.splash, burn.weapon.attacks = Splash.NONE, shot.weapon.attacks // 2


@kernel
def fly_missiles(world: World) -> None:
    """A missile follows its target, and flies on to where that was if it has gone."""
    for index in range(world.missile_count - 1, -1, -1):
        shot = world.missiles[index]
        radius = 0.0
        if is_present(world, shot.target, shot.target_tag):
            target = world.units[shot.target]
            shot.aim_x, shot.aim_y, radius = target.x, target.y, target.stats.radius
        x, y = shot.aim_x - shot.x, shot.aim_y - shot.y
        distance = length(x, y)
        if shot.due_loop > world.loop:
            continue
        if shot.due_loop == 0 and distance - radius > shot.weapon.missile_speed:
            shot.x += x * shot.weapon.missile_speed / distance
            shot.y += y * shot.weapon.missile_speed / distance
        else:
            resolve_shot(world, shot)
            world.missile_count -= 1
            if index < world.missile_count:
                copy(shot, world.missiles[world.missile_count])

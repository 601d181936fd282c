"""Where the army waits."""

import math

from ...gamedata.clock import LOOPS_PER_SECOND
from ...gamedata.units import Race
from ..army import backing
from ..cover import COVER_RADIUS, cover_at, towers_at
from ..fight import weighted
from ..geometry import Point, centre, clusters, near_any, nearest, towards, within
from ..goals import Stance
from ..intel import proxies, pulled_workers, rushed_towers
from ..terrain import Base
from ..unit import Unit, supply, value
from ..view import View


class Rally:
    """In front of the base that is attacked if we can hold it, or else farther back. In peace, amid our bases."""

    def __init__(self) -> None:
        self._base: Base | None = None
        self._alarm_loop = self._fell_back_loop = -math.inf

    def choose(self, view: View, stance: Stance, enemy_army_value: float, is_all_in: bool = False) -> Point:
        """`is_all_in` is the enemy's: its army may come at any moment, and faster than ours could fall back."""
        settings = view.settings.strategic
        if view.loop < self._fell_back_loop + settings.fall_back_seconds * LOOPS_PER_SECOND and view.is_attacked:
            return _clear_of_towers(view, _in_cover(view, view.terrain.home))
        held = self._held(view, stance, enemy_army_value, is_all_in)
        last, attackers = self._base, _attackers(view, held)
        if not attackers and stance != Stance.PRESS and (towers := rushed_towers(view)):
            return _clear_of_towers(view, min((one.pos for one in towers), key=view.terrain.to_home.length))
        if attackers:
            behind = backing(view, attackers, enemy_army_value, settings.unseen_share)
            self._base, self._alarm_loop = self._to_defend(view, held, attackers, behind), view.loop
        elif self._base not in held or view.loop >= self._alarm_loop + settings.rally_stay_seconds * LOOPS_PER_SECOND:
            self._base = _most_central(view, held)
        assert self._base is not None
        if self._base is view.terrain.home and last not in (None, self._base):
            self._fell_back_loop = view.loop
        return _clear_of_towers(view, _in_cover(view, self._base) if stance != Stance.PRESS else post(view, self._base))

    def _held(self, view: View, stance: Stance, enemy_army_value: float, is_all_in: bool) -> list[Base]:
        """The bases that the army means to defend."""
        begun_enough = 1 if (stance == Stance.DEFEND or is_all_in) and not view.race.shares_larvae else 0.3
        held = [base for base, townhall in view.bases.items() if townhall.proto.build_progress >= begun_enough]
        held = [base for base in held if view.terrain.can_reach(base.pos)] or [view.terrain.home]
        if is_all_in:
            held = held[:2] if len(held) > 1 and self._can_hold(view, held[1], enemy_army_value) else held[:1]
        elif len(held) > 2 and enemy_army_value > view.army_value and cover_at(view, post(view, held[1])):
            held = held[:2]
        if len(held) == 1 and (natural := self._natural_to_take(view, enemy_army_value)):
            return [*held, natural]
        return held

    def _natural_to_take(self, view: View, enemy_army_value: float) -> Base | None:
        """An army that can beat the one at its door goes down, or no builder would ever get there."""
        settings, natural = view.settings.strategic.threats, view.terrain.bases[min(1, len(view.terrain.bases) - 1)]
        if natural is view.terrain.home or not view.terrain.can_reach(natural.pos) or not view.enemy_army:
            return None
        foes = view.enemy_army + within(view.enemy_defences, natural.pos, 20)
        odds = weighted(view.odds(view.army, foes), 1 / backing(view, foes, enemy_army_value, settings.contain_share))
        needed = settings.break_out_odds - settings.stay_out_margin * (natural is self._base)
        return natural if odds > needed and supply(view.army) >= settings.break_out_supply else None

    def _can_hold(self, view: View, base: Base, enemy_army_value: float) -> bool:
        settings = view.settings.strategic.threats
        is_zerg, towers = view.race.shares_larvae, towers_at(view, post(view, base))
        if is_zerg and not within(view.named("SpineCrawler"), view.terrain.home.pos, COVER_RADIUS):
            is_mirror = view.memory.enemy_race == Race.ZERG
            # A main without spines is no easier to hold.
            return view.bases[base].is_ready or not (proxies(view) or pulled_workers(view) or is_mirror)
        defenders = towers + view.passengers(towers) + view.named("Queen")
        needed = (1 if is_zerg else settings.natural_share) * (0.7 if base is self._base else 1)
        return view.army_value + settings.tower_worth * value(defenders) >= needed * enemy_army_value

    def _to_defend(self, view: View, held: list[Base], attackers: list[Unit], behind: float) -> Base:
        settings = view.settings.strategic
        front, to_home = nearest(attackers, centre(attackers)).pos, view.terrain.to_home
        attacked = min(held, key=lambda base: abs(post(view, base) - front))
        # The main base is guarded at the natural, until the enemy is past that.
        if attacked is view.terrain.home and len(held) > 1 and to_home.length(front) > to_home.length(held[1].pos):
            attacked = held[1]
        inner = [base for base in held[:2] if to_home.length(base.pos) < to_home.length(attacked.pos)]
        for base in attacked, *reversed(inner):
            place = post(view, base)
            friends = within(view.army, place, 2 * settings.warning_radius) + within(view.defenders, place, 12)
            friends += [queen for queen in view.named("Queen") if queen not in friends]
            needed = settings.hold_odds if base is self._base else settings.retake_odds
            needed -= settings.natural_bonus * min(2, len(held) - 1) * (base in held[1:2])
            if weighted(view.odds(friends, attackers), 1 / behind) > needed:
                return base
        return held[0]


def post(view: View, base: Base) -> Point:
    """On the enemy's way to the base. At home, behind the wall if there is one."""
    terrain = view.terrain
    if base is not terrain.home:
        return view.to_enemy.ahead(base.pos, view.settings.strategic.rally_cells)
    if not view.race.shares_larvae and terrain.ramp_top is not None and not _needs_no_ramp(view):
        return terrain.to_home.ahead(terrain.ramp_top, 5)
    # Zerglings, reapers and flyers go for the workers.
    if view.memory.enemy_race == Race.ZERG or _needs_no_ramp(view):
        return towards(base.pos, base.mineral_line, 3)
    return view.to_enemy.ahead(base.pos, 4)


def _needs_no_ramp(view: View) -> bool:
    """Whether most of the enemy's army flies or jumps cliffs."""
    jumpers = [unit for unit in view.enemy_army if unit.kind.is_flying or "cliff_walker" in unit.kind.type.traits]
    share = view.settings.strategic.threats.no_ramp_share
    return value(unit for unit in jumpers if unit.kind.ground_range >= 0) > share * view.enemy_army_value


def _in_cover(view: View, base: Base) -> Point:
    """Just behind the base's towers, so that whoever shoots at the army is in their range."""
    place = post(view, base)
    if (base is view.terrain.home and not view.race.shares_larvae) or not (towers := cover_at(view, place)):
        return place
    middle = centre(towers)
    behind = towards(middle, view.to_enemy.ahead(place, 8), -view.settings.strategic.threats.behind_towers_cells)
    return behind if view.terrain.can_walk(behind) else place


def _clear_of_towers(view: View, place: Point) -> Point:
    """The place, or else the first on the way home to which no tower of the enemy's bars the way."""
    towers = within(view.enemy_defences, view.terrain.home.pos, abs(place - view.terrain.home.pos) + 20)
    if not (towers := [tower for tower in towers if tower.kind.ground_range >= 0]):
        return place
    way, margin = [place, *view.terrain.to_home.path(place)], view.settings.strategic.threats.tower_margin
    gaps = [min(abs(tower.pos - point) - tower.kind.ground_range for tower in towers) for point in way]
    barred = [index for index, gap in enumerate(gaps) if gap < margin / 2]
    clear = (index for index, gap in enumerate(gaps) if gap > margin and index > max(barred, default=-1))
    return way[next(clear, max(range(len(way)), key=gaps.__getitem__))]


def _attackers(view: View, held: list[Base]) -> list[Unit]:
    settings = view.settings.strategic
    near = near_any([unit for unit in view.fresh_fighters if not unit.kind.is_structure], held, settings.warning_radius)
    if near and not any(unit.kind.air_range >= 0 for unit in view.army):
        near = [unit for unit in near if not unit.kind.is_flying]
    strongest = max(clusters(near, 14), key=value, default=[])
    return strongest if value(strongest) > settings.serious_attack_share * view.army_value else []


def _most_central(view: View, held: list[Base]) -> Base:
    """The shortest way to the farthest of our bases, and a short one to the enemy. Never the main, given another."""
    to_enemy, settings = view.to_enemy, view.settings.strategic

    def remoteness(base: Base) -> float:
        farthest = max(abs(base.pos - other.pos) for other in held)
        return farthest + settings.forward_pull * min(to_enemy.length(base.pos), 500)

    return min([base for base in held if base is not view.terrain.home] or held, key=remoteness)

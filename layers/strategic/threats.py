"""Reading the enemy: rushes, all-ins, towers, air, cloak and raids."""

import math

from ...gamedata.clock import LOOPS_PER_SECOND
from ...gamedata.units import Race
from ..curves import at
from ..geometry import near_any, within
from ..intel import (
    CLOAK_SIGNS,
    FIRST_PRODUCERS,
    has_expanded,
    is_hiding_producers,
    is_on_our_half,
    proxies,
    pulled_workers,
)
from ..unit import Unit, value
from ..view import View

ALL_INS = frozenset(("rush", "all_in"))
AIR_SIGNS = {"Spire", "Mutalisk", "BroodLord", "Stargate", "Oracle", "VoidRay", "Carrier", "Tempest"}
AIR_SIGNS |= {"Banshee", "Liberator", "FusionCore", "Battlecruiser", "StarportTechLab"}
FLYER_TECH = {"Spire", "FusionCore"}
FIRST_UNIT_SECONDS = 64
"""From the start of a barracks, gateway or pool to its first unit, which is the same from any number of workers."""
TOWERS = {"PhotonCannon", "Bunker", "SpineCrawler", "ShieldBattery"}


class Threats:
    """Those that the game has given evidence of, and that have not passed."""

    def __init__(self) -> None:
        self._seen_seconds: dict[str, float] = {}
        self._rush_seconds = -math.inf
        """When a rush last showed itself."""
        self._was_all_in = False
        self._is_guess = True
        """Whether no sign of an all-in has been seen but a main without producers."""

    def update(self, view: View) -> frozenset[str]:
        settings, seen = view.settings.strategic.threats, self._seen_seconds
        signs = threats(view)
        if self._is_guess and not signs.isdisjoint(ALL_INS):
            self._is_guess = is_hiding_producers(view) and not proxies(view)
        if self._is_guess and self._was_all_in and _first_producers(view):
            # The scout had missed it.
            self._rush_seconds, self._was_all_in = -math.inf, False
            seen.pop("rush", None)
        self._rush_seconds = view.seconds if "rush" in signs else self._rush_seconds
        self._was_all_in = self._was_all_in or not signs.isdisjoint(ALL_INS)
        if self._rush_seconds > 0:
            signs.discard("greed")
        if self._was_all_in and not has_expanded(view) and view.build_seconds < settings.all_in_ends_seconds:
            # One who has not expanded is still spending on the attack.
            if view.seconds < self._rush_seconds + settings.one_base_alert_seconds:
                signs.add("rush" if view.build_seconds < settings.first_wave_seconds else "all_in")
            if view.enemy_army_value > view.army_value + value(view.defenders):
                signs.add("all_in")
        seen |= dict.fromkeys(signs, view.seconds)
        # Other threats are never forgotten.
        alerts = {"rush": settings.rush_alert_seconds, "towers": settings.towers_alert_seconds}
        alerts |= {"all_in": 0, "air_raid": 0, "zerglings": settings.flood_alert_seconds}
        if view.build_seconds > settings.greed_ends_seconds:
            alerts["greed"] = settings.greed_alert_seconds
        for threat, seconds in alerts.items():
            if view.seconds > seen.get(threat, view.seconds) + seconds:
                del seen[threat]
        return frozenset(seen)


def threats(view: View) -> set[str]:
    """Of `THREATS`, those that the view gives evidence of."""
    settings = view.settings.strategic.threats
    towers = _towers(view) if view.build_seconds < settings.towers_end_seconds else []
    signs = {
        "rush": view.build_seconds < settings.rush_ends_seconds and _is_rush(view),
        "all_in": view.build_seconds < settings.all_in_ends_seconds and _has_few_bases(view),
        "towers": bool(towers),
        "air": not AIR_SIGNS.isdisjoint(view.memory.enemy_kinds),
        "air_raid": view.build_seconds < settings.all_in_ends_seconds and _is_air_raid(view),
        "cloak": bool(CLOAK_SIGNS & view.memory.enemy_kinds) or any(map(_needs_detection, view.enemies)),
        "tech": _has_early_gas(view),
        "zerglings": _is_flood(view),
        "greed": _is_greedy(view) or any(tower.kind.name == "PhotonCannon" for tower in towers),
        "raids": view.build_seconds > settings.rush_ends_seconds and any(_is_raid(view, one) for one in view.raids),
    }
    return {threat for threat, is_seen in signs.items() if is_seen}


def _is_flood(view: View) -> bool:
    """Whether its army is many zerglings, and little else."""
    settings, army = view.settings.strategic.threats, [unit for unit in view.enemy_army if unit.kind.is_army]
    zerglings = [unit for unit in army if unit.kind.name == "Zergling"]
    is_many = len(zerglings) >= at(settings.flood_zerglings, view.build_seconds)
    return is_many and 2 * value(zerglings) > value(army)


def _has_early_gas(view: View) -> bool:
    """Two geysers so soon pay for flyers or for cloak."""
    settings = view.settings.strategic.threats
    latest = settings.zerg_gas_seconds if view.memory.enemy_race == Race.ZERG else settings.rush_ends_seconds
    return view.build_seconds < latest and _gas_buildings(view) >= 2 and not has_expanded(view)


def _is_greedy(view: View) -> bool:
    """Whether its second base, or a Zerg's third, was begun before it can have had anything to defend that with."""
    settings = view.settings.strategic.threats
    is_zerg = view.memory.enemy_race == Race.ZERG
    latest = settings.greedy_third_seconds if is_zerg else settings.greedy_natural_seconds
    halls = [hall for hall in view.enemy_townhalls if abs(hall.pos - view.memory.enemy_start.pos) > 6]
    return sum(_begun_seconds(view, hall) < latest for hall in halls) > is_zerg


def _needs_detection(enemy: Unit) -> bool:
    return not enemy.kind.is_structure and enemy.is_hidden and (enemy.kind.is_armed or enemy.proto.is_burrowed)


def _towers(view: View) -> list[Unit]:
    """Those at our first two bases, finished or not."""
    towers = [unit for unit in view.enemy_structures if unit.kind.name in TOWERS]
    return near_any(towers, view.terrain.bases[:2], view.settings.strategic.threats.tower_radius)


def _is_air_raid(view: View) -> bool:
    """Whether flyers, seen or announced by their structure, are more than our army can be expected to stop."""
    settings = view.settings.strategic.threats
    flyers = [unit for unit in view.enemy_army if unit.kind.is_flying and unit.kind.ground_range >= 0]
    is_announced = any(unit.kind.name in FLYER_TECH for unit in view.enemy_structures)
    return is_announced or value(flyers) > max(settings.air_raid_value, settings.air_raid_share * view.army_value)


def _is_raid(view: View, group: list[Unit]) -> bool:
    settings = view.settings.strategic.threats
    fighters = [unit for unit in group if unit.kind.is_army and not unit.kind.is_flying]
    least, most = settings.raid_values
    return least <= value(fighters) <= most and any(
        within(fighters, base.mineral_line, settings.raid_radius) for base in view.bases
    )


def _is_rush(view: View) -> bool:
    """On the ground. Towers and flyers have answers of their own."""
    settings = view.settings.strategic.threats
    pools = [unit for unit in view.enemy_structures if unit.kind.name == "SpawningPool"]
    army = [unit for unit in view.enemy_army if unit.kind.is_army and not unit.kind.is_flying]
    menace = sum(one.kind.value * (1 if is_on_our_half(view, one) else settings.army_at_home_weight) for one in army)
    behind = view.settings.strategic.behind_factor * view.army_value
    army_seconds = view.build_seconds_ago(FIRST_UNIT_SECONDS) + FIRST_UNIT_SECONDS
    return (
        any(_begun_seconds(view, pool) < settings.early_pool_seconds for pool in pools)
        or (bool(army) and army_seconds < settings.early_army_seconds)
        or bool(proxies(view))
        or len(pulled_workers(view)) >= settings.rush_workers
        or (menace > max(behind, at(settings.early_army_value, army_seconds)) and not has_expanded(view))
        or (len(view.enemy_townhalls) < 2 and _is_all_in_at_home(view))
    )


def _is_all_in_at_home(view: View) -> bool:
    """Two barracks or gateways with no gas, three with it, or none where they should be by now."""
    if _first_producers(view) >= 2 + bool(_gas_buildings(view)):
        return view.build_seconds < 130
    return is_hiding_producers(view)


def _first_producers(view: View) -> int:
    return sum(unit.kind.name in FIRST_PRODUCERS for unit in view.enemy_structures)


def _gas_buildings(view: View) -> int:
    return sum("gas_building" in unit.kind.type.traits for unit in view.enemy_structures)


def _begun_seconds(view: View, structure: Unit) -> float:
    """The latest that it can have been begun."""
    return view.build_seconds_ago(structure.proto.build_progress * structure.kind.type.build_loops / LOOPS_PER_SECOND)


def _has_few_bases(view: View) -> bool:
    if view.memory.killed_workers >= view.settings.strategic.threats.crippled_workers:
        return False
    if view.memory.enemy_race == Race.ZERG and len(view.enemy_townhalls) == 2:
        return _has_few_drones(view)
    return _is_on_one_base(view)


def _has_few_drones(view: View) -> bool:
    """Whether a Zerg's natural, when we last looked at its minerals, had too few for one who means to grow."""
    settings, natural = view.settings.strategic.threats, view.terrain.natural_of(view.memory.enemy_start)
    unseen = view.seconds_unseen(natural.mineral_line)
    if not view.has_seen(natural.mineral_line) or unseen > settings.drone_count_seconds:
        return False
    drones = [unit for unit in within(view.memory.enemy_units.values(), natural.pos, 10) if unit.kind.is_worker]
    is_early = view.build_seconds < settings.rush_ends_seconds
    return is_early and len(drones) < at(settings.natural_drones, view.build_seconds - unseen)


def _is_on_one_base(view: View) -> bool:
    """Whether the enemy's natural was empty of late when it should not have been, and it has no other base."""
    settings, natural = view.settings.strategic.threats, view.terrain.natural_of(view.memory.enemy_start)
    if len(view.enemy_townhalls) > 1 or within(view.enemy_townhalls, natural.pos, 4):
        return False
    is_committed = _first_producers(view) >= 3 or _has_early_gas(view)
    if is_committed and settings.natural_seconds < view.build_seconds < settings.rush_ends_seconds:
        return True
    if _first_producers(view) >= 3 and not view.has_seen(natural.pos):
        return view.build_seconds < settings.rush_ends_seconds
    # One who has made nothing at all is not playing.
    has_begun, unseen = len(view.enemy_structures) > 1 or bool(view.enemy_army), view.seconds_unseen(natural.pos)
    is_overdue = view.build_seconds_ago(unseen) > _natural_due_seconds(view)
    is_overdue = is_overdue or view.build_seconds > settings.unscouted_natural_seconds
    return has_begun and unseen < settings.one_base_alert_seconds and is_overdue


def _natural_due_seconds(view: View) -> float:
    settings = view.settings.strategic.threats
    if view.memory.enemy_race == Race.ZERG:
        return settings.zerg_natural_seconds
    is_economic = _first_producers(view) == 1 and _gas_buildings(view) < 2
    return settings.late_natural_seconds if is_economic else settings.natural_seconds

"""The tuned numbers by which the strategy reads early attacks, and holds them. Seconds are of a 12-worker start."""

from dataclasses import dataclass

from ..curves import Curve
from .checked import CheckedSettings


@dataclass(frozen=True, kw_only=True)
class ThreatSettings(CheckedSettings):
    DIVISORS = ("air_value_per_tower", "enemy_value_per_tower")

    # Signs
    rush_ends_seconds: float = 300
    rush_alert_seconds: float = 40
    """How long the answer to a rush outlasts its last sign."""
    first_wave_seconds: float = 150
    """A rush that was read is awaited until then, with or without another sign."""
    early_pool_seconds: float = 38
    """A pool begun sooner is meant for an attack."""
    early_army_seconds: float = 94
    """No economic opening has an army unit out sooner."""
    rush_workers: int = 5
    pulled_cells: float = 40
    """So many workers so far from their bases are on their way to fight."""
    army_at_home_weight: float = 0.45
    """An army on its own half is less of a sign, since everyone has one."""
    early_army_value: Curve = ((128, 120), (300, 550))
    """By second, the least army that means a rush."""
    zerg_natural_seconds: float = 70
    natural_seconds: float = 112
    """An economic opening has begun its second base by then."""
    late_natural_seconds: float = 165
    """Or by then, if its main has one barracks or gateway and one gas. It may be waiting for our scout to leave."""
    greedy_natural_seconds: float = 72
    greedy_third_seconds: float = 135
    greed_ends_seconds: float = 380
    """One who begins a second base sooner, or a third as Zerg, is taken to make workers until then."""
    unscouted_natural_seconds: float = 205
    """An enemy that has hidden its natural from us until then is taken to have none."""
    greed_alert_seconds: float = 80
    """A cannon rush has no army behind it either, for this long after its last cannon."""
    zerg_gas_seconds: float = 165
    """A Zerg with two extractors sooner is on its way to a lair, or to ravagers."""
    natural_drones: Curve = ((150, 0), (170, 3), (220, 9))
    """By second. A Zerg with fewer at its natural, and no third base, is making an army."""
    drone_count_seconds: float = 60
    """How long such a count holds."""
    one_base_alert_seconds: float = 160
    """After so long with no new sign, an enemy whose known army is smaller than ours is taken to have expanded."""
    all_in_ends_seconds: float = 540
    crippled_workers: int = 14
    """An enemy that has lost so many has few bases through no choice of its own."""
    towers_end_seconds: float = 420
    towers_alert_seconds: float = 20
    tower_radius: float = 28
    tower_margin: float = 5
    """The army waits this far outside the range of the enemy's towers."""
    air_raid_value: float = 350
    air_raid_share: float = 0.25
    """Flyers worth more than that value, and this share of our army, need more than a tower at each base."""
    scan_seconds: tuple[float, float] = (200, 420)
    """Between these, Terran scans the main of an enemy that has not expanded, to see its technology."""
    scan_every_seconds: float = 120
    flood_zerglings: Curve = ((130, 6), (300, 14), (600, 30))
    """By second, how many make a flood."""
    flood_alert_seconds: float = 90
    raid_radius: float = 7
    raid_values: tuple[float, float] = (200, 900)
    """Less is a scout, and more is an army, which no tower stops."""

    # Answers
    rush_army_supply: Curve = ((90, 4), (120, 7), (180, 9), (270, 12))
    """By second, the least army that holds a rush."""
    all_in_match: float = 1.0
    """Against a rush or an all-in, the army matches this share of the enemy's estimated one."""
    all_in_army_share: float = 0.75
    """The share of the income that production is then sized for."""
    enemy_value_per_tower: float = 400
    """But for the first in a rush, each tower at the front waits for this much more of the enemy's walkers."""
    air_value_per_tower: float = 1000
    """And each but the first at a base, for this much more of its flyers."""
    least_army_share: float = 0.5
    """Towers and queens cannot follow the enemy, so they stand in for no more than the rest of that army."""
    urgent_army_share: float = 0.9
    """With an attack on its way, this share of the army comes before towers and technology."""
    counter_tech_seconds: float = 200
    """From then on, the technology for the best answer to the enemy's army comes before the rest of ours."""
    quick_tech_seconds: float = 65
    """Only technology that is there in this time answers an army on the ground."""
    punishing_workers: int = 35
    punishing_drones: int = 28
    """Against a greedy enemy, all that these mine goes into an attack."""
    rush_vespene: int = 100
    short_vespene: int = 60
    """With less in the bank, a second geyser comes before the army that would need it."""
    gas_workers: int = 17
    least_workers: Curve = ((120, 17), (180, 21), (240, 27), (360, 36))
    """By second. Workers are made up to this many even under attack, or a long one would starve the army."""
    safe_workers: int = 30
    """So many workers come before the rest of an army that is not needed yet."""
    workers_per_base: int = 19
    """Against an all-in we fill one base more than the enemy has. A larger lead costs army that may be missed."""
    second_base_seconds: float = 255
    lead: float = 1.2
    """From then on, a defence of this many times the army that we have seen pays for a second base."""
    raided_workers_share: float = 0.75
    """Against flyers and cloak, answers are due as if we had at least this share of a usual player's workers."""
    natural_share: float = 0.6
    """With less than this share of an all-in's army, towers included, ours waits in the main."""
    break_out_supply: float = 10
    break_out_odds: float = 0.54
    stay_out_margin: float = 0.08
    contain_share: float = 0.2
    """An army of that supply leaves the main at those odds, with this share of the unseen army counted in."""
    no_ramp_share: float = 0.65
    """Against an army of which more flies or jumps cliffs, ours waits by the workers and not at the ramp."""
    front_radius: float = 14
    """Only the towers so near to the rally stand in for army."""
    tower_worth: float = 1.5
    queen_worth: float = 0.7
    """At home, each is worth this many times its price."""
    cover_share: float = 0.25
    """While towers are worth this share of the army, it fights only where they can help."""
    behind_towers_cells: float = 2.5
    queen_call_radius: float = 45
    queen_call_value: float = 400
    """An attack of this value calls queens to the rally from this far."""

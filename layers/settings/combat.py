"""The reactive layer's tuned numbers for fights. A gap is between edges, as ranges are."""

from dataclasses import dataclass

from .checked import CheckedSettings


@dataclass(frozen=True, kw_only=True)
class MicroSettings(CheckedSettings):
    """How units move and pick targets in a fight."""

    DIVISORS = ("arc_spacing", "approach_loops", "pause_loops")

    march_loops: int = 16
    """A unit with no enemy near is looked at only this often."""
    quiet_march_loops: int = 32
    """Or this often, while all is quiet and no unit is on its way to a fight."""
    aware_gap: float = 14
    """An enemy farther than this plays no part in a unit's behaviour."""
    close_gap: float = 4
    """A unit within this of its range or an enemy's is looked at in every step."""
    approach_loops: int = 8
    """One that is farther off, but aware of the enemy, is looked at this often."""
    tower_radius: float = 16
    """With a tower this near to the army, steps stay short."""
    quiet_radius: float = 24
    """With an armed enemy this near to a unit on a mission, all is not quiet."""

    # Keeping together
    leash: float = 4
    leash_per_root_supply: float = 0.6
    """A unit counts as with its group within the leash, which grows with the square root of the group's supply."""
    melee_leash_share: float = 0.45
    """Melee units are fast, and would otherwise meet the enemy alone."""
    wait_band: float = 4
    """A unit that leads its group by more than its leash waits. By this much more, it turns back."""
    straggling_cells: tuple[float, float] = (7, 22)
    straggling_share: float = 0.15
    pause_loops: int = 48
    """With that share of a group so far behind its middle, the front waits for every other period of this length."""
    arrival_gap: float = 10
    fight_chase: float = 6
    hold_chase: float = 2.5
    """How far beyond its range a unit goes after an enemy."""
    drawn_in_chase: float = 4
    """A melee unit, or one under fire, goes this much farther."""
    join_chase: float = 6
    """Any goes this much farther to join friends that are fighting."""
    hold_radius: float = 11
    """A unit that holds a place chases nothing once it is this much farther from it than its leash."""
    safe_margin: float = 2
    """How far outside the enemy's range a unit that does not fight stays."""
    dodge_margin: float = 0.5
    route_margin: float = 4
    """A scout or a retreat keeps this far outside the enemy's range."""
    danger_cost: float = 30
    """A step within that costs as much as this many outside it."""
    watched_radius: float = 14
    watched_cost: float = 3
    """A way that is to go unseen costs this much more within that radius of the enemy's bases and its road."""

    # Harassment
    worker_chase: float = 5
    """How far beyond its range a raider goes after a worker."""
    fight_guards_odds: float = 0.55
    """At better odds against the guards that shoot at them, raiders turn on those first."""
    braved_seconds: float = 12
    """A flyer on its way goes through fire that would take more Normal seconds than this to kill it."""
    heading_worth: float = 15
    """In heavier fire it keeps its heading unless another way is this much better, or it would dither in a corner."""
    cliff_approach: float = 40
    """From here on a reaper goes straight for its target, since the game knows the ways over the cliffs."""
    raider_hurt_below: float = 0.35
    safe_spot_radius: float = 6

    # Between shots
    step_cells: float = 2.5
    kite_margin: float = 3
    """A unit backs away from a shorter weapon once it is this near to being in its range."""
    outranged_share: float = 0.6
    """With more of the enemy's fire coming from longer weapons, backing away only gives them time."""
    hurt_below: float = 0.35
    hurt_margin: float = 0.15
    """A unit steps out of the fire below that share of its life, if its group has this much more."""
    split_gap: float = 1.2
    """The gap to its friends that a unit keeps against splash."""
    split_above: float = 0.6
    """How far inside that gap they must be, added up, for it to move."""
    advance_odds: float = 0.45
    advance_depth: float = 2.5
    """Against longer weapons, a unit steps forward until it is this far inside its own range."""

    # Targets
    splash_danger: float = 2.5
    """A weapon with splash counts as this many without."""
    splash_radius: float = 0.9
    splash_share: float = 0.5
    target_loyalty: float = 1.3
    """A change of target restarts the attack, so the present one is kept unless another is this much better."""
    spare_life: float = 10
    """Added to every enemy's life, so that a large shot is not spent on a sliver."""

    # Arcs
    fewest_in_arc: int = 6
    arc_spacing: float = 1.7
    arc_degrees: float = 130
    hold_arc_radius: int = 6
    """A group that holds a place bends round a point this far along the enemy's way to it."""
    standoff: float = 3
    """An attack forms up this far outside the enemy's range."""
    forming_notice: float = 8
    """It begins to when its first unit is this far from the arc."""
    forming_loops: int = 64
    forming_rest_loops: int = 240
    """Once an attack has formed up or been fired on, it goes in, and does not form up again for this long."""
    worth_an_arc_share: float = 0.3
    """An enemy worth less than this share of the group is simply overrun."""


@dataclass(frozen=True, kw_only=True)
class AbilitySettings(CheckedSettings):
    """When units use their abilities."""

    rout_odds: float = 0.93
    """At better odds the fight is won without stim, turrets or landed vikings."""
    caster_boldness: float = 2.5
    """While its group draws the fire, a caster walks this many times as far to an aim."""
    dug_in_patience_loops: int = 70
    """How long a tank or a lurker stays dug in with nothing to shoot, while an enemy is near."""

    # Terran
    stim_gap: float = 7
    fit_to_stim: float = 0.55
    worth_sieging_value: float = 150
    boost_below: float = 0.4
    boost_gap: float = 6
    """A medivac on an operation boosts this far outside the enemy's range."""
    bail_out_below: float = 0.3
    """A transport under fire unloads where it is below this share of its life."""
    pick_up_radius: float = 3
    cloak_energy: float = 40
    jump_below: float = 0.25

    # Protoss
    blink_back_cells: float = 6
    blink_shields: float = 10
    blink_in_odds: float = 0.5
    guardian_shield_value: float = 400
    force_field_value: float = 300
    force_field_below_odds: float = 0.8
    spent_templar_energy: float = 45
    recharge_below: float = 0.2
    """The share of its shields at which a unit steps to a battery."""

    # Zerg
    good_blast_value: float = 90
    """A little more than a baneling costs."""
    baneling_radius: float = 9
    burrow_below: float = 0.3
    unburrow_above: float = 0.75
    shelling_radius: float = 18
    assault_odds: float = 0.7
    """Ravagers shell towers this near from out of range, unless their group attacks at better odds."""
    locust_range: float = 16

"""The reactive layer's tuned numbers, by area. A `Spell` holds its own, and a `Routine` its period."""

from dataclasses import dataclass, field

from .checked import CheckedSettings
from .clearing import ClearingSettings
from .combat import AbilitySettings, MicroSettings
from .sight import SightSettings


@dataclass(frozen=True, kw_only=True)
class MiningSettings(CheckedSettings):
    """How workers are spread over minerals and gas."""

    DIVISORS = ("trial_trips",)

    balance_loops: int = 24
    """How often workers are shared out among the resources."""
    check_loops: int = 12
    """How often each is kept to its post."""
    settled_factor: int = 2
    """Both are this many times as long once speed mining is over, while no base is attacked and no worker is idle."""
    most_speed_miners: int = 44
    """Beyond this many workers, speed mining costs more step time than the minerals are worth."""
    braking_cells: tuple[float, float] = (0.75, 2.0)
    """The distances from its goal between which a speed miner is told to move."""
    trial_trips: int = 50
    """Speed mining is timed on this many trips, against as many without it."""
    gas_glut_per_worker: float = 6
    """Workers leave the gas when the bank has this much more of it than of minerals, for each worker."""
    mineral_workers_first: int = 8
    """Of the workers beyond these, at most half take gas."""
    evacuate_value: float = 200
    """The least raid that workers leave a base for: a banshee, an oracle or two hellions."""
    evacuate_odds: float = 0.4
    evacuate_radius: float = 11
    worker_danger_radius: float = 7
    """Raiders count within the first of a mineral line, or within the second of a worker at its base."""
    army_evacuate_radius: float = 24
    """Workers leave sooner before an army, which would cut off their way out."""
    siege_radius: float = 32
    """With an enemy this near to a base, no worker goes to far fields, or to a base that the army has left."""
    helping_radius: float = 10
    """Our units this close to raiders keep them from the workers."""
    safe_radius: float = 14
    """Our units this close to a base defend it, and an enemy this close keeps miners from far fields."""


@dataclass(frozen=True, kw_only=True)
class ProductionSettings(CheckedSettings):
    """How money is kept and spent, and builders are sent."""

    round_loops: int = 16
    soon_loops: float = 130
    """Money and a maker are kept for something that can start within this time."""
    longest_walk_loops: float = 130
    """Within a base. No builder is looked for while the money is farther off than this."""
    longest_saving_seconds: float = 45
    queue_ahead_loops: float = 16
    """The next unit is queued this long before the last is done, so that no structure waits for our next step."""
    over_share: float = 1.5
    spare_minerals: float = 110
    """A unit that is over its share of the army by more than that factor needs this spare money times the factor."""
    order_distance: float = 7
    """The game takes the money when the order is given, so a builder gets its order only when it is this close."""
    builder_patience_seconds: float = 35
    most_build_orders: int = 2
    near_radius: float = 7
    """How far from the point that it was wanted at a structure may stand."""
    danger_radius: float = 10
    """Nothing is built this close to an enemy that can hit the builder."""
    expansion_safety: float = 0.4
    """The weight of a new base's way to the enemy, beside its way home."""
    slow_warp_cells: float = 30
    """How far a unit walks in the time that a slow warp-in costs."""
    swap_cells: float = 20
    """A producer flies so far to a spare add-on in about the time that a new tech lab takes."""
    swap_seconds: float = 50
    """One that has not landed by then is sent elsewhere."""
    free_supply_above: float = 194
    """With more, workers are given up to make room for the flyers that end the game."""


@dataclass(frozen=True, kw_only=True)
class DefenceSettings(CheckedSettings):
    """How workers, queens and structures defend a base."""

    raid_radius: float = 10
    """Workers fight raiders this close to their townhall."""
    mob_radius: float = 22
    """They are as fast as a mob of their kind, so they meet it anywhere in the base."""
    mob_lead: float = 1.6
    """With fewer workers than this many times a mob's, ours leave it the outskirts and go on mining."""
    help_radius: float = 35
    fit_life: float = 11
    """With less, two more hits from a worker kill."""
    most_workers_share: float = 0.7
    army_copes_odds: float = 0.55
    enough_workers_odds: float = 0.6
    last_stand_odds: float = 0.4
    """With another base to go to, workers do not fight at worse odds."""
    tower_radius: float = 24
    tower_seconds: float = 270
    """After this, towers are the army's business."""
    workers_per_tower: int = 4
    stormed_radius: float = 4
    tower_help_radius: float = 20
    """In a rush, workers come from this far to a tower of ours that has melee units that near."""
    cancel_natural_seconds: float = 140
    cancel_natural_progress: float = 0.6
    """A rush seen by then cancels a second base that is less far along than this."""
    repair_below: float = 0.4
    """A structure burns down from a third of its health."""
    repair_up_to: float = 0.7
    fortification_repairers: int = 4
    wall_repairers: int = 3
    """Also for a missile turret."""
    bunker_radius: float = 14
    depot_alarm_radius: float = 8
    door_alarm_radius: float = 13
    lift_below: float = 0.5
    lift_radius: float = 11
    queen_radius: float = 18
    queen_support_cells: float = 3
    """Friends that are this much farther from a raider than she is fight with her."""
    queen_stand_odds: float = 0.42
    """At worse odds a queen leaves the drones and joins the army at the rally."""
    queen_chase_odds: float = 0.62
    """She needs these to go for a raider that is away from the drones."""
    transfusion_damage: float = 75
    most_injectors: int = 4
    most_tumours: int = 24
    overlord_alarm_radius: float = 11
    lookout_alarm_radius: float = 7.7


@dataclass(frozen=True, kw_only=True)
class ScoutingSettings(CheckedSettings):
    """When scouts leave, and where they look."""

    leaves_seconds: float = 26
    """Early enough to see a pool or an empty main before our second base is paid for."""
    returns_seconds: float = 150
    watch_ends_seconds: float = 400
    """Until then a worker watches the natural of an enemy that has not expanded."""
    rush_recall_seconds: float = 220
    """Until then a worker is missed too much to scout a rush that is known."""
    scout_pause_seconds: float = 45
    """After a worker scout is lost or driven home."""
    door_cells: int = 16
    """How far outside the natural it waits."""
    fewest_workers: int = 10
    stale_seconds: float = 15
    follow_until_seconds: float = 170
    follow_radius: float = 24
    linger_seconds: float = 8
    """A probe that stays in our main for this long is followed."""
    home_scout_seconds: tuple[float, float] = (55, 140)
    stale_corner_seconds: float = 45
    """Between those times, a corner of our bases is looked at again after this long. A cannon rush needs 47."""
    picket_seconds: float = 170
    picket_pause_seconds: float = 50
    """After a picket is lost."""
    stale_natural_seconds: float = 45
    """It looks again this often at the natural of an enemy that has not expanded."""
    picket_cells: int = 26
    """From the enemy's natural, along its way to us."""


@dataclass(frozen=True, kw_only=True)
class ReactiveSettings(CheckedSettings):
    """The reactive layer's tuned numbers, in groups."""

    mining: MiningSettings = field(default_factory=MiningSettings)
    production: ProductionSettings = field(default_factory=ProductionSettings)
    defence: DefenceSettings = field(default_factory=DefenceSettings)
    scouting: ScoutingSettings = field(default_factory=ScoutingSettings)
    clearing: ClearingSettings = field(default_factory=ClearingSettings)
    micro: MicroSettings = field(default_factory=MicroSettings)
    sight: SightSettings = field(default_factory=SightSettings)
    abilities: AbilitySettings = field(default_factory=AbilitySettings)

"""The tactical layer's tuned numbers. The learner's own are `Parts.parameters`."""

from dataclasses import dataclass, field

from ..curves import Curve
from .checked import CheckedSettings
from .operations import OperationSettings


@dataclass(frozen=True, kw_only=True)
class TacticalSettings(CheckedSettings):
    """The tactical layer's tuned numbers: how squads form, and when they fight or retreat."""

    DIVISORS = ("bank_minerals",)

    every_loops: int = 16
    quiet_loops: int = 32
    """How often squads get their missions, and how often while all is quiet."""
    decision_seconds: float = 5
    """A squad decides this often, and at once when the prior changes its mind."""
    operations: OperationSettings = field(default_factory=OperationSettings)

    # Squads
    join_gap: float = 11
    """Units this close are in one squad."""
    leave_gap: float = 14
    """Those that are in one already hold together over this gap."""
    smallest_squad_share: float = 0.35
    """A squad with less than this share of the main squad's value is a reinforcement, with no tactic of its own."""
    contact_radius: float = 14
    """A little beyond the longest weapon."""
    support_radius: float = 12
    """Units this close to a fight will be in it."""
    defence_radius: float = 9
    """Queens and towers this close to the enemy fight with us."""
    break_off_cells: float = 8
    """A squad that has turned away minds its enemy for this much farther, or it would turn back at once."""
    locked_radius: float = 8
    locked_share: float = 0.2
    """A squad with this share of its value that close to the enemy is in the fight."""
    arrived_radius: float = 8
    cornered_radius: float = 22
    passing_margin: float = 3
    passed_share: float = 0.35
    """A squad is cut off if its way home passes that near to the range of this share of its foes."""
    break_through_odds: float = 0.4
    """Then it fights at these odds, and at worse ones backs away."""
    artillery_range: float = 7
    """Waiting for an enemy with this range only gives it free shots."""
    covered_share: float = 0.15
    """A squad behind its towers waits until this share of the enemy has come into their range."""
    endured_air_share: float = 0.3
    """An attack goes on under flyers that it cannot hit, while they are worth less than this share of it."""
    uphill_loss: float = 0.2
    model_factor: float = 1.0
    """On our strength as the fight model gives it."""
    unseen_share: Curve = ((0, 0.55), (6, 0.1))
    """By seconds of fighting, the share of the unseen army that is still expected to join in."""

    # The prior
    engage_odds: float = 0.51
    commitment: float = 0.09
    """A squad that is already fighting stays in at worse odds, since running away under fire costs as well."""
    reluctance: float = 0.03
    """One that has turned away needs better odds to turn back."""
    pursuit_bonus: float = 0.06
    """Running from faster enemies costs more than fighting them."""
    all_in_bonus: float = 0.04
    home_bonus: float = 0.09
    """At home there is nowhere to run, and reinforcements are close."""
    main_radius: float = 20
    workers_at_stake_radius: float = 18
    bank_bonus: float = 0.2
    bank_supply: float = 190
    bank_minerals: float = 2500
    """With that supply and this bank to rebuild from, even a poor trade is a gain."""
    untroubled_odds: float = 0.85
    rout_odds_growing: float = 0.7
    rout_odds_defending: float = 0.8
    """The odds at which a squad leaves a good position to go after the enemy."""
    points_per_odds: float = 8
    stale_base_seconds: float = 100
    fewest_to_explore: int = 6
    conquer_odds: float = 0.6

    # The tactics
    just_seen_loops: int = 45
    stray_share: float = 0.1
    """Enemies worth less than this share of a squad do not turn it, and near their own base twice this."""
    worth_waiting_for_share: float = 0.3
    gathering_seconds: float = 25
    """About half of the walk across a map."""
    safe_lead: float = 1.5
    """A squad worth this many times the enemy's army waits for nobody."""
    near_workers_radius: float = 20
    close_flyer_radius: float = 10
    hopeless_odds: float = 0.27
    scout_seconds: float = 70
    search_seconds: float = 45
    """When a unit that has not arrived gives up."""
    scout_every_seconds: float = 70

    # Raids
    small_raid_share: float = 0.2
    """Intruders worth less than this share of the army are met by a few guards, and the squads carry on."""
    answer_distance: float = 45
    """A squad farther than this from intruders turns back only if they are a match for a good part of it."""
    guard_value_factor: float = 2
    guard_odds: float = 0.65
    """Guards are added until they are worth that many times the raid, and have these odds against it."""
    least_guard_odds: float = 0.45
    most_guards_share: float = 0.5
    kept_guard_cells: float = 15
    """A unit that is a guard already counts as this much nearer."""
    watch_seconds: float = 75
    watch_odds: float = 0.52
    """Flyers and drops come back, so guards with these odds stay at the mineral line for this long."""
    pressing_watch_share: float = 0.2
    """The most of an attacking army that stays behind for that."""

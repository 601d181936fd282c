"""Which operations the bot makes, and their tuned numbers."""

from dataclasses import dataclass

from .checked import CheckedSettings, Names


@dataclass(frozen=True, kw_only=True)
class OperationSettings(CheckedSettings):
    """Which operations are offered, and when they start and turn back."""

    enabled: Names = ("medivac drop", "banshee harassment", "oracle harassment")
    """The rows of `Parts.operations` that are offered. docs/results.md has what each gains."""
    left_to_cases: Names = ()
    """Other rows to offer, with no head start, so that they go only where their cases say that it pays."""
    buys_for: Names = ()
    """Those that may ask the strategy for their units. The others go only with what the army has."""
    decision_seconds: float = 6
    most_at_once: int = 2
    rest_seconds: float = 5
    failed_rest_seconds: float = 45
    """Before another of the same name starts: after one with a reward, and after one without."""
    last_want_seconds: float = 540
    """A raider that comes later than this meets towers everywhere."""

    # The offers
    most_targets: int = 3
    fit_life_share: float = 0.7
    gather_radius: float = 18
    least_detached_value: float = 300
    located_share: float = 0.3
    """With this much of the enemy's army seen lately, we take it that we know where that army is."""
    prong_advance: float = 0.3
    """How far across the map the main squad is when a second prong leaves it."""
    approach_radius: float = 60
    approach_share: float = 0.4
    """An army this near, and worth this share of ours, is worth a better place than the rally."""
    approach_seconds: float = 30
    """A position is held for so long after that army was last seen."""
    post_reach: int = 20
    """How far ahead of the rally such a place may lie."""

    # Under way
    arrived_radius: float = 5
    target_radius: float = 13
    """Guards and workers this near to a target belong to it."""
    danger_radius: float = 11
    tower_radius: float = 9
    worn_life_share: float = 0.5
    """With less, a party or a loaded transport turns back."""
    getaway_seconds: float = 3
    """For how many Normal seconds raiders that turn to run are still shot at."""
    home_odds: float = 0.55
    far_from_home: float = 50
    missed_share: float = 0.3
    """Below those odds at home it turns back, unless it is nearly at a target that far off and smaller than this."""
    pick_up_seconds: float = 8
    """A transport waits so long for those that it has put down."""
    withdrawal_seconds: float = 60

    # The reward
    credit_radius: float = 10
    """An enemy that dies this near to one of its units is its kill."""
    lost_mining_value: float = 25
    """What a worker would have mined until it is replaced."""

"""The strategic layer's tuned numbers."""

from dataclasses import dataclass, field

from ..curves import Curve
from .army_choice import ArmyChoiceSettings
from .checked import CheckedSettings
from .early_attack import EarlyAttackSettings
from .threats import ThreatSettings


@dataclass(frozen=True, kw_only=True)
class StrategicSettings(CheckedSettings):
    """The strategic layer's tuned numbers: when to attack, expand and add production."""

    DIVISORS = (
        "minerals_per_supply",
        "idle_minerals",
        "bank_seconds",
        "showdown_seconds",
        "scouted_showdown_seconds",
        "mix_memory_seconds",
        "pace_memory_seconds",
        "unseen_mix_value",
    )

    threats: ThreatSettings = field(default_factory=ThreatSettings)
    army_choice: ArmyChoiceSettings = field(default_factory=ArmyChoiceSettings)
    early_attack: EarlyAttackSettings = field(default_factory=EarlyAttackSettings)
    safe_loops: int = 48
    """After the opening, the strategy plans only this often while no enemy is at our bases."""

    # The opening
    opening_ends_seconds: float = 270
    opening_slack_supply: float = 6
    """This far past its last step an opening is over, even if a step could not be met."""
    start_delay_share: float = 0.9
    """A start with fewer workers is later by this share of the time to make them, since it mines meanwhile."""
    supply_per_missing_worker: float = 0.5
    """That mining brings an opening's steps forward by so much supply."""
    push_ends_seconds: float = 600
    push_grace_seconds: float = 100
    push_headway_seconds: float = 60
    """After the first time, a push goes on only while it has destroyed more than it has lost within the second."""
    push_failed_share: float = 0.4
    """Until then it is over once it has lost this share of the army that left, beyond what it has destroyed."""
    push_spare_minerals: float = 300
    """What a push that has left cannot spend beyond this goes to the race's plan."""
    forward_share: float = 0.62
    """How far along the way to the enemy a step `at forward` is built."""
    untried_opening_score: float = 0.65
    """A win scores 1. This is high, so that a loss leads to trying another opening."""
    opening_memory: float = 0.9
    """Each past game counts for this share of the next, because opponents change."""

    # The stance
    full_supply: float = 186
    remax_bank: float = 1500
    """With full supply and this many minerals, waiting gains nothing, however strong the enemy is."""
    smallest_attack_supply: float = 24
    press_confidence: Curve = ((24, 0.66), (50, 0.59), (100, 0.56))
    """By army supply, the confidence that an attack needs. A small army fears reinforcements more."""
    unseen_weight: float = 0.6
    """Of the army that the enemy could have paid for and has not shown. An attack can turn back once it sees more."""
    full_press_odds: float = 0.44
    keep_pressing_margin: float = 0.09
    keep_pressing_supply: float = 25
    """An attack that began at full supply counts as full until it has lost this much."""
    least_press_seconds: float = 45
    routed_confidence: float = 0.42
    """An attack lasts about as long as the walk, unless the confidence falls to this."""
    regroup_seconds: float = 35
    sure_confidence: float = 0.8
    """After one there is no other for so long, unless the confidence rises to this."""
    least_defend_seconds: float = 12
    stalled_seconds: float = 100
    stalled_share: float = 0.12
    stalled_press_odds: float = 0.55
    """An army whose value has not changed by that share for so long attacks, at these odds against the known enemy."""
    behind_factor: float = 1.2
    behind_value: float = 200
    """We defend when the enemy's known army is worth that factor of ours, and this much more."""

    # The models
    advice_loops: int = 160
    """How often the models are asked. The win probability moves no more often than this."""
    attack_meets_soon: float = 0.5
    """An attack meets this share of what the enemy makes in the next 40 seconds."""
    greedy_hidden_share: float = 0.4
    """Of the hidden army that the network expects, under `greed`. Our workers wait for the attack, so it must leave."""
    win_probability_weight: Curve = ((0, 0.05), (3000, 0.25))
    """By the value that both sides have lost, the weight of the model's log-odds."""
    sure_win_probability: float = 0.85
    """A smaller lead only repeats the armies' sizes, and counted twice it sends the army into a prepared enemy."""
    invest_win_probability: float = 0.75
    """From here on, what the build-order model brings forward comes before more army. Below, it gets spare money."""
    advice_due: float = 0.5
    """A thing is due when a strong player would have started this much more of it than we have."""
    advice_lead_workers: int = 14
    """Advice may bring a step of the plan forward by this many workers, and no more."""
    advice_from_workers: int = 50
    """The plan's steps from here on can wait for the model. Earlier ones are the technology that every army needs."""

    # The army
    full_army_share: float = 0.75
    """Of the income, when workers and technology have all that they need."""
    sure_income_share: float = 0.85
    """Producers for this share of the army's income are built early. The rest wait for spare money."""
    short_army_share: float = 0.8
    """An army with less than this share of its floor comes before new bases and technology."""
    match_share: float = 0.8
    """The floor matches this share of the enemy's known army, or `behind_factor` of it when defending."""
    shown_army_factor: float = 1.6
    """And that share of the estimate, up to this many times what has been seen."""
    overdue_workers: int = 7
    """A step of the plan waits for the army's floor until we have this many workers more than it asks."""
    hunters: int = 3
    unseen_mix_value: float = 450
    """Stands for what we have not seen, so that one early unit does not turn the mix over."""
    usual_mix_weight: float = 0.4
    """The usual mix against a race keeps this weight beside the counters, however much has been seen."""
    air_mix_weight: float = 2.0
    """A flyer that nothing can hit does more harm than its price."""
    worth_its_tech_share: float = 0.05
    """A unit with a smaller share of the mix is made only if what it needs is there anyway."""

    # The economy
    minerals_per_supply: float = 55
    """About what the bank pays for each supply that it adds, structures included."""
    supply_lead_loops: float = 130
    """Beyond the build time, for the walk and for finding the money."""
    fewest_workers: int = 8
    spare_workers: int = 5
    """Beyond the places that our bases have, for the next base."""
    spare_places: int = 24
    """With this many more places than workers, idle money is no reason for another base."""
    falling_life_share: float = 0.4
    nearly_mined_out: int = 220
    """A field with less runs dry in about the time that it takes to build a townhall."""
    working_minerals: int = 400
    """A bank beyond this calls for producers and gas to spend it."""
    idle_minerals: int = 450
    """Each time this much in the bank adds a producer, and twice this much a base."""
    rich_minerals: int = 900
    rich_workers: int = 30
    """With both, no step of the plan waits for more workers."""
    surplus_minerals: int = 2200
    """Up to this, a bank at full supply is kept for the next army."""
    bank_seconds: float = 60
    """There should be producers enough to spend the bank in this time, as after a lost army."""
    tech_gas_share: float = 0.06
    first_gas_workers: int = 16

    # The enemy's estimated army
    usual_workers: Curve = ((0, 12), (120, 21), (240, 34), (360, 50), (480, 63), (600, 70))
    """By second, for a player who is left alone."""
    greedy_workers: Curve = ((0, 12), (120, 22), (240, 43), (300, 58), (360, 68), (420, 72))
    """For one who takes bases before anything else."""
    cheating_income: Curve = ((0, 1.1), (240, 1.15), (480, 1.6), (860, 2))
    """By second, the factor on the income of a computer that cheats."""
    usual_technology: Curve = ((0, 0), (850, 850), (3000, 1850), (12_000, 5600), (30_000, 9500), (90_000, 14_000))
    """By what is left after workers and townhalls, how much goes to other structures and research, or lies idle."""
    one_base_technology: Curve = ((0, 0), (850, 850), (3000, 1250), (12_000, 3000), (90_000, 9000))
    production_seconds: float = 40
    """From mining the money for a unit until it stands in the field."""
    full_army_value: float = 10_500
    fastest_pace: float = 1.5
    slowest_pace: float = 0.4
    """The bounds on how much of the army that it could pay for the enemy is taken to buy."""
    greedy_pace: float = 0.3
    """Of one who takes bases before anything else."""
    pace_memory_seconds: float = 70
    pace_judged_from_value: float = 700
    stale_base_seconds: float = 75
    """A site that has been out of sight for so long may have been taken."""
    showdown_seconds: float = 20
    """With our army at its townhall, what the enemy has shows itself in about this time."""
    scouted_showdown_seconds: float = 45
    """The same while we see its main, its natural and the ground before that. Its army may be elsewhere."""
    look_seconds: float = 15
    """What has been in sight within this time belongs to one look."""
    mix_memory_seconds: float = 150

    # The rally
    warning_radius: float = 45
    """An enemy army this near to one of our bases is taken to be coming for it."""
    serious_attack_share: float = 0.3
    """A smaller share of our army's value is a raid, which the rally does not follow."""
    hold_odds: float = 0.42
    retake_odds: float = 0.46
    """The odds at which a base is still held, and those at which the army goes to one."""
    natural_bonus: float = 0.07
    """For each of up to two bases that falling back into the main would give up."""
    unseen_share: float = 0.35
    """The share of the unseen army that is taken to be behind the attackers."""
    rally_stay_seconds: float = 12
    """After an enemy army has left our sight, the rally stays where that put it for this long."""
    fall_back_seconds: float = 15
    """An army that has fallen back into the main stays there for this long."""
    forward_pull: float = 0.4
    """In peace, the weight of a base's way to the enemy beside its distance from our other bases."""
    rally_cells: int = 6
    """In front of the townhall."""

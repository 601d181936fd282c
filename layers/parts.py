"""The parts of the bot that a user can replace without editing it."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from ..common.errors import InputError
from ..common.names import choose
from ..learning.cases.learner import Parameters
from .fight import FightEstimate, odds
from .goals import Goal, Mission
from .kinds import KINDS
from .options import OPTION_PARAMETERS
from .races import RaceData
from .reactive import planner as reactive_planner
from .reactive.abilities import BEHAVIOURS
from .reactive.micro import Behaviour
from .reactive.planner import Routine
from .settings.reactive import ReactiveSettings
from .settings.strategic import StrategicSettings
from .settings.tactical import TacticalSettings
from .strategic.openings import Opening
from .strategic.planner import Strategy
from .tactical import features as tactical_features
from .tactical import planner as tactical_planner
from .tactical.features import FEATURES, Feature, Score
from .tactical.learner import FULL_GAME, OUR_TACTICS
from .tactical.operations import priors
from .tactical.operations.control import Chooser
from .tactical.operations.kinds import OPERATIONS, OperationKind
from .tactical.planner import Prior
from .tactical.tactics import TACTICS, Tactic
from .view import View

ARMY_UNITS = {name: name for name, kind in KINDS.items() if kind.is_army}
SETTINGS = {
    "strategic_settings": StrategicSettings,
    "tactical_settings": TacticalSettings,
    "reactive_settings": ReactiveSettings,
}


class Commander(Protocol):
    """The tactical layer, as the other two see it."""

    def command(self, view: View, goal: Goal) -> list[Mission]: ...

    def finish(self, view: View, final_reward: float) -> None: ...


@dataclass(frozen=True)
class Parts:
    """Each field defaults to CARL's own. docs/bot.md describes each."""

    openings: Sequence[Opening] = ()
    """With none, the shipped ones are played."""
    strategy: Callable[[Opening], Strategy] = Strategy
    """`Strategy`, or a subclass of it."""
    tactics: Mapping[str, Tactic] = field(default_factory=TACTICS.copy)
    """By name, functions from a `Squad` to its missions and operations."""
    prior: Prior = tactical_planner.prior
    """A function from a `Squad` to a head start for each tactic."""
    features: Mapping[str, Feature] = field(default_factory=FEATURES.copy)
    """By name, functions from a `Squad` to a number in [0, 1]. They are the learner's state."""
    score: Score = tactical_features.score
    """A function from a `View` to a number. The reward is its change."""
    parameters: Parameters = FULL_GAME
    """The learner's settings."""
    scenario: str = "full game"
    """A bot's cases are kept apart by this, by the matchup and by the name of the score."""
    operations: Mapping[str, OperationKind] = field(default_factory=OPERATIONS.copy)
    """`OperationSettings.enabled` says which of CARL's are offered. A row with a new name always is."""
    choose_operation: Chooser | None = None
    """A function that picks one of the offered operations, or None. By default the cases choose."""
    commander: Commander | None = None
    """Takes the place of the whole tactical layer, and so of the eight fields above."""
    option_parameters: Parameters = OPTION_PARAMETERS
    """The settings of the learners that decide when to leave, and which operation to start."""
    behaviours: Mapping[str, tuple[Behaviour, ...]] = field(default_factory=BEHAVIOURS.copy)
    """By unit type. They are tried before the usual ones."""
    routines: Callable[[View], list[Routine]] = reactive_planner.routines
    """A function from the first `View` to the reactive layer's routines."""
    races: Sequence[RaceData] = ()
    """Results of `read_race`, each in place of the shipped file for its race."""
    fight_estimate: FightEstimate = odds
    """A function of our units and theirs that gives our share of the strength."""
    strategic_settings: StrategicSettings = field(default_factory=StrategicSettings)
    """The strategic layer's tuned numbers."""
    tactical_settings: TacticalSettings = field(default_factory=TacticalSettings)
    """The tactical layer's tuned numbers."""
    reactive_settings: ReactiveSettings = field(default_factory=ReactiveSettings)
    """The reactive layer's tuned numbers."""

    def __post_init__(self) -> None:
        """Refuse what would otherwise be ignored without a word, or fail at every step."""
        if not all(isinstance(opening, Opening) for opening in self.openings):
            raise InputError("`openings` needs a list of what `read_opening(path)` returns")
        if not isinstance(self.races, Sequence) or not all(isinstance(race, RaceData) for race in self.races):
            raise InputError("`races` needs a list of what `read_race(path, race)` returns")
        for name, kind in SETTINGS.items():
            if not isinstance(getattr(self, name), kind):
                raise InputError(f"`{name}` needs a {kind.__name__}(...)")
        if not all(isinstance(kind, OperationKind) for kind in self.operations.values()):
            raise InputError("`operations` needs an OperationKind(...) under each name")
        self.enabled_operations()
        named = {(opening.race, opening.name): opening for opening in self.openings}
        if twin := next((one for one in self.openings if named[one.race, one.name] != one), None):
            raise InputError(f"two openings are named {twin.name}, and results are kept by name; rename one's file")
        for name, behaviours in self.behaviours.items():
            if (known := choose("army unit", name, ARMY_UNITS)) != name:
                raise InputError(f"in `behaviours`, write {name!r} as {known!r}")
            if not isinstance(behaviours, Sequence):
                raise InputError(f"in `behaviours`, {name} needs a tuple of functions, such as (mine,)")

    def learning_parameters(self) -> Parameters:
        """CARL's narrow exploration suits its own prior. Cases could never overrule a user's that is far off."""
        is_ours = self.prior is Parts.prior and self.score is Parts.score and dict(self.tactics) == OUR_TACTICS
        is_widened = self.parameters is FULL_GAME and not is_ours
        return replace(FULL_GAME, exploration_margin=math.inf) if is_widened else self.parameters

    def enabled_operations(self) -> dict[str, OperationKind]:
        """In the table's order, and with wants only where the settings allow them."""
        settings, names = self.tactical_settings.operations, {name: name for name in (*OPERATIONS, *self.operations)}
        added = self.operations.keys() - OPERATIONS.keys()
        enabled, buying, learned = (
            added | {choose("operation", typed, names) for typed in given}
            for given in (settings.enabled, settings.buys_for, settings.left_to_cases)
        )
        kinds = {
            name: kind if name in enabled else replace(kind, prior=priors.left_to_cases)
            for name, kind in self.operations.items()
            if name in enabled or (name in learned and not self.choose_operation)
        }
        return {name: kind if name in buying else replace(kind, wants=()) for name, kind in kinds.items()}

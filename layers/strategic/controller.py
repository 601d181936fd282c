"""The strategic layer's senses: it consults the models and reads the enemy."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol, runtime_checkable

from ...learning.enemy import EnemyForecast
from ...learning.fights.model import FightModel
from ..faults import Faults
from ..goals import Want
from ..options import Options
from ..view import View
from .advice import AdviceBacklog, ArmyProposal
from .composition import AIR_ROLES
from .enemy import EnemyEstimate
from .expected import ExpectedEnemy, added
from .fielded import FieldedArmy
from .threats import Threats


class Advice(Protocol):
    """What the layers ask of `learning.advice.Advisor`."""

    @property
    def win_probability(self) -> float: ...

    def next_builds(self) -> list[tuple[str, float]]: ...


@runtime_checkable
class Forecaster(Protocol):
    """What an advisor may offer besides. For one that does not, the hand-coded estimates stand in."""

    fights: FightModel | None
    preferences: Mapping[str, float]

    def enemy(self) -> EnemyForecast | None: ...


@dataclass(frozen=True)
class Situation:
    """What the strategy is told beside the view: the bot's reading of the enemy, and the models' advice."""

    threats: frozenset[str] = frozenset()
    """The names of the enemy's attacks that the bot has seen signs of."""
    enemy_army_value: float = 0.0
    """An estimate, with what has not been seen."""
    win_probability: float | None = None
    """None with the models off."""
    enemy_roles: Mapping[str, float] = field(default_factory=dict)
    """The value of the enemy's army in each role."""
    advised: tuple[Want, ...] = ()
    """What the build-order model finds due, within the race's limits."""
    requested: tuple[Want, ...] = ()
    """The units that the enabled operations ask for."""
    enemy_unfielded_value: float = 0.0
    """The part of the estimate that was paid for too lately to be in the field."""
    hidden_enemy: Mapping[str, float] = field(default_factory=dict)
    """By the win network, how many of each unit an attack would meet besides those that we know of."""
    expected_enemy: Mapping[str, float] = field(default_factory=dict)
    """The same for the next three minutes."""
    proposed_army: Mapping[str, float] = field(default_factory=dict)
    """Each unit's share of the supply that the build-order model would have started lately."""
    preferences: Mapping[str, float] = field(default_factory=dict)
    """The log of a factor on each unit's share, learned from the results of games."""
    has_build_advice: bool = False
    """Without it, no step of the plan waits for the build-order model."""
    options: Options | None = None
    """The cases that may send the army out early."""

    @property
    def enemy_fielded_value(self) -> float:
        """What an attack of ours would meet, and what the enemy can bring before units that we order now are out."""
        return self.enemy_army_value - self.enemy_unfielded_value

    @property
    def enemy_air_share(self) -> float:
        """The share of the enemy's army that flies."""
        return sum(self.enemy_roles.get(role, 0) for role in AIR_ROLES) / max(1, sum(self.enemy_roles.values()))


class StrategicController:
    def __init__(self, advice: Advice | None, faults: Faults, options: Options | None = None) -> None:
        self._advice, self._options = advice, options
        self._forecaster = advice if isinstance(advice, Forecaster) else None
        self._faults = faults
        self._threats = Threats()
        self._enemy = EnemyEstimate()
        self._fielded = FieldedArmy()
        self._expected: ExpectedEnemy | None = None
        """While there is one, it takes the place of those two."""
        self._advice_loop = 0
        self._win_probability: float | None = None
        self._has_build_advice = False
        self._backlog = AdviceBacklog()
        self._proposal = ArmyProposal()
        self._army_value = 0.0

    def belief(self, view: View) -> dict[str, float]:
        """What the enemy is taken to have, for a recording. `carl watch` knows the truth of these three names."""
        if self._expected is None:
            return self.usual_belief(view)
        return self.usual_belief(view) | {"army value": self._army_value, "workers": self._expected.workers}

    def usual_belief(self, view: View) -> dict[str, float]:
        """By the hand-coded estimate."""
        return {"army value": self._enemy.army_value, "workers": self._enemy.workers, "bases": len(view.enemy_bases)}

    def assess(self, view: View, requested: tuple[Want, ...] = ()) -> Situation:
        threatened, enemy = self._threats.update(view), self._enemy
        enemy.update(view, threatened)
        if self._advice is not None and view.loop >= self._advice_loop:
            self._advice_loop = view.loop + view.settings.strategic.advice_loops
            with self._faults.survive("advisor"):
                self._ask(view, self._advice)
        advised = self._backlog.wants(view)
        unfielded = enemy.army_value - self._fielded.update(view, enemy.army_value)
        known = threatened, enemy.army_value, self._win_probability, enemy.roles, advised, requested, unfielded
        situation = Situation(
            *known,
            proposed_army=self._proposal.shares,
            preferences=self._forecaster.preferences if self._forecaster else {},
            has_build_advice=self._has_build_advice,
            options=self._options,
        )
        if self._expected is None:
            return situation
        settings, expected = view.settings.strategic, self._expected
        hidden = expected.hidden(view)
        self._army_value = view.enemy_army_value + expected.hidden_value(view)
        return replace(
            situation,
            enemy_army_value=self._army_value + expected.soon_value,
            enemy_unfielded_value=expected.soon_value,
            hidden_enemy=added(hidden, expected.soon, settings.attack_meets_soon),
            expected_enemy=added(hidden, expected.later),
        )

    def _ask(self, view: View, advice: Advice) -> None:
        self._expected = None  # If the advisor fails, an old forecast would stand for ever.
        self._win_probability, next_builds = advice.win_probability, dict(advice.next_builds())
        self._has_build_advice = self._has_build_advice or bool(next_builds)
        self._backlog.update(view, next_builds)
        self._proposal.update(view, next_builds)
        if self._forecaster is not None and (forecast := self._forecaster.enemy()):
            self._expected = ExpectedEnemy(view, forecast)

"""The strategic layer's senses: it consults the models and reads the enemy."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from ..faults import Faults
from ..goals import Want
from ..view import View
from .advice import AdviceBacklog
from .composition import AIR_ROLES
from .enemy import EnemyEstimate
from .fielded import FieldedArmy
from .threats import Threats


class Advice(Protocol):
    """What the layers ask of `learning.advice.Advisor`."""

    @property
    def win_probability(self) -> float: ...

    def next_builds(self) -> list[tuple[str, float]]: ...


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

    @property
    def enemy_fielded_value(self) -> float:
        """What an attack of ours would meet, and what the enemy can bring before units that we order now are out."""
        return self.enemy_army_value - self.enemy_unfielded_value

    @property
    def enemy_air_share(self) -> float:
        """The share of the enemy's army that flies."""
        return sum(self.enemy_roles.get(role, 0) for role in AIR_ROLES) / max(1, sum(self.enemy_roles.values()))


class StrategicController:
    def __init__(self, advice: Advice | None, faults: Faults) -> None:
        self._advice = advice
        self._faults = faults
        self._threats = Threats()
        self._enemy = EnemyEstimate()
        self._fielded = FieldedArmy()
        self._advice_loop = 0
        self._win_probability: float | None = None
        self._backlog = AdviceBacklog()

    def belief(self, view: View) -> dict[str, float]:
        """What the enemy is taken to have, for a recording. `carl watch` knows the truth of these three names."""
        return {"army value": self._enemy.army_value, "workers": self._enemy.workers, "bases": len(view.enemy_bases)}

    def assess(self, view: View, requested: tuple[Want, ...] = ()) -> Situation:
        settings = view.settings.strategic
        threatened, enemy = self._threats.update(view), self._enemy
        enemy.update(view, threatened)
        if self._advice is not None and view.loop >= self._advice_loop:
            self._advice_loop = view.loop + settings.advice_loops
            with self._faults.survive("advisor"):
                self._win_probability = self._advice.win_probability
                self._backlog.update(view, dict(self._advice.next_builds()))
        advised = self._backlog.wants(view)
        unfielded = enemy.army_value - self._fielded.update(view, enemy.army_value)
        return Situation(
            threatened, enemy.army_value, self._win_probability, enemy.roles, advised, requested, unfielded
        )

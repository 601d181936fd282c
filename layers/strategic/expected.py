"""The enemy that the win network expects, kept up to date between its answers."""

from collections.abc import Mapping

from ...learning.enemy import EnemyForecast
from ...learning.fights.kinds import RESEARCH
from ..kinds import KINDS
from ..view import View

WORKERS = [name for name, kind in KINDS.items() if kind.is_worker]


class ExpectedEnemy:
    def __init__(self, view: View, forecast: EnemyForecast) -> None:
        self.soon, self.later = forecast.soon, forecast.later
        self.soon_value = value_of(view, forecast.soon)
        self.workers = sum(forecast.known.get(name, 0) + forecast.hidden.get(name, 0) for name in WORKERS)
        self._hidden = {name: forecast.hidden[name] for name in forecast.soon}
        self._hidden_value, self._shown_value = value_of(view, self._hidden), _shown_value(view)
        view.memory.enemy_research = {name: forecast.hidden[name] for name in RESEARCH if name in forecast.hidden}

    def hidden_value(self, view: View) -> float:
        """Of the army that we have not seen. What has come into sight since the forecast was part of it."""
        return max(0, self._hidden_value - max(0, _shown_value(view) - self._shown_value))

    def hidden(self, view: View) -> dict[str, float]:
        share = self.hidden_value(view) / max(1, self._hidden_value)
        return {name: share * count for name, count in self._hidden.items()}


def value_of(view: View, counts: Mapping[str, float]) -> float:
    return sum([view.kind(name).value * count for name, count in counts.items()])


def added(counts: Mapping[str, float], more: Mapping[str, float], share: float = 1) -> dict[str, float]:
    """Both must have the same names."""
    return {name: count + share * more[name] for name, count in counts.items()}


def _shown_value(view: View) -> float:
    return view.enemy_army_value + view.memory.killed_army_value

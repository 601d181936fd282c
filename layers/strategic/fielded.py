"""How much of the enemy's estimated army is out of its barracks."""

from collections import deque

from ..view import View


class FieldedArmy:
    """An attack meets only what was paid for some time ago. A defence must also be ready for the rest."""

    def __init__(self) -> None:
        self._bought: deque[tuple[float, float]] = deque()
        """The second of each recent estimate, and its value with all that had been killed."""

    def update(self, view: View, estimate: float) -> float:
        killed = view.memory.killed_army_value
        self._bought.append((view.seconds, estimate + killed))
        while self._bought[0][0] < view.seconds - view.settings.strategic.production_seconds:
            self._bought.popleft()
        return max(view.enemy_army_value, min(estimate, self._bought[0][1] - killed))

"""How long each step lasts."""

from ..layers.geometry import near_any
from ..layers.reactive.mining import MOST_SPEED_MINERS
from ..layers.view import View

TOWER_RADIUS = 16


class Pace:
    """Lengthens the steps of a calm game, and gives the client's own length back when the calm ends."""

    def __init__(self) -> None:
        self._own_loops = self._given_loops = 0

    def next_loops(self, view: View, client_loops: int, calm_loops: int) -> int:
        if client_loops != self._given_loops:
            self._own_loops = client_loops
        self._given_loops = max(self._own_loops, calm_loops * is_calm(view))
        return self._given_loops


def is_calm(view: View) -> bool:
    """Whether speed mining is over, no armed enemy is in sight, and no tower is near the army."""
    return (
        view.worker_count > MOST_SPEED_MINERS
        and all(unit.kind.is_structure for unit in view.dangers)
        and not near_any(view.dangers, view.army, TOWER_RADIUS)
    )

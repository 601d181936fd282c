"""What one operation has killed and lost, apart from the rest of the game."""

from ...geometry import near_any
from ...unit import Unit
from ...view import View
from ..features import VALUE_PER_POINT
from ..squads import Squad


class Ledger:
    def __init__(self) -> None:
        self.killed_value = 0.0
        self.killed_workers = 0
        self.lost_value = 0.0
        self._near: list[Unit] = []
        """The enemies that were near it, when last looked at."""

    def reward(self, view: View) -> float:
        """On the scale of the squads' reward."""
        mining = view.settings.tactical.operations.lost_mining_value * self.killed_workers
        return (self.killed_value + mining - self.lost_value) / VALUE_PER_POINT

    def count_kills(self, view: View) -> None:
        """A structure goes by its place, since its tag changes in the fog."""
        if not self._near:
            return
        tags, places = {unit.tag for unit in view.enemies}, {unit.pos for unit in view.enemy_structures}
        for enemy in self._near:
            is_left = enemy.pos in places if enemy.kind.is_structure else enemy.tag in view.memory.enemy_units
            if not is_left and enemy.tag not in tags and not (enemy.kind.is_structure and enemy.kind.is_flying):
                self.killed_value += enemy.kind.value
                self.killed_workers += enemy.kind.is_worker
        self._near = []

    def look(self, squad: Squad) -> None:
        enemies = [unit for unit in squad.view.enemies if unit.kind.value]
        self._near = near_any(enemies, squad.units, squad.settings.operations.credit_radius)

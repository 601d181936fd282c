"""When each unit can use an ability again."""

from ...gamedata.abilities import Ability
from ..state.unit import SimUnit
from ..state.world import World


class Cooldowns:
    """An ability is named by its row or by its name."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._ready_loops: dict[int, dict[str, float]] = {}

    def ready(self, unit: SimUnit, ability: Ability | str) -> bool:
        return self._ready_loops.get(unit.tag, {}).get(_name(ability), 0) <= self.world.loop

    def start(self, unit: SimUnit, ability: Ability | str, loops: float) -> None:
        self._ready_loops.setdefault(unit.tag, {})[_name(ability)] = self.world.loop + loops

    def forget(self, unit: SimUnit) -> None:
        self._ready_loops.pop(unit.tag, None)


def _name(ability: Ability | str) -> str:
    return ability if isinstance(ability, str) else ability.name
